#include "result/collection.h"

#include "base/file.h"
#include "base/random.h"
#include "base/system.h"
#include "result/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool is_version(const char *word, size_t length) {
    for (size_t i = 1; i + 1 < length; i++)
        if (word[i] == '.' && isdigit((unsigned char)word[i - 1]) && isdigit((unsigned char)word[i + 1]))
            return true;
    return false;
}

// Appends a device's name without the parts that change with its driver. A driver puts its versions in
// brackets, as in "llvmpipe (LLVM 15.0.6, 256 bits)", while a version outside them, as in "V3D 7.1", is the
// hardware's. RADV adds its own name for the chip, which the device id can replace.
static void add_lasting_name(char *key, const char *name, bool has_id) {
    bool bracketed = false;
    while (*name && !(has_id && !strncmp(name, " (RADV ", strlen(" (RADV ")))) {
        size_t length = VB_MAX(strcspn(name, " ,()"), 1);
        bracketed = *name == '(' || (bracketed && *name != ')');
        if (!bracketed || !is_version(name, length))
            strncat(key, name, length);
        name += length;
    }
}

static void set_device(struct vb_collection_entry *entry, const struct vb_header *header) {
    const struct vb_device_info *device = &header->device;
    char name[sizeof device->name] = "", processor[128] = "";
    add_lasting_name(name, device->name, device->device_id > 0);
    // A software device is the processor that it runs on.
    if (vb_device_is_software(device))
        VB_FORMAT(processor, "%.100s|%g", header->host.cpu, (double)header->host.cores);
    VB_FORMAT(entry->model, "%.40s|%.256s|%.10g|%.10g|%s", device->vendor, name, (double)device->device_id,
              (double)device->driver_id, processor);
    VB_COPY(entry->card, device->card);
    entry->processor = vb_hash(0, header->host.cpu, strlen(header->host.cpu));
}

// Parsing the cases is nearly all the cost of reading a file, and sorting the runs needs none of
// them. vkbench writes them last, so a file that is still in its layout can be cut where they begin. Any
// other file is parsed whole, and so is one whose header is damaged, so that the message gives the right
// line.
static bool load_header(struct vb_result *result, bool *has_cases, const char *path, struct vb_error *error) {
    static const char opening[] = "\n \"cases\": [", closing[] = "\n ]}\n";
    struct vb_text text = {0};
    bool read = vb_file_read(path, VB_RESULT_SIZE_LIMIT, &text, error), parsed = false;
    const char *cases = read ? strstr(vb_text_string(&text), opening) : NULL;
    if (cases && !strcmp(text.data + text.length - strlen(closing), closing)) {
        *has_cases = strchr(cases, '{') != NULL;
        text.length = (size_t)(cases - text.data) + strlen(opening);
        vb_text_add(&text, "%s", closing);
        parsed = vb_result_parse(result, text.data, text.length, error);
    }
    vb_text_free(&text);
    if (parsed || !read)
        return parsed;
    if (!vb_result_load(result, path, error))
        return false;
    *has_cases = result->record_count > 0;
    return true;
}

static bool add_file(struct vb_collection *collection, const char *path, bool named, struct vb_error *error) {
    struct vb_result result;
    bool has_cases = false;
    if (!load_header(&result, &has_cases, path, error))
        return false;
    if (!result.complete && !has_cases) {
        vb_result_free(&result);
        vb_string_list_add(&collection->problems, "%s was stopped before any case ended, so it is left out",
                           path);
        return !collection->problems.failed || vb_fail_memory(error);
    }
    struct vb_collection_entry *entry = VB_APPEND(collection->entries, collection->count, NULL);
    if (entry) {
        *entry = (struct vb_collection_entry){.path = strdup(path), .named = named};
        vb_utc_normalise(result.header.started, entry->started, sizeof entry->started);
        set_device(entry, &result.header);
    }
    vb_result_free(&result);
    return (entry && entry->path) || vb_fail_memory(error);
}

// Notes why a file is passed over. Returns false if the cause is not the file, but a lack of memory.
static bool note_problem(struct vb_collection *collection, const struct vb_error *error) {
    collection->unreadable++;
    return error->code != VB_ERR_MEMORY && vb_string_list_add(&collection->problems, "%s", error->message);
}

static bool visit(void *collection, const char *path, const struct vb_error *problem) {
    struct vb_error error;
    if (problem)
        return note_problem(collection, problem);
    if (!add_file(collection, path, false, &error))
        return note_problem(collection, &error);
    return true;
}

static int order_runs(const struct vb_collection_entry *a, const struct vb_collection_entry *b) {
    int order = strcmp(a->model, b->model);
    if (!order)
        order = strcmp(a->card, b->card);
    return order ? order : strcmp(a->started, b->started);
}

// Within one second, "x.json" was written before "x-2.json", and that before "x-10.json".
static int order_entries(const void *first, const void *second) {
    const struct vb_collection_entry *a = first, *b = second;
    int order = order_runs(a, b);
    if (!order)
        order = (int)strlen(a->path) - (int)strlen(b->path);
    return order ? order : strcmp(a->path, b->path);
}

