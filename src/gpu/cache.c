// Passing damaged cache data is invalid usage, which a driver need not report, and some drivers crash on it.
// The file therefore has a header with a checksum and a key for the device.
#include "gpu/cache.h"

#include "base/file.h"
#include "base/match.h"
#include "base/random.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

#define SIZE_LIMIT (512 * VB_MIB)

struct cache_header {
    char magic[16];
    uint64_t device_key, size, checksum;
};

static struct cache_header make_header(const struct vb_physical *device, const void *data, size_t size) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    uint32_t ids[] = {properties->vendorID, properties->deviceID, properties->driverVersion, sizeof(void *)};
    uint64_t key = vb_hash(0, ids, sizeof ids);
    key = vb_hash(key, properties->pipelineCacheUUID, VK_UUID_SIZE);
    key = vb_hash(key, device->driver, strlen(device->driver));
    return (struct cache_header){"vkbench cache 1", key, size, vb_hash(0, data, size)};
}

static bool is_ours(const struct vb_text *file) {
    return !strncmp(vb_text_string(file), "vkbench cache 1", VB_MIN(file->length, 15));
}

static const char *find_fault(const struct vb_physical *device, const struct vb_text *file) {
    struct cache_header found;
    if (!is_ours(file))
        return "is not a vkbench pipeline cache";
    if (file->length < sizeof found)
        return "is truncated";
    memcpy(&found, file->data, sizeof found);
    struct cache_header wanted = make_header(device, file->data + sizeof found, file->length - sizeof found);
    if (found.size != wanted.size || found.checksum != wanted.checksum)
        return found.size > wanted.size ? "is truncated" : "is damaged";
    return found.device_key != wanted.device_key ? "is from another device or driver" : NULL;
}

// Reads the file, but leaves `file` empty if it cannot be used.
static bool load(const struct vb_physical *device, const char *path, struct vb_text *file,
                 struct vb_text *notes, struct vb_error *error) {
    if (!vb_file_check_writable(path, error))
        return false;
    if (vb_path_kind(path) != VB_PATH_FILE)
        return true;
    if (!vb_file_read(path, SIZE_LIMIT, file, error))
        return false;
    const char *fault = find_fault(device, file);
    if (!fault)
        return true;
    vb_text_add(notes, "%s %s, so it will be rebuilt", path, fault);
    if (!is_ours(file)) {
        // It may be some other file of the user's, named by mistake.
        char kept[VB_PATH_SIZE];
        VB_FORMAT(kept, "%s.old", path);
        if (!vb_file_create(kept, file->data, file->length, error))
            return false;
        vb_text_add(notes, "; its contents are kept as %s", kept);
    }
    vb_text_add(notes, "\n");
    vb_text_free(file);
    return true;
}

static bool create_from(struct vb_gpu *gpu, const struct vb_text *file, struct vb_error *error) {
    VkPipelineCacheCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (file->length) {
        info.initialDataSize = file->length - sizeof(struct cache_header);
        info.pInitialData = file->data + sizeof(struct cache_header);
    }
    return VB_CREATE(gpu, error, vkCreatePipelineCache, &info, &gpu->cache);
}

bool vb_cache_create(struct vb_gpu *gpu, const char *path, struct vb_text *notes, struct vb_error *error) {
    struct vb_text file = {0};
    bool ok = !path[0] || load(gpu->physical, path, &file, notes, error);
    ok = ok && create_from(gpu, &file, error);
    vb_text_free(&file);
    return ok;
}

bool vb_cache_load(struct vb_gpu *gpu, const char *path, struct vb_error *error) {
    struct vb_text file = {0};
    bool ok = vb_file_read(path, SIZE_LIMIT, &file, error);
    const char *fault = ok ? find_fault(gpu->physical, &file) : NULL;
    if (fault)
        ok = vb_fail(error, VB_ERR_FILE, "the saved pipeline cache %s", fault);
    ok = ok && create_from(gpu, &file, error);
    vb_text_free(&file);
    return ok;
}

bool vb_cache_save(struct vb_gpu *gpu, const char *path, struct vb_error *error) {
    // Ask for the exact size first, because drivers disagree about what to do with a larger buffer.
    size_t size = 0;
    if (!VB_GPU(gpu, error, vkGetPipelineCacheData, gpu->device, gpu->cache, &size, NULL))
        return false;
    struct cache_header *file = calloc(1, sizeof *file + size);
    if (!file)
        return vb_fail_memory(error);
    bool ok = VB_GPU(gpu, error, vkGetPipelineCacheData, gpu->device, gpu->cache, &size, file + 1);
    if (ok) {
        *file = make_header(gpu->physical, file + 1, size);
        ok = vb_file_replace(path, file, sizeof *file + size, error);
    }
    free(file);
    return ok;
}

// Mesa reads these words as true, in upper or lower case. NVIDIA's and AMD's drivers expect a number, and
// AMD's reads any word as 0.
bool vb_cache_disk_is_off(uint32_t driver_id) {
    static const char *const mesa_true[] = {"1", "y", "yes", "t", "true"};
    if (driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
        const char *value = getenv("__GL_SHADER_DISK_CACHE");
        return value && !strcmp(value, "0");
    }
    if (driver_id == VK_DRIVER_ID_AMD_PROPRIETARY || driver_id == VK_DRIVER_ID_AMD_OPEN_SOURCE) {
        const char *value = getenv("AMD_VK_USE_PIPELINE_CACHE");
        return value && strtol(value, NULL, 10) == 0;
    }
    const char *value = getenv("MESA_SHADER_CACHE_DISABLE");
    for (size_t i = 0; value && i < VB_COUNT(mesa_true); i++)
        if (vb_equal_nocase(value, mesa_true[i]))
            return true;
    return false;
}

void vb_cache_disable_disk(void) {
    vb_environment_set("MESA_SHADER_CACHE_DISABLE", "true");
    vb_environment_set("__GL_SHADER_DISK_CACHE", "0");
    vb_environment_set("AMD_VK_USE_PIPELINE_CACHE", "0");
}

void vb_cache_redirect_disk(const char *folder) {
    vb_environment_set("MESA_SHADER_CACHE_DISABLE", "false");
    vb_environment_set("MESA_SHADER_CACHE_DIR", folder);
    vb_environment_set("__GL_SHADER_DISK_CACHE", "1");
    vb_environment_set("__GL_SHADER_DISK_CACHE_PATH", folder);
    vb_environment_set("AMD_VK_USE_PIPELINE_CACHE", "1");
    vb_environment_set("AMD_VK_PIPELINE_CACHE_PATH", folder);
    // Drivers that know none of the variables above keep their cache here.
    vb_environment_set("XDG_CACHE_HOME", folder);
}
