#include "compare/differences.h"

#include "compare/comparison.h"
#include "result/schema.h"

#include <stdlib.h>
#include <string.h>

static const struct vb_field string_element = {.type = VB_FIELD_STRING, .size = sizeof(char *)};

#define HEADER(label, member, type) VB_FIELD_AS(label, vb_header, member, type)

// What is compared, with a label in place of each key. The time of an empty query pair is left out, because
// it is measured, and so always differs.
static const struct vb_field header_fields[] = {
    {HEADER("device", device.name, TEXT)},
    {HEADER("vendor", device.vendor, TEXT)},
    {HEADER("device type", device.type, TEXT)},
    {HEADER("vendor id", device.vendor_id, WHOLE)},
    {HEADER("device id", device.device_id, WHOLE)},
    {HEADER("driver", device.driver, TEXT)},
    {HEADER("driver id", device.driver_id, WHOLE)},
    {HEADER("driver version", device.driver_version, WHOLE)},
    {HEADER("Vulkan", device.vulkan, TEXT)},
    {HEADER("loader", device.loader, TEXT)},
    {HEADER("layers", device.layers, LIST), .inner = &string_element},
    {HEADER("queue family", device.queue_family, WHOLE)},
    {HEADER("manner of waiting", device.wait, TEXT)},
    {HEADER("limit workgroup", device.limits.workgroup, WHOLE)},
    {HEADER("limit shared_bytes", device.limits.shared_bytes, WHOLE)},
    {HEADER("limit storage_range", device.limits.storage_range, WHOLE)},
    {HEADER("limit usable_bytes", device.limits.usable_bytes, WHOLE)},
    {HEADER("limit subgroup", device.limits.subgroup, WHOLE)},
    {HEADER("limit min_subgroup", device.limits.min_subgroup, WHOLE)},
    {HEADER("limit max_subgroup", device.limits.max_subgroup, WHOLE)},
    {HEADER("features", device.features, LIST), .inner = &string_element},
    {HEADER("environment", host.environment, VALUES)},
    {HEADER("sampling rounds", sampling.rounds, WHOLE)},
    {HEADER("sampling warm_ups", sampling.warm_ups, WHOLE)},
    {HEADER("sampling samples", sampling.samples, WHOLE)},
    {HEADER("sampling sample_ns", sampling.sample_ns, NUMBER)},
    {HEADER("sampling max_time_ns", sampling.max_time_ns, NUMBER), .optional = true},
    {HEADER("sampling warm_up_ns", sampling.warm_up_ns, NUMBER), .optional = true},
    {HEADER("sampling cold_cache", sampling.cold_cache, FLAG)},
    {HEADER("sampling pipeline_cache", sampling.pipeline_cache, FLAG)},
    {HEADER("sampling in_process", sampling.in_process, FLAG)},
    {HEADER("seed", seed, WHOLE)},
    {HEADER("system", host.os, TEXT)},
    {HEADER("architecture", host.architecture, TEXT)},
    {HEADER("CPU", host.cpu, TEXT)},
    {HEADER("CPU cores", host.cores, WHOLE)},
    {HEADER("vkbench version", tool.version, TEXT)},
    {HEADER("vkbench commit", tool.commit, TEXT)},
    {HEADER("vkbench shader_compiler", tool.shader_compiler, TEXT)},
    {HEADER("vkbench compiler", tool.compiler, TEXT)},
    {HEADER("vkbench build_type", tool.build_type, TEXT)},
    {HEADER("timestamps bits", device.timestamps.bits, WHOLE)},
    {HEADER("timestamps period_ns", device.timestamps.period_ns, NUMBER)},
    {HEADER("timestamps distrusted", device.timestamps.distrusted, TEXT)},
};

struct shown {
    char text[300];
};

static bool is_absent(const json_t *value) {
    return !value || (json_is_object(value) && !json_object_size(value)) ||
           (json_is_string(value) && !json_string_length(value));
}

