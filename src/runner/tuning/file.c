#include "runner/tuning/file.h"

#include "base/random.h"
#include "base/stats.h"
#include "base/system.h"
#include "plan/plan.h"
#include "result/json.h"
#include "result/store.h"
#include "runner/tuning/search.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SIZE_LIMIT (16 * VB_MIB)
#define LOCK_DEADLINE (60 * VB_SECOND)
#define unusable(error, ...) vb_fail(error, VB_ERR_FILE, __VA_ARGS__)

// A tuning holds for one device and one driver, which these identify.
static const struct vb_field owner_fields[] = {
    {VB_FIELD(vb_device_info, name, TEXT)},
    {VB_FIELD(vb_device_info, vendor_id, WHOLE)},
    {VB_FIELD(vb_device_info, device_id, WHOLE)},
    {VB_FIELD(vb_device_info, driver, TEXT)},
    {VB_FIELD(vb_device_info, driver_id, WHOLE)},
    {VB_FIELD(vb_device_info, driver_version, WHOLE)},
    {0},
};
enum { FIRST_DRIVER_FIELD = 3 };

static void add_name(struct vb_text *path, const char *name, uint64_t first_id, uint64_t second_id) {
    char all[1024];
    VB_FORMAT(all, "%s %" PRIu64 " %" PRIu64, name, first_id, second_id);
    vb_text_add(path, "/");
    vb_path_add_slug(path, name);
    vb_text_add(path, "-%08" PRIx32, (uint32_t)vb_hash(0, all, strlen(all)));
}

bool vb_tuning_locate(struct vb_tuning *tuning, const char *folder, struct vb_run *run,
                      struct vb_error *error) {
    struct vb_text path = {0};
    *tuning = (struct vb_tuning){.run = run};
    if (folder)
        vb_text_add(&path, "%s", folder);
    else if (!vb_folder_settings(&path))
        return unusable(error, VB_NO_SETTINGS_FOLDER ": give --tuning DIR");
    while (path.length > 1 && path.data[path.length - 1] == '/')
        path.data[--path.length] = 0;
    enum vb_path_kind kind = vb_path_kind(vb_text_string(&path));
    bool ok = true;
    if (kind != VB_PATH_MISSING && kind != VB_PATH_FOLDER)
        ok = unusable(error, "%.800s is not a folder, so it holds no tunings", vb_text_string(&path));
    tuning->name_at = path.length + 1;
    const struct vb_device_info *device = &run->result.header.device;
    add_name(&path, device->name, device->vendor_id, device->device_id);
    add_name(&path, device->driver, device->driver_id, device->driver_version);
    VB_FORMAT(tuning->path, "%s.json", vb_text_string(&path));
    if (ok && path.failed)
        ok = vb_fail_memory(error);
    if (ok && path.length >= VB_PATH_SIZE - 64)
        ok = unusable(error, "the path of the tuning folder is too long");
    vb_text_free(&path);
    return ok;
}

// Some tools write 1 as 1.0.
static bool same(const json_t *a, const json_t *b) {
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    return json_equal(a, b);
}

// Shows a value as JSON in ASCII, so that quotes, spaces and characters that look alike can be told apart.
static struct vb_id show_value(const json_t *value) {
    struct vb_id shown;
    char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    VB_COPY(shown.text, json ? json : "missing");
    free(json);
    return shown;
}

static bool check_root(const struct vb_tuning *tuning, const json_t *root, struct vb_error *error) {
    const json_t *format = json_object_get(root, "tuning_format");
    if (json_number_value(format) != VB_TUNING_FORMAT)
        return unusable(error, "it is damaged: \"tuning_format\" should be the number %d, but is %s",
                        VB_TUNING_FORMAT, show_value(format).text);
    if (!json_is_array(json_object_get(root, "entries")))
        return unusable(error, "it is damaged: it has no list of \"entries\"");
    bool ok = true;
    for (size_t i = 0; ok && owner_fields[i].key; i++) {
        const char *key = owner_fields[i].key;
        const json_t *saved = json_object_get(json_object_get(root, "device"), key);
        json_t *own = vb_schema_write_field(&owner_fields[i], &tuning->run->result.header.device);
        if (!same(saved, own))
            ok = unusable(error, "it is stale: its \"%s\" is %s, not that of this %s, %s", key,
                          show_value(saved).text, i < FIRST_DRIVER_FIELD ? "device" : "driver",
                          show_value(own).text);
        json_decref(own);
    }
    return ok;
}

