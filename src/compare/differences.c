// What differs between two runs, other than their times.
#include "compare/runs.h"
#include "result/schema.h"

#include <stdlib.h>

// Only these members of their objects count. Readers ignore unknown keys, and the time of an empty query pair
// is measured, so it always differs.
static const char *const limits[] = {"workgroup", "shared_bytes", "storage_range", "usable_bytes",
                                     "subgroup",  "min_subgroup", "max_subgroup",  NULL};
static const char *const sampling[] = {"rounds",      "warm_ups",   "samples",    "sample_ns",
                                       "max_time_ns", "warm_up_ns", "cold_cache", "pipeline_cache",
                                       "in_process",  NULL};
static const char *const tool[] = {"version", "commit", "shader_compiler", "compiler", "build_type", NULL};
static const char *const timestamps[] = {"bits", "period_ns", "distrusted", NULL};

// Headers are compared as their files have them, because there a missing key differs from a zero.
static const struct compared_key {
    const char *label, *section, *key;
    const char *const *members;
} compared_keys[] = {
    {"device", "device", "name"},
    {"vendor", "device", "vendor"},
    {"device type", "device", "type"},
    {"vendor id", "device", "vendor_id"},
    {"device id", "device", "device_id"},
    {"driver", "device", "driver"},
    {"driver id", "device", "driver_id"},
    {"driver version", "device", "driver_version"},
    {"Vulkan", "device", "vulkan"},
    {"loader", "device", "loader"},
    {"layers", "device", "layers"},
    {"queue family", "device", "queue_family"},
    {"manner of waiting", "device", "wait"},
    {"limit", "device", "limits", limits},
    {"features", "device", "features"},
    {"environment", "host", "environment"},
    {"sampling", NULL, "sampling", sampling},
    {"seed", NULL, "seed"},
    {"system", "host", "os"},
    {"architecture", "host", "architecture"},
    {"CPU", "host", "cpu"},
    {"CPU cores", "host", "cores"},
    {"vkbench", NULL, "tool", tool},
    {"timestamps", "device", "timestamps", timestamps},
};

static bool is_absent(const json_t *value) {
    return !value || json_is_null(value) || (json_is_object(value) && !json_object_size(value)) ||
           (json_is_string(value) && !json_string_length(value));
}

static bool is_same(const json_t *old, const json_t *new) {
    return json_equal(old, new) || (is_absent(old) && is_absent(new));
}

static struct vb_phrase show(const json_t *value) {
    struct vb_phrase shown = {"(none)"};
    if (is_absent(value))
        return shown;
    char *dump = json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    if (dump)
        VB_COPY(shown.text, json_is_string(value) ? json_string_value(value) : dump);
    free(dump);
    for (char *at = strchr(shown.text, '\n'); at; at = strchr(at, '\n'))
        *at = '?';
    return shown;
}

// Adds a line with the members of `list` that `other` lacks, if there are any.
static void add_missing(struct vb_string_list *lines, const char *label, const char *change,
                        const json_t *list, const json_t *other) {
    json_t *names = json_object();
    struct vb_text missing = {0};
    for (size_t i = 0; i < json_array_size(other); i++)
        json_object_set_new(names, show(json_array_get(other, i)).text, json_true());
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct vb_phrase name = show(json_array_get(list, i));
        if (!json_object_get(names, name.text))
            vb_text_add(&missing, "%s%s", missing.length ? ", " : "", name.text);
    }
    if (missing.length)
        vb_string_list_add(lines, "%s %s: %s", label, change, vb_text_string(&missing));
    vb_text_free(&missing);
    json_decref(names);
}

static void add_change(struct vb_string_list *lines, const char *label, const char *member, json_t *old,
                       json_t *new) {
    if (!is_same(old, new))
        vb_string_list_add(lines, "%s%s%s: %s -> %s", label, member[0] ? " " : "", member, show(old).text,
                           show(new).text);
}