static bool is_same(const json_t *old, const json_t *new) {
    return json_equal(old, new) || (is_absent(old) && is_absent(new));
}

static struct shown show(const json_t *value) {
    struct shown shown = {"(none)"};
    if (is_absent(value))
        return shown;
    char *dump = json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
    if (dump)
        VB_COPY(shown.text, json_is_string(value) ? json_string_value(value) : dump);
    free(dump);
    return shown;
}

// Adds a line with the members of `list` that `other` lacks, if there are any.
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

static void add_field(struct vb_text *lines, const struct vb_field *field, const struct vb_header *old_header,
                      const struct vb_header *new_header) {
    json_t *old = vb_schema_write_field(field, old_header), *new = vb_schema_write_field(field, new_header);
    const char *label = field->key, *key;
    json_t *value;
    if (field->type == VB_FIELD_LIST) {
        add_missing(lines, label, "added", new, old);
        add_missing(lines, label, "removed", old, new);
    } else if (field->type == VB_FIELD_VALUES) {
        json_object_foreach (old, key, value)
            add_change(lines, label, key, value, json_object_get(new, key));
        json_object_foreach (new, key, value)
            if (!json_object_get(old, key))
                add_change(lines, label, key, NULL, value);
    } else {
        add_change(lines, label, "", old, new);
    }
    json_decref(old);
    json_decref(new);
}

void vb_describe_headers(struct vb_text *lines, const struct vb_result *old, const struct vb_result *new) {
    for (size_t i = 0; i < VB_COUNT(header_fields); i++)
        add_field(lines, &header_fields[i], &old->header, &new->header);
    if (!old->complete)
        vb_lines_add(lines, "the old run stopped early");
    if (!new->complete)
        vb_lines_add(lines, "the new run stopped early");
}

// Returns one of a case's details as new JSON, or its clock if `field` is NULL.
static json_t *detail(const struct vb_record *record, const struct vb_field *field) {
    if (field)
        return vb_schema_write_field(field, &record->details);
    const struct vb_metric *primary = vb_record_find(record, record->primary);
    return primary ? json_string(vb_clock_names[primary->clock]) : NULL;
}

static void add_detail(struct vb_text *lines, const struct vb_case_matches *matches, const char *label,
                       const struct vb_field *field) {
    char example[900] = "";
    size_t count = 0;
    for (const struct vb_case_match *match = matches->list; match < matches->list + matches->count; match++) {
        if (!vb_record_measured(match->old) || !vb_record_measured(match->new))
            continue;
        json_t *old = detail(match->old, field), *new = detail(match->new, field);
        if (!is_same(old, new) && !count++)
            VB_FORMAT(example, "%s: %s -> %s", match->new->id, show(old).text, show(new).text);
        json_decref(old);
        json_decref(new);
    }
    if (count > 1)
        vb_lines_add(lines, "%s of %zu cases, such as %s", label, count, example);
    else if (count)
        vb_lines_add(lines, "%s of %s", label, example);
}

void vb_describe_cases(struct vb_text *lines, const struct vb_case_matches *matches) {
    if (!matches->count)
        return;
    static const struct vb_field config = {VB_FIELD(vb_details, config, VALUES)};
    static const struct vb_field spirv = {VB_FIELD(vb_details, spirv, TEXT)};
    static const struct vb_field memory_type = {VB_FIELD(vb_details, memory_type, WHOLE),
                                                VB_GIVEN(vb_details, has_memory_type)};
    add_detail(lines, matches, "configuration", &config);
    add_detail(lines, matches, "SPIR-V", &spirv);
    add_detail(lines, matches, "clock", NULL);
    add_detail(lines, matches, "memory type", &memory_type);
    // A case that has become very slow is skipped for its predicted time, so this must not go unseen.
    size_t lost = 0;
    for (size_t i = 0; i < matches->count; i++)
        lost += vb_record_measured(matches->list[i].old) && matches->list[i].new->status == VB_SKIPPED;
    if (lost)
        vb_lines_add(lines, "cases that were measured, and are now skipped: %zu", lost);
}