// Returns false if memory ran out.
static bool index_entries(struct vb_tuning *tuning) {
    const json_t *entries = json_object_get(tuning->root, "entries");
    json_decref(tuning->index);
    tuning->index = json_object();
    tuning->nameless = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(entries, i), "id"));
        tuning->nameless += !id;
        if (!id)
            continue;
        if (!json_object_get(tuning->index, id))
            json_object_set_new(tuning->index, id, json_array());
        if (json_array_append_new(json_object_get(tuning->index, id), json_integer((json_int_t)i)))
            return false;
    }
    return tuning->index != NULL;
}

// An INVALID file is damaged or stale. An UNREADABLE one may be sound, so it is never replaced.
enum file_state { ABSENT, USABLE, INVALID, UNREADABLE };

// Reads the file into the tuning. If it is not usable, `error` says why.
static enum file_state load(struct vb_tuning *tuning, struct vb_error *error) {
    vb_tuning_free(tuning);
    enum vb_path_kind kind = vb_path_kind(tuning->path);
    if (kind == VB_PATH_MISSING)
        return ABSENT;
    if (kind == VB_PATH_STREAM) {
        vb_error_set(error, VB_ERR_FILE, "it is not a regular file");
        return UNREADABLE;
    }
    if (!vb_file_read(tuning->path, SIZE_LIMIT, &tuning->bytes, error))
        return UNREADABLE;
    json_t *root = vb_json_parse(vb_text_string(&tuning->bytes), tuning->bytes.length, error);
    if (!root && error->code == VB_ERR_MEMORY)
        return UNREADABLE;
    double format = json_number_value(json_object_get(root, "tuning_format"));
    if (!root)
        vb_error_set(error, VB_ERR_FILE, "it is damaged: %.300s", error->message);
    else if (format > VB_TUNING_FORMAT)
        vb_error_set(error, VB_ERR_FILE, "it is of the newer format %g, and this vkbench reads %d", format,
                     VB_TUNING_FORMAT);
    else if (check_root(tuning, root, error))
        tuning->root = json_incref(root);
    json_decref(root);
    if (!index_entries(tuning)) {
        vb_tuning_free(tuning);
        vb_error_memory(error);
        return UNREADABLE;
    }
    if (tuning->root)
        return USABLE;
    return format > VB_TUNING_FORMAT ? UNREADABLE : INVALID;
}

static bool write_root(struct vb_tuning *tuning, struct vb_error *error) {
    if (!index_entries(tuning))
        return vb_fail_memory(error);
    struct vb_text text = {0};
    vb_json_append(&text, "", json_incref(tuning->root), JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    vb_text_add(&text, "\n");
    bool ok =
        text.failed ? vb_fail_memory(error) : vb_file_replace(tuning->path, text.data, text.length, error);
    vb_text_free(&text);
    return ok;
}

// Reads the file, or starts an empty one if it is absent or invalid. An invalid one is first copied aside.
static bool read_to_change(struct vb_tuning *tuning, struct vb_error *error) {
    struct vb_error why;
    enum file_state state = load(tuning, &why);
    if (state == UNREADABLE)
        return unusable(error, "%.600s is left as it is: %.300s; give another folder with --tuning",
                        tuning->path, why.message);
    if (!vb_file_check_writable(tuning->path, error))
        return false;
    if (state == USABLE)
        return true;
    json_t *device = vb_schema_write(owner_fields, &tuning->run->result.header.device, NULL);
    tuning->root = json_pack("{si so s[]}", "tuning_format", VB_TUNING_FORMAT, "device", device, "entries");
    if (state == ABSENT)
        return tuning->root || vb_fail_memory(error);
    char copy[VB_PATH_SIZE];
    VB_FORMAT(copy, "%s.bak", tuning->path);
    if (!vb_file_create(copy, vb_text_string(&tuning->bytes), tuning->bytes.length, error))
        return false;
    vb_text_add(&tuning->run->notes, "the old tuning is moved to %s, because %s\n", copy, why.message);
    return write_root(tuning, error);
}

static int folder_length(const struct vb_tuning *tuning) {
    return (int)(strrchr(tuning->path, '/') - tuning->path);
}

// Reads the file as it is now, since another process may have changed it. On success the caller unlocks.
static bool begin_change(struct vb_tuning *tuning, struct vb_lock *lock, struct vb_error *error) {
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%.*s/.lock", folder_length(tuning), tuning->path);
    if (!vb_file_make_parents(path, error) || !vb_file_lock(lock, path, LOCK_DEADLINE, error))
        return false;
    bool ok = read_to_change(tuning, error);
    if (!ok)
        vb_file_unlock(*lock);
    return ok;
}

bool vb_tuning_open(struct vb_tuning *tuning, struct vb_error *error) {
    struct vb_lock lock;
    if (!begin_change(tuning, &lock, error))
        return false;
    vb_file_unlock(lock);
    return true;
}

static bool is_current(const json_t *entry, const struct vb_case *bench_case) {
    return json_number_value(json_object_get(entry, "revision")) == bench_case->bench->revision;
}

// Returns the position of the case's entry, preferring one of its revision, or SIZE_MAX if there is none.
static size_t entry_index(const struct vb_tuning *tuning, const struct vb_case *bench_case) {
    const json_t *entries = json_object_get(tuning->root, "entries");
    const json_t *positions = json_object_get(tuning->index, vb_case_id(bench_case).text);
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < json_array_size(positions); i++) {
        found = (size_t)json_integer_value(json_array_get(positions, i));
        if (is_current(json_array_get(entries, found), bench_case))
            break;
    }
    return found;
}

