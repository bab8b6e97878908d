// What differs between two runs, other than their times.
#include "compare/runs.h"
#include "result/schema.h"

#include <math.h>
#include <stdlib.h>

// A GPU's clock moves in steps of about 1%, so only a larger difference between two readings is listed.
#define CLOCK_CHANGE 1.02

// Only these members of their objects count. Readers ignore unknown keys, and the time of an empty query pair
// is measured, so it always differs.
static const char *const limits[] = {"workgroup", "shared_bytes", "storage_range", "usable_bytes",
                                     "subgroup",  "min_subgroup", "max_subgroup",  NULL};
static const char *const sampling[] = {
    "rounds",         "warm_ups",   "samples",  "sample_ns",   "max_time_ns", "warm_up_ns", "cold_cache",
    "pipeline_cache", "in_process", "pause_ns", "memory_type", "energy",      NULL};
static const char *const tool[] = {"version", "commit", "shader_compiler", "compiler", "build_type", NULL};
static const char *const timestamps[] = {"bits", "period_ns", "distrusted", NULL};

// Headers are compared as their files have them, because there a missing key differs from a zero.
static const struct compared_key {
    const char *label, *section, *key;
    const char *const *members;
} compared_keys[] = {
    {"label", NULL, "labels"},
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

static bool has_only_members(const json_t *value) {
    return json_is_object(value) || is_absent(value);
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
    } else if (has_only_members(old) && has_only_members(new)) {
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

static bool both_measured(const struct vb_result *old, const struct vb_result *new, size_t index) {
    return vb_record_measured(&old->records[index]) && vb_record_measured(&new->records[index]);
}

static void add_cases(struct vb_string_list *lines, const char *label, size_t count, const char *example) {
    if (count > 1)
        vb_string_list_add(lines, "%s of %zu cases, such as %s", label, count, example);
    else if (count)
        vb_string_list_add(lines, "%s of %s", label, example);
}

// Outputs are not compared where the inputs differ, so that must be said. An older file has no hash of them.
static void add_inputs(struct vb_string_list *lines, const struct vb_result *old,
                       const struct vb_result *new) {
    const char *example = "";
    size_t count = 0;
    for (size_t i = 0; i < new->record_count; i++) {
        const char *before = old->records[i].details.input_hash, *after = new->records[i].details.input_hash;
        if (both_measured(old, new, i) && before[0] && after[0] && strcmp(before, after) != 0 && !count++)
            example = new->records[i].id;
    }
    add_cases(lines, "input data", count, example);
}

static void add_detail(struct vb_string_list *lines, const struct vb_result *old, const struct vb_result *new,
                       const char *label, const struct vb_field *field) {
    char example[900] = "";
    size_t count = 0;
    for (size_t i = 0; i < new->record_count; i++) {
        if (!both_measured(old, new, i))
            continue;
        json_t *before = detail(&old->records[i], field), *after = detail(&new->records[i], field);
        if (!is_same(before, after) && !count++)
            VB_FORMAT(example, "%s: %s -> %s", new->records[i].id, show(before).text, show(after).text);
        json_decref(before);
        json_decref(after);
    }
    add_cases(lines, label, count, example);
}

// A reading of 0 is unknown, and nothing is known to differ from it.
static void add_reading(struct vb_string_list *lines, const char *label, const char *unit, double old,
                        double new) {
    if (old > 0 && new > 0 && old != new)
        vb_string_list_add(lines, "%s: %g %s -> %g %s", label, old, unit, new, unit);
}

// The link's generation is left out, because a card lowers that whenever it is idle.
static void add_sensors(struct vb_string_list *lines, const struct vb_device_sensors *old,
                        const struct vb_device_sensors *new) {
    add_reading(lines, "top core clock", "MHz", old->top_core_mhz, new->top_core_mhz);
    add_reading(lines, "top memory clock", "MHz", old->top_memory_mhz, new->top_memory_mhz);
    add_reading(lines, "power limit", "W", old->power_limit_watts, new->power_limit_watts);
    add_reading(lines, "PCIe link", "lanes", (double)old->pcie_width, (double)new->pcie_width);
}

static double core_mhz(const struct vb_record *record) {
    return record->details.conditions.core_mhz;
}

static double memory_mhz(const struct vb_record *record) {
    return record->details.conditions.memory_mhz;
}

// The example is the case whose frequency changed most.
static void add_frequency(struct vb_string_list *lines, const struct vb_result *old,
                          const struct vb_result *new, const char *label,
                          double (*mhz_of)(const struct vb_record *)) {
    char example[900] = "";
    size_t count = 0;
    double largest = 0;
    for (size_t i = 0; i < new->record_count; i++) {
        double before = mhz_of(&old->records[i]), after = mhz_of(&new->records[i]);
        if (!both_measured(old, new, i) || before <= 0 || after <= 0)
            continue;
        double change = fmax(after / before, before / after);
        if (change <= CLOCK_CHANGE)
            continue;
        count++;
        if (change > largest)
            VB_FORMAT(example, "%s: %.0f MHz -> %.0f MHz", new->records[i].id, before, after);
        largest = fmax(largest, change);
    }
    add_cases(lines, label, count, example);
}

// A card that was throttled in both runs need not have been slowed alike, so that is listed too.
static void add_throttling(struct vb_string_list *lines, const struct vb_result *old,
                           const struct vb_result *new) {
    const struct vb_result *runs[2] = {old, new};
    const struct vb_record *example = NULL;
    size_t counts[2] = {0};
    struct vb_word shown[2] = {{"(no sensors)"}, {"(no sensors)"}};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < new->record_count; i++) {
            const struct vb_record *record = &runs[side]->records[i];
            if (both_measured(old, new, i) && record->details.conditions.throttled[0] && !counts[side]++)
                example = record;
        }
        if (counts[side] || runs[side]->header.device.sensors.source[0])
            VB_FORMAT(shown[side].text, "%zu", counts[side]);
    }
    if (example)
        vb_string_list_add(lines, "throttled cases: %s -> %s, such as %s (%s)", shown[0].text, shown[1].text,
                           example->id, example->details.conditions.throttled);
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
    // An older file names no card, which does not make it another one.
    const char *old_card = old->header.device.card, *new_card = new->header.device.card;
    if (old_card[0] && new_card[0] && strcmp(old_card, new_card) != 0)
        vb_string_list_add(lines, "card: %s -> %s", old_card, new_card);
    add_sensors(lines, &old->header.device.sensors, &new->header.device.sensors);
    if (!old->complete)
        vb_string_list_add(lines, "the old run stopped early");
    if (!new->complete)
        vb_string_list_add(lines, "the new run stopped early");
    add_detail(lines, old, new, "configuration", &config);
    add_detail(lines, old, new, "SPIR-V", &spirv);
    add_inputs(lines, old, new);
    add_detail(lines, old, new, "clock", NULL);
    add_detail(lines, old, new, "memory type", &memory_type);
    add_frequency(lines, old, new, "core clock", core_mhz);
    add_frequency(lines, old, new, "memory clock", memory_mhz);
    add_throttling(lines, old, new);
    // A case that has become very slow is skipped for its predicted time, so this must not go unseen.
    size_t lost = 0;
    for (size_t i = 0; i < new->record_count; i++)
        lost += vb_record_measured(&old->records[i]) && new->records[i].status == VB_SKIPPED;
    if (lost)
        vb_string_list_add(lines, "cases that were measured, and are now skipped: %zu", lost);
}
