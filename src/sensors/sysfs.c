#include "sensors/sysfs.h"

#include "base/os.h"

#include <errno.h>
#include <stdlib.h>

bool vb_sysfs_has(const struct vb_sysfs *sysfs, const char *folder, const char *name) {
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%s/%s/%s", sysfs->device, folder, name);
    return vb_path_kind(path) != VB_PATH_MISSING;
}

bool vb_sysfs_file(const struct vb_sysfs *sysfs, const char *folder, const char *name,
                   struct vb_sysfs_file *file, struct vb_error *error) {
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%s/%s/%s", sysfs->device, folder, name);
    FILE *stream = vb_os_open(path, "rb");
    file->size = stream ? fread(file->bytes, 1, sizeof file->bytes - 1, stream) : 0;
    file->bytes[file->size] = 0;
    int cause = errno;
    bool ok = stream && !ferror(stream);
    if (stream)
        fclose(stream);
    if (ok)
        return true;
    if (cause == ENOENT)
        return vb_fail(error, VB_ERR_FILE, "sysfs has no %s for this device", name);
    return vb_fail(error, VB_ERR_FILE, "%s in sysfs cannot be read: %s", name, strerror(cause));
}

bool vb_sysfs_number(const struct vb_sysfs *sysfs, const char *folder, const char *name, double per_unit,
                     double *value, struct vb_error *error) {
    struct vb_sysfs_file file;
    if (!vb_sysfs_file(sysfs, folder, name, &file, error))
        return false;
    char *end;
    long long number = strtoll(file.bytes, &end, strncmp(file.bytes, "0x", 2) ? 10 : 16);
    if (end == file.bytes || end[strspn(end, " \n")])
        return vb_fail(error, VB_ERR_FILE, "%s in sysfs holds no number", name);
    *value = (double)number / per_unit;
    return true;
}

bool vb_sysfs_either(const struct vb_sysfs *sysfs, const char *name, const char *other, double per_unit,
                     double *value, struct vb_error *error) {
    bool ok = vb_sysfs_number(sysfs, sysfs->hwmon, name, per_unit, value, error);
    if ((ok && *value != 0) || !vb_sysfs_has(sysfs, sysfs->hwmon, other))
        return ok;
    return vb_sysfs_number(sysfs, sysfs->hwmon, other, per_unit, value, error);
}

// i915 also has a hwmon folder for each part of the chip, named such as "i915_gt0".
static bool is_for_whole_device(const struct vb_sysfs *sysfs, const char *folder) {
    struct vb_sysfs_file file;
    struct vb_error ignored;
    if (!vb_sysfs_file(sysfs, folder, "name", &file, &ignored))
        return true;
    file.bytes[strcspn(file.bytes, "\n")] = 0;
    return !strcmp(file.bytes, sysfs->driver_name);
}

// Finds a folder such as "hwmon/hwmon3", whose number changes from one boot to the next.
static void find_numbered(const struct vb_sysfs *sysfs, const char *parent, const char *prefix, char *found,
                          size_t size) {
    char path[VB_PATH_SIZE];
    struct vb_text names = {0};
    VB_FORMAT(path, "%s/%s", sysfs->device, parent);
    vb_os_list(path, false, &names);
    vb_format(found, size, "%s/none", parent);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        VB_FORMAT(path, "%s/%s", parent, names.data + at);
        if (!strncmp(names.data + at, prefix, strlen(prefix)) && is_for_whole_device(sysfs, path)) {
            vb_format(found, size, "%s", path);
            break;
        }
    }
    vb_text_free(&names);
}

static void identify_driver(struct vb_sysfs *sysfs) {
    static const char *const names[] = {
        [VB_KERNEL_AMDGPU] = "amdgpu", [VB_KERNEL_I915] = "i915", [VB_KERNEL_XE] = "xe"};
    char link[VB_PATH_SIZE], target[VB_PATH_SIZE];
    VB_FORMAT(link, "%s/driver", sysfs->device);
    VB_COPY(sysfs->driver_name, vb_os_resolve(link, target) ? vb_path_name(target) : "unknown");
    for (size_t i = VB_KERNEL_AMDGPU; i < VB_COUNT(names); i++)
        if (!strcmp(sysfs->driver_name, names[i]))
            sysfs->driver = (enum vb_kernel_driver)i;
}

// A virtual machine or an emulator can report an address at which the host has some other device.
static bool is_from_vendor(const struct vb_sysfs *sysfs) {
    double vendor;
    struct vb_error ignored;
    return vb_sysfs_number(sysfs, ".", "vendor", 1, &vendor, &ignored) && vendor == sysfs->vendor;
}

bool vb_sysfs_open(struct vb_sysfs *sysfs, const char *root, const struct vb_sensor_address *address,
                   struct vb_error *error) {
    *sysfs = (struct vb_sysfs){.vendor = address->vendor};
    if (!address->pci_address[0] && !address->has_drm_node)
        return vb_fail(error, VB_ERR_FILE, "the Vulkan driver gives no PCI address by which to find them");
    VB_FORMAT(sysfs->device, "%s/bus/pci/devices/%s", root, address->pci_address);
    bool found = address->pci_address[0] && is_from_vendor(sysfs);
    if (!found && address->has_drm_node) {
        VB_FORMAT(sysfs->device, "%s/dev/char/%u:%u/device", root, address->drm_major, address->drm_minor);
        found = is_from_vendor(sysfs);
    }
    if (!found) {
        sysfs->device[0] = 0;
        return vb_fail(error, VB_ERR_FILE,
                       "they are read from Linux's sysfs, which has no PCI device that matches");
    }
    identify_driver(sysfs);
    find_numbered(sysfs, "hwmon", "hwmon", sysfs->hwmon, sizeof sysfs->hwmon);
    find_numbered(sysfs, "drm", "card", sysfs->card, sizeof sysfs->card);
    return true;
}
