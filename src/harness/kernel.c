#include "harness/kernel.h"

#include "base/system.h"
#include "harness/host_copy.h"

#include <stdlib.h>
#include <string.h>

// Returns whether each iteration needs a reset of its own, and so its own pair of timestamps.
static bool isolated(const struct vb_kernel *kernel) {
    return kernel->context->settings.sampling.cold_cache || vb_plan_restores(&kernel->workload.plan);
}

static bool record_reset(struct vb_kernel *kernel, struct vb_error *error) {
    struct vb_context *context = kernel->context;
    if (!kernel->workload.plan.reset.count && !isolated(kernel))
        return true;
    if (!vb_commands_begin(&context->gpu, &kernel->reset, error))
        return false;
    vb_workload_record_reset(&kernel->workload, kernel->reset);
    if (context->settings.sampling.cold_cache) {
        vb_commands_barrier(kernel->reset, VB_BOTH_STAGES);
        vb_workload_record_iterations(&context->evictor, kernel->reset, 1);
    }
    return vb_commands_end(&context->gpu, kernel->reset, error);
}

static bool choose_queue(struct vb_kernel *kernel, struct vb_error *error) {
    enum vb_queue queue = kernel->workload.plan.queue;
    kernel->queue = vb_gpu_queue(&kernel->context->gpu, queue);
    kernel->timer = vb_context_timer(kernel->context, queue, error);
    return kernel->timer != NULL;
}

bool vb_kernel_create(struct vb_kernel *kernel, struct vb_context *context, const struct vb_case *bench_case,
                      uint32_t salt, struct vb_error *error) {
    *kernel = (struct vb_kernel){.context = context, .workload.gpu = &context->gpu, .salt = salt};
    struct vb_workload *workload = &kernel->workload;
    bool ok = vb_plan_build(&workload->plan, bench_case, &context->caps, error);
    ok = ok && choose_queue(kernel, error);
    ok = ok && vb_job_create(&kernel->job, &workload->plan, context->settings.seed, error);
    ok = ok && vb_workload_allocate(workload, error);
    ok = ok && vb_workload_compile(workload, salt, error);
    return ok && record_reset(kernel, error);
}

void vb_kernel_destroy(struct vb_kernel *kernel) {
    struct vb_gpu *gpu = &kernel->context->gpu;
    vb_commands_free(gpu, &kernel->reset);
    vb_commands_free(kernel->queue, &kernel->timed);
    vb_commands_free(kernel->queue, &kernel->launched);
    vb_commands_free(gpu, &kernel->scratch);
    vb_workload_destroy(&kernel->workload);
    vb_job_free(&kernel->job);
}

bool vb_kernel_poison(struct vb_kernel *kernel, struct vb_error *error) {
    return vb_workload_poison(&kernel->workload, &kernel->scratch, false, error);
}

// Points job.data at the context's host memory for the buffers with this role, and at NULL for the rest.
static bool place_copies(struct vb_kernel *kernel, enum vb_role role, struct vb_error *error) {
    struct vb_context *context = kernel->context;
    const struct vb_plan *plan = &kernel->workload.plan;
    uint64_t offsets[VB_MAX_BUFFERS], size = 0;
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        offsets[i] = size;
        if (plan->buffers[i].role & role) // each copy starts on a cache line of its own
            size += vb_div_up(kernel->workload.buffers[i].size, 64) * 64;
    }
    if (size > context->host_copies_size) {
        free(context->host_copies);
        context->host_copies = malloc(size);
        context->host_copies_size = context->host_copies ? size : 0;
        if (!context->host_copies)
            return vb_fail_memory(error);
    }
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        kernel->job.data[i] = plan->buffers[i].role & role ? context->host_copies + offsets[i] : NULL;
    return true;
}