static bool read_config(json_t *saved, struct vb_case *config, struct vb_error *error) {
    const char *name;
    json_t *value;
    json_object_foreach (saved, name, value) {
        int index = vb_bench_axis(config->bench, name);
        if (index < 0 || !config->bench->axes[index].tunable)
            return unusable(error, "it is stale: \"%.60s\" is not a tunable axis", name);
        char word[64];
        if (json_is_string(value))
            VB_COPY(word, json_string_value(value));
        else
            VB_FORMAT(word, "%.17g", json_is_number(value) ? json_number_value(value) : NAN);
        if (!vb_axis_parse(&config->bench->axes[index], word, &config->value[index]))
            return unusable(error, "%s=%s is out of range", name, word);
    }
    return json_object_size(saved) || unusable(error, "it has no \"config\"");
}

static bool read_entry(const json_t *entry, const struct vb_caps *caps, struct vb_case *config,
                       struct vb_error *error) {
    struct vb_plan plan;
    const char *refusal = vb_search_refusal(config->bench);
    if (refusal)
        return unusable(error, "this kernel is never tuned: %s", refusal);
    if (!is_current(entry, config))
        return unusable(error, "it is stale: the kernel is now at revision %u", config->bench->revision);
    if (!read_config(json_object_get(entry, "config"), config, error) ||
        !vb_plan_build(&plan, config, caps, error))
        return false;
    if (!vb_config_equal(&plan.config, config))
        return unusable(error, "it is stale: the kernel has an axis that it does not set");
    const char *spirv = json_string_value(json_object_get(entry, "spirv"));
    if (!spirv || strcmp(spirv, vb_plan_hash(&plan).text))
        return unusable(error, "it is stale: the shaders have changed");
    return true;
}

bool vb_tuning_find(const struct vb_tuning *tuning, const struct vb_case *bench_case,
                    struct vb_case *config) {
    const json_t *entries = json_object_get(tuning->root, "entries");
    const json_t *entry = json_array_get(entries, entry_index(tuning, bench_case));
    struct vb_case saved = vb_config_cleared(bench_case);
    struct vb_error error;
    if (!entry)
        return false;
    if (!read_entry(entry, &tuning->run->caps, &saved, &error)) {
        vb_text_add(&tuning->run->notes, "the saved tuning of %s is ignored: %s\n",
                    vb_case_id(bench_case).text, error.message);
        return false;
    }
    *config = saved;
    return true;
}

