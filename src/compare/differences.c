#include "compare/differences.h"

#include "compare/comparison.h"

#include <stdlib.h>
#include <string.h>

// A key of the header. One that holds an object is compared member by member.
static const struct field {
    const char *label, *section, *key;
    const char *members[10]; // those that count, since readers ignore unknown keys; with none, all do
} fields[] = {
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
    {"limit",
     "device",
     "limits",
     {"workgroup", "shared_bytes", "storage_range", "usable_bytes", "subgroup", "min_subgroup",
      "max_subgroup"}},
    {"features", "device", "features"},
    {"environment", "host", "environment"},
    {"sampling",
     NULL,
     "sampling",
     {"rounds", "warm_ups", "samples", "sample_ns", "max_time_ns", "warm_up_ns", "cold_cache",
      "pipeline_cache", "in_process"}},
    {"seed", NULL, "seed"},
    {"system", "host", "os"},
    {"architecture", "host", "architecture"},
    {"CPU", "host", "cpu"},
    {"CPU cores", "host", "cores"},
    {"vkbench", NULL, "tool", {"version", "commit", "shader_compiler", "compiler", "build_type"}},
};

struct shown {
    char text[300];
};

static bool is_absent(const json_t *value) {
    return !value || json_is_null(value) || (json_is_object(value) && !json_object_size(value));
}

// Some tools write 1 as 1.0, or null for a key that is absent.
static bool is_same(json_t *old, json_t *new) {
    if (json_is_number(old) && json_is_number(new))
        return json_number_value(old) == json_number_value(new);
    if (!json_is_object(old) || !json_is_object(new))
        return json_equal(old, new) || (is_absent(old) && is_absent(new));
    const char *key;
    json_t *value;
    bool same = json_object_size(old) == json_object_size(new);
    json_object_foreach (old, key, value) {
        const json_t *other = json_object_get(new, key);
        same &= json_is_number(value) && json_is_number(other)
                    ? json_number_value(value) == json_number_value(other)
                    : json_equal(value, other);
    }
    return same;
}

static struct shown show(const json_t *value) {
    struct shown shown = {"(none)"};
    if (is_absent(value))
        return shown;
    char *dump = json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    VB_COPY(shown.text, json_string_length(value) ? json_string_value(value) : dump ? dump : "?");
    free(dump);
    return shown;
}

// The members of `list` that `other` lacks.
static void add_missing(struct vb_text *lines, const char *label, const char *change, const json_t *list,
                        const json_t *other) {
    json_t *names = json_object();
    struct vb_text missing = {0};
    for (size_t i = 0; i < json_array_size(other); i++)
        json_object_set_new(names, show(json_array_get(other, i)).text, json_true());
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct shown name = show(json_array_get(list, i));
        if (!json_object_get(names, name.text))
            vb_text_add(&missing, "%s%s", missing.length ? ", " : "", name.text);
    }
    if (missing.length)
        vb_lines_add(lines, "%s %s: %s", label, change, vb_text_string(&missing));
    vb_text_free(&missing);
    json_decref(names);
}

static void add_change(struct vb_text *lines, const char *label, const char *member, json_t *old,
                       json_t *new) {
    if (!is_same(old, new))
        vb_lines_add(lines, "%s%s%s: %s -> %s", label, member[0] ? " " : "", member, show(old).text,
                     show(new).text);
}

static void add_field(struct vb_text *lines, const struct field *field, json_t *old, json_t *new) {
    const char *label = field->label, *key;
    json_t *value;
    if (field->members[0]) {
        for (const char *const *member = field->members; *member; member++)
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

static json_t *timestamps(const struct vb_result *result, const char *key) {
    return json_object_get(vb_result_value(result, "device", "timestamps"), key);
}

void vb_describe_headers(struct vb_text *lines, const struct vb_result *old, const struct vb_result *new) {
    for (const struct field *field = fields; field < fields + VB_COUNT(fields); field++)
        add_field(lines, field, vb_result_value(old, field->section, field->key),
                  vb_result_value(new, field->section, field->key));
    // The time of an empty bracket is left out: it is measured, and so always differs.
    static const char *const keys[] = {"bits", "period_ns", "distrusted"};
    for (size_t i = 0; i < VB_COUNT(keys); i++)
        add_change(lines, "timestamps", keys[i], timestamps(old, keys[i]), timestamps(new, keys[i]));
    if (!old->complete)
        vb_lines_add(lines, "the old run stopped early");
    if (!new->complete)
        vb_lines_add(lines, "the new run stopped early");
}

// A new reference to one of a case's details, or to its clock if `key` is NULL.
static json_t *detail(const struct vb_record *record, const char *key) {
    if (key)
        return json_incref(json_object_get(record->details, key));
    const struct vb_metric *primary = vb_record_find(record, record->primary);
    return primary ? json_string(vb_clock_names[primary->clock]) : NULL;
}

static void add_detail(struct vb_text *lines, const struct vb_pairs *pairs, const char *label,
                       const char *key) {
    char example[900] = "";
    size_t count = 0;
    for (const struct vb_pair *pair = pairs->list; pair < pairs->list + pairs->count; pair++) {
        if (!vb_record_measured(pair->old) || !vb_record_measured(pair->new))
            continue;
        json_t *old = detail(pair->old, key), *new = detail(pair->new, key);
        if (!is_same(old, new) && !count++)
            VB_FORMAT(example, "%s: %s -> %s", pair->new->id, show(old).text, show(new).text);
        json_decref(old);
        json_decref(new);
    }
    if (count > 1)
        vb_lines_add(lines, "%s of %zu cases, such as %s", label, count, example);
    else if (count)
        vb_lines_add(lines, "%s of %s", label, example);
}

void vb_describe_cases(struct vb_text *lines, const struct vb_pairs *pairs) {
    if (!pairs->count)
        return;
    add_detail(lines, pairs, "configuration", "config");
    add_detail(lines, pairs, "SPIR-V", "spirv");
    add_detail(lines, pairs, "clock", NULL);
    add_detail(lines, pairs, "memory type", "memory_type");
    // A case that has become very slow is skipped for its predicted time, so this must not go unseen.
    size_t lost = 0;
    for (size_t i = 0; i < pairs->count; i++)
        lost += vb_record_measured(pairs->list[i].old) && pairs->list[i].new->status == VB_SKIPPED;
    if (lost)
        vb_lines_add(lines, "cases that were measured, and are now skipped: %zu", lost);
}
