#include "gpu/drivers.h"

#include "base/file.h"
#include "base/library.h"
#include "base/manifests.h"
#include "base/match.h"
#include "base/system.h"
#include "gpu/vk.h"
#include "result/json.h"

#include <ctype.h>
#include <stdlib.h>

// Returns NULL if the variable is not set, or is empty.
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

// Copies the first element of a list, and returns the rest.
static const char *take_element(const char *list, const char *separator, char element[VB_PATH_SIZE]) {
    size_t length = strcspn(list, separator);
    vb_format(element, VB_PATH_SIZE, "%.*s", (int)length, list);
    return list + length + (list[length] != 0);
}

static void make_lower_case(char *text) {
    for (; *text; text++)
        *text = (char)tolower((unsigned char)*text);
}

// Whether a name matches one of the patterns, which commas separate. Case is ignored, as the loader does.
static bool matches_any(const char *patterns, const char *name) {
    char lower[256], pattern[VB_PATH_SIZE];
    VB_COPY(lower, name);
    make_lower_case(lower);
    while (*patterns) {
        patterns = take_element(patterns, ",", pattern);
        make_lower_case(pattern);
        if (vb_glob(pattern, lower))
            return true;
    }
    return false;
}

static bool is_turned_off(const char *name) {
    const char *selected = variable("VK_LOADER_DRIVERS_SELECT");
    const char *disabled = variable("VK_LOADER_DRIVERS_DISABLE");
    if (selected)
        return !matches_any(selected, name);
    return disabled && matches_any(disabled, name);
}

// A system often has the drivers for 32-bit programs beside those for 64-bit ones.
static bool is_for_other_programs(const char *name, const json_t *driver) {
    bool is_64_bit = sizeof(void *) == 8;
    const char *bits = json_string_value(json_object_get(driver, "library_arch"));
    if (bits)
        return strcmp(bits, is_64_bit ? "64" : "32") != 0;
    return matches_any(is_64_bit ? "*.i?86.json,*32.json,*.armv*.json,*.armhf.json" : "*64.json", name);
}

static bool try_library(const char *path, struct vb_error *error) {
    void *library = vb_library_open(path, error);
    if (!library)
        return false;
    PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)vb_library_function(library, "vk_icdGetInstanceProcAddr");
    bool ok = true;
    // NVIDIA's library loads even if those that it needs are missing, and then has no functions to give.
    if (find && !find(VK_NULL_HANDLE, "vkCreateInstance"))
        ok = vb_fail(error, VB_ERR_DRIVER, "%s gives no vkCreateInstance", vb_path_name(path));
    // The oldest and the newest versions of the loader's interface start from other functions.
    if (!find && !vb_library_function(library, "vk_icdNegotiateLoaderICDInterfaceVersion") &&
        !vb_library_function(library, "vkGetInstanceProcAddr"))
        ok = vb_fail(error, VB_ERR_DRIVER, "%s is not a Vulkan driver", vb_path_name(path));
    vb_library_close(library);
    return ok;
}

static bool try_driver(const char *manifest, const json_t *driver, struct vb_error *error) {
    const char *library = json_string_value(json_object_get(driver, "library_path"));
    if (!library || !library[0])
        return vb_fail(error, VB_ERR_FILE, "the manifest names no library");
    // The system searches for a bare name. Any other relative path starts at the manifest's folder.
    bool is_relative = !vb_path_is_absolute(library) && strpbrk(library, VB_PATH_SEPARATORS);
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%.*s%s", is_relative ? (int)(vb_path_name(manifest) - manifest) : 0, manifest, library);
    return try_library(path, error);
}

static bool try_manifest(const char *path, struct vb_error *error) {
    struct vb_text contents = {0};
    bool ok = vb_file_read(path, VB_MIB, &contents, error);
    json_t *json = NULL;
    if (ok)
        json = vb_json_parse_with(vb_text_string(&contents), contents.length, JSON_DISABLE_EOF_CHECK, error);
    const json_t *driver = json_object_get(json, "ICD");
    if (!json && error->code == VB_ERR_MEMORY)
        ok = false;
    else if (!ok)
        vb_error_set(error, VB_ERR_FILE, "the manifest is missing or cannot be read");
    else if (!json)
        ok = vb_fail(error, VB_ERR_FILE, "the manifest is not valid JSON");
    else if (!is_for_other_programs(vb_path_name(path), driver))
        ok = try_driver(path, driver, error);
    json_decref(json);
    vb_text_free(&contents);
    return ok;
}

static void check_manifest(struct vb_string_list *failed, const char *path) {
    const char *name = vb_path_name(path);
    struct vb_error error;
    if (is_turned_off(name) || try_manifest(path, &error))
        return;
    if (error.code == VB_ERR_MEMORY) {
        failed->failed = true;
        return;
    }
    // The system's reason starts with the library's path, whose folder may name the user.
    char entry[256];
    VB_FORMAT(entry, "%.80s (%.170s)", name, vb_path_name(error.message));
    for (size_t i = 0; i < failed->count; i++)
        if (!strcmp(failed->list[i], entry))
            return;
    vb_string_list_add(failed, "%s", entry);
}

struct manifest_search {
    struct vb_string_list *failed;
    const char *folder;
};

static bool visit_manifest(void *context, const char *path, const struct vb_error *problem) {
    const struct manifest_search *search = context;
    // The loader does not look in subfolders.
    bool is_in_folder = (size_t)(vb_path_name(path) - path) <= strlen(search->folder) + 1;
    if (!problem && is_in_folder)
        check_manifest(search->failed, path);
    return true;
}

// Checks a list of manifests and of folders that hold them. What the user named must exist.
static void check_list(struct vb_string_list *failed, const char *list, bool is_from_user) {
    while (list && *list) {
        char path[VB_PATH_SIZE];
        list = take_element(list, VB_PATH_LIST_SEPARATOR, path);
        enum vb_path_kind kind = vb_path_kind(path);
        bool is_missed = kind == VB_PATH_MISSING && is_from_user && vb_path_has_extension(path, ".json");
        if (kind == VB_PATH_FOLDER)
            failed->failed |=
                !vb_folder_search(path, ".json", visit_manifest, &(struct manifest_search){failed, path});
        else if (kind == VB_PATH_FILE || kind == VB_PATH_EMPTY_FILE || is_missed)
            check_manifest(failed, path);
    }
}

bool vb_find_failed_drivers(struct vb_string_list *failed) {
    const char *chosen = variable("VK_DRIVER_FILES");
    if (!chosen)
        chosen = variable("VK_ICD_FILENAMES");
    if (chosen) {
        check_list(failed, chosen, true);
        return !failed->failed;
    }
    check_list(failed, variable("VK_ADD_DRIVER_FILES"), true);
    struct vb_text locations = {0};
    vb_manifest_locations(&locations);
    check_list(failed, vb_text_string(&locations), false);
    bool ok = !locations.failed && !failed->failed;
    vb_text_free(&locations);
    return ok;
}

void vb_blame_failed_drivers(struct vb_error *error) {
    struct vb_string_list failed = {0};
    vb_find_failed_drivers(&failed);
    for (size_t i = 0; i < failed.count; i++)
        VB_EXTEND(error->message, "\nA Vulkan driver did not load: %s", failed.list[i]);
    vb_string_list_free(&failed);
}
