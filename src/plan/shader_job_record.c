// Describes a shader job in its record. As for a built-in case, each value is a string or a number.
#include "plan/shader_job.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Appends `text` to the value of `key`, after `separator` if there is a value already. It then frees `text`.
static void append(struct vb_values *values, const char *key, const char *separator, struct vb_text *text) {
    const char *before = vb_values_text(values, key);
    struct vb_text whole = {0};
    vb_text_add(&whole, "%s%s%s", before ? before : "", before ? separator : "", vb_text_string(text));
    if (text->length)
        vb_values_set_text(values, key, vb_text_string(&whole));
    vb_text_free(&whole);
    vb_text_free(text);
}

static void describe_axes(const char *id, struct vb_values *axes) {
    for (const char *at = id + vb_id_kernel_length(id); *at;) {
        char pair[VB_ID_SIZE];
        size_t length = strcspn(++at, ",");
        VB_FORMAT(pair, "%.*s", (int)length, at);
        at += length;
        char *value = strchr(pair, '=');
        if (!value)
            continue;
        *value++ = 0;
        uint64_t number;
        bool whole =
            strlen(value) < 16 && !value[strspn(value, "0123456789")] && vb_parse_count(value, &number);
        if (whole)
            vb_values_set_number(axes, pair, (double)number);
        else
            vb_values_set_text(axes, pair, value);
    }
}

static void describe_step(const struct vb_shader_job_step *step, struct vb_values *config) {
    struct vb_text text = {0};
    vb_text_add(&text, "%s", step->name);
    if (strcmp(step->entry, "main"))
        vb_text_add(&text, ":%s", step->entry);
    append(config, "shader", "; ", &text);
    const uint32_t *groups = step->dispatch.groups;
    vb_text_add(&text, "%u,%u,%u", groups[0], groups[1], groups[2]);
    append(config, "groups", "; ", &text);
    vb_text_add(&text, "%u,%u,%u", step->workgroup[0], step->workgroup[1], step->workgroup[2]);
    append(config, "workgroup", "; ", &text);
    if (step->subgroup_size)
        vb_text_add(&text, "%u", step->subgroup_size);
    append(config, "subgroup", "; ", &text);
    for (uint32_t i = 0; i < step->constant_count; i++)
        vb_text_add(&text, "%s%u=0x%" PRIx64, i ? " " : "", step->constants[i].id, step->constants[i].bits);
    append(config, "constants", "; ", &text);
    for (uint32_t i = 0; i < step->layout.push_size / 4; i++)
        vb_text_add(&text, "%s0x%x", i ? " " : "", step->dispatch.push[i]);
    append(config, "push", "; ", &text);
}

static void describe_resource(const struct vb_resource *resource, struct vb_values *config) {
    enum vb_scalar type = resource->type ? resource->type : VB_SCALAR_U8;
    struct vb_text text = {0};
    vb_text_add(&text, "%s=%s%s", resource->name, vb_scalars[type].name, resource->normalised ? "n" : "");
    if (resource->width)
        vb_text_add(&text, "[%ux%ux%u]", resource->width, resource->height, resource->channels);
    else
        vb_text_add(&text, "[%" PRIu64 "]", resource->size / vb_scalars[type].size);
    if (resource->depth)
        vb_text_add(&text, ":depth=%u", resource->depth);
    if (resource->layers > 1)
        vb_text_add(&text, ":layers=%u", resource->layers);
    if (resource->levels > 1)
        vb_text_add(&text, ":mips=%u", resource->levels);
    vb_text_add(&text, ":");
    vb_contents_describe(resource, &text);
    append(config, "buffers", " ", &text);
}

// A value is stored as a number only if the number gives back its text, so that 1.0 and 010 stay as they are.
static void describe_values(struct vb_named_values from, struct vb_values *values) {
    for (size_t i = 0; i < from.count; i++) {
        const struct vb_named_value *value = &from.list[i];
        double number = 0;
        char again[32] = "";
        if (vb_scalar_parse(VB_SCALAR_F64, value->text, &number) && isfinite(number))
            VB_FORMAT(again, "%.15g", number);
        if (*again && !strcmp(again, value->text))
            vb_values_set_number(values, value->name, number);
        else
            vb_values_set_text(values, value->name, value->text);
    }
}

void vb_shader_job_describe(const struct vb_shader_job *shader_job, struct vb_details *details) {
    describe_axes(shader_job->id, &details->axes);
    describe_values(shader_job->params, &details->params);
    describe_values(shader_job->values, &details->values);
    vb_values_set_text(&details->config, "restore", shader_job->restore ? "yes" : "no");
    for (uint32_t i = 0; i < shader_job->step_count; i++)
        describe_step(&shader_job->steps[i], &details->config);
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        describe_resource(resource, &details->config);
        if (resource->expected.data)
            vb_values_set_text(&details->expected_from, resource->name, resource->expected_from);
    }
}
