#include "harness/call.h"

#include "base/system.h"
#include "plan/case.h"

#include <stdlib.h>
#include <string.h>

bool vb_call_prepare(struct vb_call *call, const struct vb_case *bench_case, uint32_t seed,
                     struct vb_error *error) {
    static const struct vb_caps minimum_limits = {
        .max_invocations = 128,
        .max_shared_bytes = 16 * VB_KIB,
        .max_groups = {65535, 65535, 65535},
        .max_storage_range = 128 * VB_MIB,
        .max_allocation = VB_GIB,
        .memory = VB_GIB,
    };
    const struct vb_plan *plan = &call->workload.plan;
    if (!vb_plan_build(&call->workload.plan, bench_case, &minimum_limits, error))
        return false;
    if (!vb_job_create(&call->job, plan, seed, error))
        return false;
    for (uint32_t i = 0; i < plan->buffer_count; i++) {
        call->job.data[i] = malloc(plan->buffers[i].size);
        if (!call->job.data[i])
            return vb_fail_memory(error);
        memset(call->job.data[i], (uint8_t)VB_POISON, plan->buffers[i].size);
    }
    if (bench_case->bench->fill)
        bench_case->bench->fill(&call->job);
    return true;
}

void vb_call_destroy(struct vb_call *call) {
    vb_commands_free(call->workload.gpu, &call->commands);
    vb_staging_destroy(&call->staging);
    vb_workload_destroy(&call->workload);
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++)
        free(call->job.data[i]);
    vb_job_free(&call->job);
}

bool vb_call_allocate(struct vb_call *call, struct vb_gpu *gpu, struct vb_error *error) {
    const struct vb_plan *plan = &call->workload.plan;
    uint64_t largest = 0;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        largest = VB_MAX(largest, plan->buffers[i].size);
    call->workload.gpu = call->staging.gpu = gpu;
    if (!vb_workload_allocate(&call->workload, error))
        return false;
    return !largest || vb_staging_create(&call->staging, gpu, largest, error);
}

bool vb_call_upload(struct vb_call *call, struct vb_error *error) {
    const struct vb_plan *plan = &call->workload.plan;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if ((plan->buffers[i].role & VB_INPUT) &&
            !vb_staging_upload(&call->staging, &call->workload.buffers[i], call->job.data[i],
                               plan->buffers[i].size, error))
            return false;
    return true;
}

bool vb_call_download(struct vb_call *call, struct vb_error *error) {
    const struct vb_plan *plan = &call->workload.plan;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if ((plan->buffers[i].role & VB_OUTPUT) &&
            !vb_staging_download(&call->staging, &call->workload.buffers[i], call->job.data[i],
                                 plan->buffers[i].size, error))
            return false;
    return true;
}

bool vb_call_record(struct vb_call *call, struct vb_error *error) {
    if (!vb_commands_begin(call->workload.gpu, &call->commands, error))
        return false;
    vb_workload_record_iterations(&call->workload, call->commands, 1);
    return vb_commands_end(call->workload.gpu, call->commands, error);
}

bool vb_call_time(struct vb_call *call, double *ns, struct vb_error *error) {
    double start = vb_now();
    bool ok = vb_call_record(call, error);
    ok = ok && vb_gpu_run(call->workload.gpu, call->commands, NULL, error);
    *ns += vb_now() - start;
    return ok && vb_call_check(call, error);
}

bool vb_call_poison(struct vb_call *call, struct vb_error *error) {
    return vb_workload_poison(&call->workload, &call->staging.commands, false, error);
}

bool vb_call_check(struct vb_call *call, struct vb_error *error) {
    if (!vb_call_download(call, error))
        return false;
    return call->job.bench_case->bench->verify(&call->job, error);
}