bool vb_kernel_load(struct vb_kernel *kernel, bool exact, struct vb_error *error) {
    const struct vb_workload *workload = &kernel->workload;
    struct vb_job *job = &kernel->job;
    job->exact = exact;
    job->runs = 0;
    bool ok = vb_workload_poison(workload, &kernel->scratch, true, error);
    ok = ok && place_copies(kernel, VB_INPUT, error);
    if (ok && job->bench_case->bench->fill) {
        memset(job->reference, 0, job->plan->reference_size);
        job->bench_case->bench->fill(job);
    }
    if (ok)
        vb_output_log_add_inputs(&kernel->output_log, job);
    for (uint32_t i = 0; ok && i < job->plan->buffer_count; i++)
        if (job->data[i])
            ok = vb_staging_upload(&kernel->context->staging, &workload->buffers[i], job->data[i],
                                   job->plan->buffers[i].size, error);
    return ok && vb_workload_finish_upload(workload, &kernel->scratch, error);
}

static bool run_on_initial_inputs(struct vb_kernel *kernel, struct vb_error *error) {
    struct vb_launch_times unused;
    if (!vb_kernel_load(kernel, false, error))
        return false;
    return vb_kernel_launch(kernel, &unused, error);
}

// Checks that the guard zone of a downloaded buffer still holds poison.
static bool check_guard(const struct vb_job *job, const struct vb_workload *workload, uint32_t index,
                        struct vb_error *error) {
    const struct vb_buffer_plan *plan = &job->plan->buffers[index];
    const uint8_t *bytes = job->data[index];
    for (uint64_t at = plan->size; at < workload->buffers[index].size / 4 * 4; at++) {
        if (bytes[at] == (uint8_t)VB_POISON)
            continue;
        if (plan->name)
            return vb_wrong(error, "the shader wrote past the end of buffer %s", plan->name);
        return vb_wrong(error, "the memory after the end of buffer %u was changed", index);
    }
    return true;
}

bool vb_kernel_verify(struct vb_kernel *kernel, struct vb_error *error) {
    const struct vb_workload *workload = &kernel->workload;
    struct vb_staging *staging = &kernel->context->staging;
    struct vb_job *job = &kernel->job;
    if (!job->bench_case->bench->verify)
        return true;
    if (job->plan->verifies_one_iteration && job->runs != 1 && !run_on_initial_inputs(kernel, error))
        return false;
    bool ok = vb_workload_prepare_download(workload, &kernel->scratch, error);
    ok = ok && place_copies(kernel, VB_OUTPUT, error);
    for (uint32_t i = 0; ok && i < job->plan->buffer_count; i++) {
        const struct vb_buffer *buffer = &workload->buffers[i];
        if (!job->data[i])
            continue;
        // Poison the staging buffer, which may still hold the right output from the previous check.
        ok = vb_staging_fill(staging, (uint8_t)VB_POISON, buffer->size, error);
        ok = ok && vb_staging_download(staging, buffer, job->data[i], buffer->size, error);
        vb_workload_hide_addresses(workload, i, job->data[i]);
    }
    if (ok)
        vb_output_log_add_outputs(&kernel->output_log, job);
    ok = ok && job->bench_case->bench->verify(job, error);
    for (uint32_t i = 0; ok && i < job->plan->buffer_count; i++)
        if (job->data[i])
            ok = check_guard(job, workload, i, error);
    return ok;
}

// The reset is a submit of its own, so that it is outside the host's times as well as the device's.
static bool reset(struct vb_kernel *kernel, struct vb_error *error) {
    if (kernel->workload.plan.reset.count || vb_plan_restores(&kernel->workload.plan))
        kernel->job.runs = 0;
    if (!kernel->reset)
        return true;
    return vb_gpu_run(&kernel->context->gpu, kernel->reset, NULL, error);
}