static void add_key(struct vb_string_list *lines, const struct compared_key *row, json_t *old, json_t *new) {
    const char *label = row->label, *key;
    json_t *value;
    old = json_object_get(row->section ? json_object_get(old, row->section) : old, row->key);
    new = json_object_get(row->section ? json_object_get(new, row->section) : new, row->key);
    if (row->members) {
        for (const char *const *member = row->members; *member; member++)
            add_change(lines, label, *member, json_object_get(old, *member), json_object_get(new, *member));
    } else if (json_is_array(old) && json_is_array(new)) {
        add_missing(lines, label, "added", new, old);
        add_missing(lines, label, "removed", old, new);
    } else if (json_is_object(old) && json_is_object(new)) {
        json_object_foreach (old, key, value)
            add_change(lines, label, key, value, json_object_get(new, key));
        json_object_foreach (new, key, value)
            if (!json_object_get(old, key))
                add_change(lines, label, key, NULL, value);
    } else {
        add_change(lines, label, "", old, new);
    }
}

// Returns one of a case's details as new JSON, or its clock if `field` is NULL.
static json_t *detail(const struct vb_record *record, const struct vb_field *field) {
    if (field)
        return vb_schema_write_field(field, &record->details);
    const struct vb_metric *primary = vb_record_find(record, record->primary);
    return primary ? json_string(vb_clock_names[primary->clock]) : NULL;
}

static void add_detail(struct vb_string_list *lines, const struct vb_result *old, const struct vb_result *new,
                       const char *label, const struct vb_field *field) {
    char example[900] = "";
    size_t count = 0;
    for (size_t i = 0; i < new->record_count; i++) {
        if (!vb_record_measured(&old->records[i]) || !vb_record_measured(&new->records[i]))
            continue;
        json_t *before = detail(&old->records[i], field), *after = detail(&new->records[i], field);
        if (!is_same(before, after) && !count++)
            VB_FORMAT(example, "%s: %s -> %s", new->records[i].id, show(before).text, show(after).text);
        json_decref(before);
        json_decref(after);
    }
    if (count > 1)
        vb_string_list_add(lines, "%s of %zu cases, such as %s", label, count, example);
    else if (count)
        vb_string_list_add(lines, "%s of %s", label, example);
}

void vb_describe_differences(struct vb_string_list *lines, const struct vb_result *old,
                             const struct vb_result *new) {
    static const struct vb_field config = {VB_FIELD(vb_details, config, VALUES)};
    static const struct vb_field spirv = {VB_FIELD(vb_details, spirv, TEXT)};
    static const struct vb_field memory_type = {VB_FIELD(vb_details, memory_type, WHOLE),
                                                VB_GIVEN(vb_details, has_memory_type)};
    json_t *old_header = vb_header_to_json(&old->header), *new_header = vb_header_to_json(&new->header);
    lines->failed |= !old_header || !new_header;
    for (size_t i = 0; i < VB_COUNT(compared_keys); i++)
        add_key(lines, &compared_keys[i], old_header, new_header);
    json_decref(old_header);
    json_decref(new_header);
    if (!old->complete)
        vb_string_list_add(lines, "the old run stopped early");
    if (!new->complete)
        vb_string_list_add(lines, "the new run stopped early");
    add_detail(lines, old, new, "configuration", &config);
    add_detail(lines, old, new, "SPIR-V", &spirv);
    add_detail(lines, old, new, "clock", NULL);
    add_detail(lines, old, new, "memory type", &memory_type);
    // A case that has become very slow is skipped for its predicted time, so this must not go unseen.
    size_t lost = 0;
    for (size_t i = 0; i < new->record_count; i++)
        lost += vb_record_measured(&old->records[i]) && new->records[i].status == VB_SKIPPED;
    if (lost)
        vb_string_list_add(lines, "cases that were measured, and are now skipped: %zu", lost);
}
