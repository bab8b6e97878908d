#include "plan/output_log.h"

#include "base/random.h"
#include "plan/shader_job.h"

#include <inttypes.h>
#include <math.h>

static bool is_output(const struct vb_resource *resource) {
    return resource->written && !vb_resource_is_scratch(resource->name);
}

void vb_output_log_add_inputs(struct vb_output_log *log, const struct vb_job *job) {
    const struct vb_shader_job *shader_job = job->bench_case->bench->shader_job;
    if (!shader_job)
        return;
    for (uint32_t i = 0; !log->has_inputs && i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        uint64_t hash = vb_hash_block(job->data[i], resource->size);
        log->resources[i].initial_hash = hash;
        // A sum does not depend on the order in which the shader declares its bindings.
        if (!vb_resource_is_scratch(resource->name))
            log->input_hash += vb_hash(hash, resource->name, strlen(resource->name));
    }
    log->has_inputs = true;
}

static void count_floats(struct vb_output_facts *facts, const struct vb_resource *resource,
                         const uint8_t *data) {
    struct vb_pattern plain;
    const struct vb_pattern *layout = vb_contents_layout(resource, &plain);
    facts->floats = facts->nans = facts->infinities = 0;
    facts->has_number = false;
    for (uint64_t m = 0; m < layout->count; m++) {
        const struct vb_pattern_member *member = &layout->members[m];
        const struct vb_scalar_type *type = &vb_scalars[member->type];
        for (uint64_t start = member->offset; type->is_float && start < resource->size;
             start += layout->stride)
            for (uint64_t i = 0; i < member->count; i++) {
                double value = vb_scalar_get(member->type, data + start + i * type->size);
                facts->floats++;
                facts->nans += isnan(value) != 0;
                facts->infinities += isinf(value) != 0;
                facts->has_number |= isfinite(value) && value != 0;
            }
    }
}

void vb_output_log_add_outputs(struct vb_output_log *log, const struct vb_job *job) {
    const struct vb_shader_job *shader_job = job->bench_case->bench->shader_job;
    if (!shader_job)
        return;
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        struct vb_output_facts *facts = &log->resources[i];
        if (!resource->written)
            continue;
        uint64_t hash = vb_hash_block(job->data[i], resource->size);
        if (log->has_outputs && hash == facts->hash)
            continue;
        facts->varies |= log->has_outputs;
        facts->hash = hash;
        // A NaN that a race leaves only sometimes must not be forgotten.
        if (is_output(resource) && !facts->nans)
            count_floats(facts, resource, job->data[i]);
    }
    log->has_outputs = true;
}

// One unchanged buffer means little, because a shader need not declare its inputs read-only.
static bool wrote_nothing(const struct vb_output_log *log, const struct vb_shader_job *shader_job) {
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_output_facts *facts = &log->resources[i];
        if (shader_job->resources[i].written && (facts->varies || facts->hash != facts->initial_hash))
            return false;
    }
    return true;
}

bool vb_output_log_proves_nothing(const struct vb_output_log *log, const struct vb_job *job) {
    const struct vb_shader_job *shader_job = job->bench_case->bench->shader_job;
    if (!log->has_outputs)
        return false;
    bool user_expects = false;
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        const struct vb_output_facts *facts = &log->resources[i];
        if (!resource->expected.data)
            continue;
        // A variant's id has a slash, and a file's name without its folder has none.
        bool from_variant = strchr(resource->expected_from, '/');
        // Some infinities among numbers are ordinary, as in the mask of an attention kernel.
        if (from_variant && (facts->nans || (facts->infinities && !facts->has_number)))
            return true;
        user_expects |= !from_variant;
    }
    return !user_expects && wrote_nothing(log, shader_job);
}

static void warn_of_floats(const struct vb_output_facts *facts, const struct vb_resource *resource,
                           struct vb_string_list *warnings) {
    const struct {
        const char *name;
        uint64_t count;
    } kinds[] = {{"NaN", facts->nans}, {"infinity", facts->infinities}};
    for (size_t i = 0; i < VB_COUNT(kinds); i++)
        if (kinds[i].count)
            vb_string_list_add(warnings, "%s %s has %s in %" PRIu64 " of its %" PRIu64 " floats",
                               resource->width ? "image" : "buffer", resource->name, kinds[i].name,
                               kinds[i].count, facts->floats);
}

bool vb_output_log_describe(const struct vb_output_log *log, const struct vb_job *job,
                            struct vb_details *details) {
    const struct vb_shader_job *shader_job = job->bench_case->bench->shader_job;
    if (!log->has_outputs)
        return true;
    bool ok = true;
    VB_FORMAT(details->input_hash, "%016" PRIx64, log->input_hash);
    vb_string_list_free(&details->warnings);
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        const struct vb_output_facts *facts = &log->resources[i];
        if (!is_output(resource))
            continue;
        struct vb_word hash;
        VB_FORMAT(hash.text, "%016" PRIx64, facts->hash);
        ok &= vb_values_set_text(&details->output_hashes, resource->name,
                                 facts->varies ? VB_OUTPUT_VARIES : hash.text);
        warn_of_floats(facts, resource, &details->warnings);
    }
    if (wrote_nothing(log, shader_job))
        vb_string_list_add(&details->warnings,
                           "nothing was written: every output holds what it started with");
    return ok && !details->warnings.failed;
}