bool vb_kernel_launch(struct vb_kernel *kernel, struct vb_launch_times *launch, struct vb_error *error) {
    struct vb_gpu *gpu = kernel->queue;
    if (!reset(kernel, error))
        return false;
    kernel->job.runs++;
    kernel->job.batch = 1;
    if (kernel->workload.plan.on_host) {
        *launch = (struct vb_launch_times){0};
        return vb_host_copy_run(&kernel->workload, 1, &(double){0}, error);
    }
    // On the main queue, the loading has already allocated a command buffer, so that is not timed.
    VkCommandBuffer *commands = gpu->owner ? &kernel->launched : &kernel->scratch;
    double start = vb_now();
    if (!vb_commands_begin(gpu, commands, error))
        return false;
    vb_workload_record_iterations(&kernel->workload, *commands, 1);
    if (!vb_commands_end(gpu, *commands, error))
        return false;
    double record_ns = vb_now() - start;
    gpu->iteration_timeout = kernel->workload.plan.iteration_timeout;
    bool ok = vb_gpu_run(gpu, *commands, launch, error);
    gpu->iteration_timeout = 0;
    launch->record = record_ns;
    kernel->context->busy_ns += kernel->iteration_ns;
    return ok;
}

bool vb_kernel_set_batch(struct vb_kernel *kernel, uint32_t batch, struct vb_error *error) {
    struct vb_gpu *gpu = kernel->queue;
    kernel->batch = batch;
    if (kernel->workload.plan.on_host)
        return true;
    if (!vb_commands_begin(gpu, &kernel->timed, error))
        return false;
    vb_commands_timestamp_start(gpu, kernel->timed);
    vb_workload_record_iterations(&kernel->workload, kernel->timed, isolated(kernel) ? 1 : batch);
    vb_commands_timestamp_end(gpu, kernel->timed);
    return vb_commands_end(gpu, kernel->timed, error);
}

// Runs and times the `iterations` that vb_kernel_set_batch prepared for one submit.
static bool run_timed(struct vb_kernel *kernel, uint32_t iterations, struct vb_elapsed *elapsed,
                      struct vb_error *error) {
    *elapsed = (struct vb_elapsed){0};
    if (kernel->workload.plan.on_host)
        return vb_host_copy_run(&kernel->workload, iterations, &elapsed->host, error);
    kernel->queue->iteration_timeout = kernel->workload.plan.iteration_timeout;
    bool ok = vb_timer_run(kernel->timer, kernel->timed, elapsed, error);
    kernel->queue->iteration_timeout = 0;
    return ok;
}

bool vb_kernel_sample(struct vb_kernel *kernel, struct vb_elapsed *iteration, struct vb_error *error) {
    uint32_t submits = isolated(kernel) ? kernel->batch : 1;
    bool valid = true;
    *iteration = (struct vb_elapsed){0};
    for (uint32_t i = 0; i < submits; i++) {
        struct vb_elapsed elapsed;
        if (!reset(kernel, error))
            return false;
        if (!run_timed(kernel, kernel->batch / submits, &elapsed, error))
            return false;
        kernel->job.batch = kernel->batch / submits;
        kernel->job.runs += kernel->job.batch;
        valid &= elapsed.device > 0;
        iteration->host += elapsed.host / kernel->batch;
        iteration->device += elapsed.device / kernel->batch;
    }
    if (!valid)
        iteration->device = 0;
    kernel->iteration_ns = vb_elapsed_best(*iteration);
    if (!kernel->workload.plan.on_host)
        kernel->context->busy_ns += kernel->iteration_ns * kernel->batch;
    return true;
}

bool vb_kernel_outputs(struct vb_context *context, const struct vb_case *bench_case,
                       void *const outputs[VB_MAX_BUFFERS], struct vb_error *error) {
    struct vb_kernel kernel;
    const struct vb_workload *workload = &kernel.workload;
    bool ok = vb_kernel_create(&kernel, context, bench_case, VB_NO_SALT, error);
    ok = ok && run_on_initial_inputs(&kernel, error);
    ok = ok && vb_workload_prepare_download(workload, &kernel.scratch, error);
    for (uint32_t i = 0; ok && i < workload->plan.buffer_count; i++) {
        if (!outputs[i])
            continue;
        ok = vb_staging_download(&context->staging, &workload->buffers[i], outputs[i],
                                 workload->plan.buffers[i].size, error);
        vb_workload_hide_addresses(workload, i, outputs[i]);
    }
    vb_kernel_destroy(&kernel);
    return ok;
}