// Returns the card that takes over the runs which name none, or "". The entries are sorted, and are those of
// one model: `unnamed` such runs, and then the others. A model's only card takes them. Among several it is
// the first to have run beside the same processor as the newest of them did.
static const char *find_heir(const struct vb_collection_entry *entries, size_t unnamed, size_t count) {
    if (!strcmp(entries[unnamed].card, entries[count - 1].card))
        return entries[unnamed].card;
    const struct vb_collection_entry *heir = NULL;
    for (size_t i = unnamed; i < count; i++)
        if (entries[i].processor == entries[unnamed - 1].processor &&
            (!heir || strcmp(entries[i].started, heir->started) < 0))
            heir = &entries[i];
    return heir ? heir->card : "";
}

// Puts each run in a card's history, and sorts the entries.
static void group_by_card(struct vb_collection *collection) {
    struct vb_collection_entry *entries = collection->entries;
    qsort(entries, collection->count, sizeof *entries, order_entries);
    for (size_t first = 0, end = 0; first < collection->count; first = end) {
        size_t unnamed = 0;
        for (; end < collection->count && !strcmp(entries[first].model, entries[end].model); end++)
            unnamed += !entries[end].card[0];
        if (!unnamed || unnamed == end - first)
            continue;
        const char *heir = find_heir(&entries[first], unnamed, end - first);
        for (size_t i = first; i < first + unnamed; i++)
            VB_COPY(entries[i].card, heir);
    }
    for (size_t i = 0; i < collection->count; i++)
        VB_FORMAT(entries[i].device, "%s|%s", entries[i].model, entries[i].card);
    qsort(entries, collection->count, sizeof *entries, order_entries);
}

// Makes a word that is equal for copies of a file, whatever their spacing and order of keys. It is empty if
// the file is not JSON. Returns false if memory ran out.
static bool fingerprint(struct vb_word *word, const char *path) {
    struct vb_text text = {0}, canonical = {0};
    struct vb_error error = {0};
    json_t *root = NULL;
    if (vb_file_read(path, VB_RESULT_SIZE_LIMIT, &text, &error))
        root = vb_json_parse(vb_text_string(&text), text.length, &error);
    if (root) {
        vb_json_append(&canonical, "", root, JSON_COMPACT | JSON_SORT_KEYS);
        VB_FORMAT(word->text, "%" PRIx64, vb_hash(0, canonical.data, canonical.length));
    }
    bool ok = error.code != VB_ERR_MEMORY && !canonical.failed;
    vb_text_free(&canonical);
    vb_text_free(&text);
    return ok;
}

// Only runs that started on one device in one second can be copies, so no others are read for this.
static bool drop_copies(struct vb_collection *collection) {
    struct vb_collection_entry *entries = collection->entries;
    json_t *originals = json_object(); // maps a fingerprint to the index of an entry that is kept
    bool ok = true;
    size_t kept = 0;
    for (size_t i = 0; i < collection->count; i++) {
        bool tied = (kept && !order_runs(&entries[kept - 1], &entries[i])) ||
                    (i + 1 < collection->count && !order_runs(&entries[i], &entries[i + 1]));
        struct vb_word key = {""};
        if (tied && !fingerprint(&key, entries[i].path))
            ok = false;
        const json_t *original = json_object_get(originals, key.text);
        if (original) {
            entries[json_integer_value(original)].named |= entries[i].named;
            free(entries[i].path);
            continue;
        }
        if (key.text[0] && json_object_set_new(originals, key.text, json_integer((json_int_t)kept)))
            ok = false;
        entries[kept++] = entries[i];
    }
    collection->count = kept;
    json_decref(originals);
    return ok;
}

static bool fail_empty(const struct vb_strings *paths, struct vb_error *error) {
    return vb_fail(error, VB_ERR_FILE, "there is no usable result (*.json) in %.800s%s",
                   paths->count ? paths->list[0] : "", paths->count > 1 ? " or the other folders" : "");
}

bool vb_collection_scan(struct vb_collection *collection, const struct vb_strings *paths,
                        struct vb_error *error) {
    *collection = (struct vb_collection){.paths = *paths};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->list[i];
        enum vb_path_kind kind = vb_path_kind(path);
        // A pipe could not be read a second time.
        if (kind == VB_PATH_STREAM)
            return vb_fail(error, VB_ERR_FILE, "%.800s is a pipe or a device; save it to a file first", path);
        if (kind != VB_PATH_FOLDER && !add_file(collection, path, true, error))
            return false;
        if (kind == VB_PATH_FOLDER && !vb_folder_search(path, ".json", visit, collection))
            return vb_fail_memory(error);
    }
    if (!collection->count)
        return fail_empty(paths, error);
    group_by_card(collection);
    if (!drop_copies(collection))
        return vb_fail_memory(error);
    return true;
}

size_t vb_collection_next_device(const struct vb_collection *collection, size_t first) {
    size_t next = first;
    while (next < collection->count &&
           !strcmp(collection->entries[first].device, collection->entries[next].device))
        next++;
    return next;
}

bool vb_collection_load(struct vb_collection *collection, size_t index, struct vb_result *result,
                        bool *loaded, struct vb_error *error) {
    const struct vb_collection_entry *entry = &collection->entries[index];
    *loaded = vb_result_load(result, entry->path, error);
    if (*loaded || entry->named)
        return *loaded;
    if (!note_problem(collection, error))
        return vb_fail_memory(error);
    collection->damaged++;
    if (collection->damaged == collection->count)
        return fail_empty(&collection->paths, error);
    return true;
}

void vb_collection_free(struct vb_collection *collection) {
    for (size_t i = 0; i < collection->count; i++)
        free(collection->entries[i].path);
    free(collection->entries);
    vb_string_list_free(&collection->problems);
    *collection = (struct vb_collection){0};
}
