#include "harness/data.h"

#include "base/random.h"
#include "plan/case.h"

#include <stdlib.h>
#include <string.h>

bool vb_job_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed, struct vb_error *error) {
    struct vb_id id = vb_case_id(&plan->config);
    *job = (struct vb_job){
        .bench_case = &plan->config,
        .plan = plan,
        .seed = vb_hash(seed, id.text, strlen(id.text)),
        .run_seed = seed,
        .reference = calloc(1, plan->reference_size + 1),
    };
    return job->reference || vb_fail_memory(error);
}

void vb_job_free(struct vb_job *job) {
    free(job->reference);
    job->reference = NULL;
}

// Each copy starts on a cache line of its own.
static uint64_t room_for(const struct vb_buffer *buffer) {
    return vb_div_up(buffer->size, 64) * 64;
}

// Points job->data at host memory for each buffer that has this role.
static bool place_copies(struct vb_job *job, const struct vb_workload *workload, enum vb_role role,
                         struct vb_host_copies *copies, struct vb_error *error) {
    uint64_t needed = 0;
    for (uint32_t i = 0; i < job->plan->buffer_count; i++)
        if (job->plan->buffers[i].role & role)
            needed += room_for(&workload->buffers[i]);
    if (needed > copies->size) {
        vb_host_copies_free(copies);
        copies->bytes = malloc(needed);
        if (!copies->bytes)
            return vb_fail_memory(error);
        copies->size = needed;
    }
    uint64_t offset = 0;
    for (uint32_t i = 0; i < job->plan->buffer_count; i++)
        if (job->plan->buffers[i].role & role) {
            job->data[i] = copies->bytes + offset;
            offset += room_for(&workload->buffers[i]);
        }
    return true;
}

void vb_host_copies_free(struct vb_host_copies *copies) {
    free(copies->bytes);
    *copies = (struct vb_host_copies){0};
}

bool vb_job_upload(struct vb_job *job, const struct vb_workload *workload, struct vb_staging *staging,
                   struct vb_host_copies *copies, struct vb_error *error) {
    bool ok = place_copies(job, workload, VB_INPUT, copies, error);
    if (ok && job->bench_case->bench->fill) {
        memset(job->reference, 0, job->plan->reference_size);
        job->bench_case->bench->fill(job);
    }
    for (uint32_t i = 0; ok && i < job->plan->buffer_count; i++)
        if (job->data[i])
            ok = vb_staging_upload(staging, &workload->buffers[i], job->data[i], job->plan->buffers[i].size,
                                   error);
    memset(job->data, 0, sizeof job->data);
    return ok;
}

// Checks that the guard zone of a downloaded buffer still holds poison.
static bool check_guard(const struct vb_job *job, const struct vb_workload *workload, uint32_t index,
                        struct vb_error *error) {
    const struct vb_buffer_plan *plan = &job->plan->buffers[index];
    const uint8_t *bytes = job->data[index];
    struct vb_word number;
    VB_FORMAT(number.text, "%u", index);
    for (uint64_t at = plan->size; at < workload->buffers[index].size / 4 * 4; at++)
        if (bytes[at] != (uint8_t)VB_POISON)
            return vb_wrong(error, "the memory after the end of buffer %s was changed",
                            plan->name ? plan->name : number.text);
    return true;
}

bool vb_job_verify(struct vb_job *job, const struct vb_workload *workload, struct vb_staging *staging,
                   struct vb_host_copies *copies, struct vb_error *error) {
    if (!job->bench_case->bench->verify)
        return true;
    bool ok = place_copies(job, workload, VB_OUTPUT, copies, error);
    for (uint32_t i = 0; ok && i < job->plan->buffer_count; i++) {
        const struct vb_buffer *buffer = &workload->buffers[i];
        if (!job->data[i])
            continue;
        // Poison the staging buffer, which may still hold the right output from the previous check.
        ok = vb_staging_fill(staging, (uint8_t)VB_POISON, buffer->size, error);
        ok = ok && vb_staging_download(staging, buffer, job->data[i], buffer->size, error);
    }
    ok = ok && job->bench_case->bench->verify(job, error);
    for (uint32_t i = 0; ok && i < job->plan->buffer_count; i++)
        if (job->data[i])
            ok = check_guard(job, workload, i, error);
    memset(job->data, 0, sizeof job->data);
    return ok;
}
