#include "runner/paired/reference.h"

#include <stdlib.h>
#include <string.h>

struct vb_resource *vb_job_resource(struct vb_shader_job *job, const char *name) {
    for (uint32_t i = 0; i < job->resource_count; i++)
        if (!strcmp(job->resources[i].name, name))
            return &job->resources[i];
    return NULL;
}

bool vb_resource_is_output(const struct vb_resource *resource) {
    return resource->written && !vb_resource_is_scratch(resource->name);
}

void vb_reference_want(struct vb_reference *reference, const struct vb_shader_job *job) {
    for (uint32_t i = 0; i < job->resource_count; i++) {
        const struct vb_resource *resource = &job->resources[i];
        const struct vb_resource *own = vb_job_resource(reference->job, resource->name);
        if (own && vb_resource_is_output(resource) && !resource->expected.data)
            reference->wanted[own - reference->job->resources] = true;
    }
}

bool vb_reference_take(struct vb_reference *reference, struct vb_run *run, struct vb_error *error) {
    struct vb_plan plan;
    vb_reference_free(reference);
    // The plan refuses sizes that the device cannot hold, before the host is asked for them.
    if (!vb_plan_build(&plan, reference->bench_case, &run->caps, error))
        return false;
    for (uint32_t i = 0; i < reference->job->resource_count; i++) {
        if (!reference->wanted[i])
            continue;
        reference->outputs[i] = malloc(reference->job->resources[i].size);
        if (!reference->outputs[i])
            return vb_fail_memory(error);
    }
    return vb_client_read_outputs(&run->client, reference->bench_case, reference->outputs, error);
}

void vb_reference_expect(const struct vb_reference *reference, struct vb_shader_job *job) {
    for (uint32_t i = 0; i < reference->job->resource_count; i++) {
        const struct vb_resource *given = &reference->job->resources[i];
        struct vb_resource *resource = vb_job_resource(job, given->name);
        if (!reference->outputs[i] || vb_resource_is_scratch(given->name) || !resource ||
            resource->expected.data || resource->size != given->size)
            continue;
        resource->expected = (struct vb_bytes){reference->outputs[i], given->size};
        VB_COPY(resource->expected_from, reference->job->id);
    }
}

bool vb_reference_is_exact(const struct vb_reference *reference, const struct vb_shader_job *job) {
    for (uint32_t i = 0; i < job->resource_count; i++) {
        const struct vb_resource *resource = &job->resources[i];
        bool compared = resource->expected.data && !strcmp(resource->expected_from, reference->job->id);
        bool exact = resource->tolerance.relative <= 0 && resource->tolerance.absolute <= 0;
        if (compared && exact && vb_scalars[resource->type].is_float)
            return true;
    }
    return false;
}

// Takes one sample of a case by itself, and verifies what that wrote.
static bool try_case(struct vb_client *client, const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_pace pace = {.batch = 1};
    struct vb_error ignored;
    bool ok = vb_client_prepare(client, 0, bench_case, &pace, error);
    ok = ok && vb_client_take(client, 0, &(struct vb_elapsed){0}, &pace, error);
    ok = ok && vb_client_check(client, 0, error);
    vb_client_release(client, 0, NULL, &ignored);
    return ok;
}

// Agreeing with itself is no proof, so the job is put back as it was, and is not called verified for that.
bool vb_reference_check(struct vb_reference *reference, struct vb_run *run, struct vb_error *error) {
    struct vb_shader_job *job = reference->job;
    if (vb_shader_job_expects(job) && !try_case(&run->client, reference->bench_case, error))
        return false;
    struct vb_shader_job *original = malloc(sizeof *original);
    if (!original)
        return vb_fail_memory(error);
    *original = *job;
    vb_reference_expect(reference, job);
    bool steady = try_case(&run->client, reference->bench_case, error);
    *job = *original;
    free(original);
    if (steady || error->code != VB_ERR_WRONG)
        return steady;
    vb_text_add(&run->notes,
                "%s does not agree with itself from run to run, so the other variants cannot be expected to "
                "match it (%s). If it adds floats in no fixed order, give --tolerance or widen it; otherwise "
                "look for a race\n",
                job->id, error->message);
    return true;
}

void vb_reference_free(struct vb_reference *reference) {
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++) {
        free(reference->outputs[i]);
        reference->outputs[i] = NULL;
    }
}