static bool put_entry(struct vb_tuning *tuning, const struct vb_case *config, double speedup,
                      struct vb_error *error) {
    struct vb_plan plan;
    struct vb_record record;
    if (!vb_plan_build(&plan, config, &tuning->run->caps, error) ||
        !vb_case_record(&plan.config, &record, error))
        return false;
    static const struct vb_field config_field = {VB_FIELD(vb_details, config, VALUES)};
    json_t *entry =
        json_pack("{ss si ss so sf ss}", "id", record.id, "revision", (int)record.revision, "spirv",
                  vb_plan_hash(&plan).text, "config", vb_schema_write_field(&config_field, &record.details),
                  "speedup", vb_round5(speedup), "tuned", tuning->run->result.header.started);
    vb_record_free(&record);
    json_t *entries = json_object_get(tuning->root, "entries");
    size_t index = entry_index(tuning, config);
    bool replaces = is_current(json_array_get(entries, index), config);
    int failed = replaces ? json_array_set_new(entries, index, entry) : json_array_append_new(entries, entry);
    return !failed || vb_fail_memory(error);
}

bool vb_tuning_save(struct vb_tuning *tuning, const struct vb_case *config, double speedup,
                    struct vb_error *error) {
    struct vb_lock lock;
    if (!begin_change(tuning, &lock, error))
        return false;
    bool ok = put_entry(tuning, config, speedup, error) && write_root(tuning, error);
    vb_file_unlock(lock);
    return ok;
}

bool vb_tuning_remove(struct vb_tuning *tuning, const struct vb_case *config, bool *removed,
                      struct vb_error *error) {
    struct vb_lock lock;
    struct vb_case now;
    if (!begin_change(tuning, &lock, error))
        return false;
    json_t *entries = json_object_get(tuning->root, "entries");
    bool found = vb_tuning_find(tuning, config, &now) && vb_config_equal(&now, config);
    if (found)
        json_array_remove(entries, entry_index(tuning, config));
    *removed = found && write_root(tuning, error);
    vb_file_unlock(lock);
    return *removed || !found;
}

void vb_tuning_free(struct vb_tuning *tuning) {
    vb_text_free(&tuning->bytes);
    json_decref(tuning->root);
    json_decref(tuning->index);
    tuning->root = tuning->index = NULL;
}

static bool note_other_driver(void *notes, const char *path, const struct vb_error *problem) {
    if (!problem)
        vb_text_add(notes, "%s is ignored: it is stale, made with another driver; see `vkbench tune`\n",
                    path);
    return problem;
}

static void read_for_use(struct vb_tuning *tuning, bool named) {
    struct vb_text *notes = &tuning->run->notes;
    struct vb_error why;
    char folder[VB_PATH_SIZE];
    enum file_state state = load(tuning, &why);
    VB_FORMAT(folder, "%.*s", folder_length(tuning), tuning->path);
    if (tuning->nameless)
        vb_text_add(notes, "%s is damaged: entries with no \"id\" are ignored (%zu)\n", tuning->path,
                    tuning->nameless);
    if (state == USABLE)
        return;
    if (state != ABSENT)
        vb_text_add(notes, "%s is ignored: %s\n", tuning->path, why.message);
    else if (vb_path_kind(folder) == VB_PATH_FOLDER)
        vb_folder_search(folder, ".json", note_other_driver, notes);
    else if (named)
        vb_text_add(notes, "there is no tuning for this device in %.*s\n", (int)tuning->name_at - 1,
                    tuning->path);
}

void vb_tuning_apply(const char *folder, struct vb_run *run, struct vb_cases *cases) {
    struct vb_tuning tuning;
    struct vb_error error;
    if (!vb_tuning_locate(&tuning, folder, run, &error)) {
        if (folder)
            vb_text_add(&run->notes, "no tuning is used: %s\n", error.message);
        return;
    }
    read_for_use(&tuning, folder);
    struct vb_header_tuning *used = &run->result.header.tuning;
    for (struct vb_case *bench_case = cases->list; bench_case < cases->list + cases->count; bench_case++) {
        // A mixture of set and saved values is a configuration that nobody has measured.
        struct vb_case plain = vb_config_cleared(bench_case);
        if (vb_config_equal(bench_case, &plain) && vb_tuning_find(&tuning, &plain, bench_case))
            vb_string_list_add(&used->cases, "%s", vb_case_id(bench_case).text);
    }
    if (used->cases.count)
        VB_COPY(used->file, tuning.path + tuning.name_at);
    vb_tuning_free(&tuning);
}
