#include "result/collection.h"

#include "base/file.h"
#include "base/system.h"
#include "result/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_version(const char *word, size_t length) {
    for (size_t i = 1; i + 1 < length; i++)
        if (word[i] == '.' && isdigit((unsigned char)word[i - 1]) && isdigit((unsigned char)word[i + 1]))
            return true;
    return false;
}

// A driver puts versions in brackets: "llvmpipe (LLVM 15.0.6, 256 bits)". Outside them, as in "V3D 7.1", a
// version is the hardware's. RADV adds its name for the chip, which changes too, and which the id replaces.
static void add_lasting_name(struct vb_text *key, const char *name, bool has_id) {
    bool bracketed = false;
    while (*name && !(has_id && !strncmp(name, " (RADV ", strlen(" (RADV ")))) {
        size_t length = VB_MAX(strcspn(name, " ,()"), 1);
        bracketed = *name == '(' || (bracketed && *name != ')');
        if (!bracketed || !is_version(name, length))
            vb_text_append(key, name, length);
        name += length;
    }
}

static bool set_device(struct vb_entry *entry, const struct vb_result *result) {
    struct vb_text name = {0}, processor = {0};
    double id = (double)result->header.device.device_id;
    add_lasting_name(&name, result->header.device.name, id > 0);
    // A software device is the processor that it runs on.
    if (vb_device_is_software(&result->header.device))
        vb_text_add(&processor, "%.100s|%g", result->header.host.cpu, (double)result->header.host.cores);
    VB_FORMAT(entry->device, "%.40s|%.256s|%.10g|%.10g|%s", result->header.device.vendor,
              vb_text_string(&name), id, (double)result->header.device.driver_id, vb_text_string(&processor));
    bool ok = !name.failed && !processor.failed;
    vb_text_free(&name);
    vb_text_free(&processor);
    return ok;
}

static bool can_load(const char *path, struct vb_error *error) {
    struct vb_result result;
    bool ok = vb_result_load(&result, path, error);
    vb_result_free(&result);
    return ok;
}

static bool add_file(struct vb_collection *collection, const char *path, struct vb_error *error) {
    struct vb_result result;
    struct vb_entry entry = {0}, *grown = NULL;
    if ((!collection->skim && !can_load(path, error)) ||
        !vb_result_skim(&result, &entry.fingerprint, path, error))
        return false;
    entry.path = strdup(path);
    vb_utc_normalise(result.header.started, entry.started, sizeof entry.started);
    if (entry.path && set_device(&entry, &result))
        grown = vb_grow(collection->entries, collection->count, sizeof *grown);
    vb_result_free(&result);
    if (!grown) {
        free(entry.path);
        return vb_fail_memory(error);
    }
    collection->entries = grown;
    grown[collection->count++] = entry;
    return true;
}

static bool visit(void *context, const char *path, const struct vb_error *problem) {
    struct vb_collection *collection = context;
    struct vb_error error = problem ? *problem : (struct vb_error){0};
    if (!problem && add_file(collection, path, &error))
        return true;
    // A file's name or text must not start a line of its own.
    for (char *at = error.message; (at = strchr(at, '\n'));)
        *at = '?';
    vb_text_add(&collection->problems, "%s\n", error.message);
    return error.code != VB_ERR_MEMORY && !collection->problems.failed;
}

static int order_runs(const struct vb_entry *a, const struct vb_entry *b) {
    int order = strcmp(a->device, b->device);
    return order ? order : strcmp(a->started, b->started);
}

// Within one second, "x.json" was written before "x-2.json", and that before "x-10.json".
static int order_entries(const void *first, const void *second) {
    const struct vb_entry *a = first, *b = second;
    int order = order_runs(a, b);
    if (!order)
        order = (int)strlen(a->path) - (int)strlen(b->path);
    return order ? order : strcmp(a->path, b->path);
}

static void drop_copies(struct vb_collection *collection) {
    struct vb_entry *entries = collection->entries;
    size_t kept = 0;
    for (size_t i = 0; i < collection->count; i++) {
        bool copy = false;
        for (size_t j = kept; !copy && j-- && !order_runs(&entries[j], &entries[i]);)
            copy = entries[j].fingerprint == entries[i].fingerprint;
        if (copy)
            free(entries[i].path);
        else
            entries[kept++] = entries[i];
    }
    collection->count = kept;
}

bool vb_collection_scan(struct vb_collection *collection, const struct vb_strings *paths,
                        struct vb_error *error) {
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->list[i];
        enum vb_path_kind kind = vb_path_kind(path);
        // A pipe could not be read a second time.
        if (kind == VB_PATH_STREAM)
            return vb_fail(error, VB_ERR_FILE, "%.800s is a pipe or a device; save it to a file first", path);
        if (kind != VB_PATH_FOLDER && !add_file(collection, path, error))
            return false;
        if (kind == VB_PATH_FOLDER && !vb_folder_search(path, ".json", visit, collection))
            return vb_fail_memory(error);
    }
    if (!collection->count)
        return vb_fail(error, VB_ERR_FILE, "there is no usable result (*.json) in %.800s%s",
                       paths->count ? paths->list[0] : "", paths->count > 1 ? " or the other folders" : "");
    qsort(collection->entries, collection->count, sizeof *collection->entries, order_entries);
    drop_copies(collection);
    return true;
}

bool vb_collection_use(const struct vb_strings *paths, vb_collection_user *use, void *context,
                       struct vb_text *problems, struct vb_error *error) {
    struct vb_collection collection = {.skim = true};
    bool ok = vb_collection_scan(&collection, paths, error) && use(context, &collection, error);
    if (!ok && error->code == VB_ERR_FILE && collection.count) {
        vb_collection_free(&collection);
        ok = vb_collection_scan(&collection, paths, error) && use(context, &collection, error);
    }
    vb_text_add(problems, "%s", vb_text_string(&collection.problems));
    vb_collection_free(&collection);
    return ok;
}

void vb_collection_free(struct vb_collection *collection) {
    for (size_t i = 0; i < collection->count; i++)
        free(collection->entries[i].path);
    free(collection->entries);
    vb_text_free(&collection->problems);
    *collection = (struct vb_collection){0};
}
