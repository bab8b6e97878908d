// Measures what the host does for `--all` on a large GPU: making inputs, copying them, and checking outputs.
//   tests/on-driver gpu-nvidia build/tests/end_to_end/gpu_path/test_end_to_end_gpu_path_host_work
//   [PATTERN...]
// The time that the driver takes to submit and to execute is left out, so the stand-in's speed does not
// matter.
#include "base/system.h"
#include "benches/cases.h"
#include "gpu/commands.h"
#include "harness/host.h"
#include "harness/kernel.h"
#include "runner/selection/select.h"

#include <string.h>

static struct vb_context context;
static struct vb_error error;

static PFN_vkQueueSubmit real_submit;
static PFN_vkWaitForFences real_wait;
static double driver_ns;

static VKAPI_ATTR VkResult VKAPI_CALL timed_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                                                   VkFence fence) {
    double start = vb_now();
    VkResult result = real_submit(queue, count, submits, fence);
    driver_ns += vb_now() - start;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL timed_wait(VkDevice device, uint32_t count, const VkFence *fences,
                                                 VkBool32 all, uint64_t timeout) {
    double start = vb_now();
    VkResult result = real_wait(device, count, fences, all, timeout);
    driver_ns += vb_now() - start;
    return result;
}

// A clock that stands still while the driver works.
static double host_now(void) {
    return vb_now() - driver_ns;
}

// The stand-in would take hours over the large matrix products. Their checks pass on an output of zeros if
// the reference is zeros too, and take as long as ever.
static bool is_too_slow(const struct vb_case *bench_case) {
    return vb_id_matches(vb_case_id(bench_case).text, "matmul/*") ||
           vb_id_matches(vb_case_id(bench_case).text, "alu/coopmat/*");
}

static bool give_zeros(struct vb_kernel *kernel) {
    const struct vb_plan *plan = &kernel->workload.plan;
    memset(kernel->job.reference, 0, plan->reference_size);
    if (!vb_commands_begin(&context.gpu, &kernel->scratch, &error))
        return false;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].role == VB_OUTPUT)
            vkCmdFillBuffer(kernel->scratch, kernel->workload.buffers[i].handle, 0, plan->buffers[i].size, 0);
    return vb_commands_end(&context.gpu, kernel->scratch, &error) &&
           vb_gpu_run(&context.gpu, kernel->scratch, NULL, &error);
}

static bool take_pass(struct vb_kernel *kernel, bool exact, uint32_t checks, double *ns) {
    struct vb_launch_times unused;
    double start = host_now();
    if (!vb_kernel_load(kernel, exact, &error))
        return false;
    *ns += host_now() - start;
    if (!(is_too_slow(kernel->job.bench_case) ? give_zeros(kernel)
                                              : vb_kernel_launch(kernel, &unused, &error)))
        return false;
    start = host_now();
    for (uint32_t i = 0; i < checks; i++)
        if (!vb_kernel_verify(kernel, &error))
            return false;
    *ns += host_now() - start;
    return true;
}

// A run checks the exact inputs once, and the random ones before and after it times them.
static bool measure_kernel(const struct vb_case *bench_case, double *ns) {
    struct vb_kernel kernel = {.context = &context, .workload.gpu = &context.gpu};
    struct vb_caps caps = caps_large_gpu();
    bool ok;
    if (is_too_slow(bench_case))
        ok = vb_plan_build(&kernel.workload.plan, bench_case, &caps, &error) &&
             vb_job_create(&kernel.job, &kernel.workload.plan, 1, &error) &&
             vb_workload_allocate(&kernel.workload, &error);
    else
        ok = vb_kernel_create(&kernel, &context, bench_case, VB_NO_SALT, &error);
    ok = ok && (!kernel.workload.plan.exact_pass || take_pass(&kernel, true, 1, ns)) &&
         take_pass(&kernel, false, 2, ns);
    vb_kernel_destroy(&kernel);
    return ok;
}

static const struct vb_bench *timed_bench;
static double timed_ns;

static void timed_fill(struct vb_job *job) {
    double start = vb_now();
    timed_bench->fill(job);
    timed_ns += vb_now() - start;
}

static bool timed_verify(struct vb_job *job, struct vb_error *cause) {
    double start = vb_now();
    bool right = timed_bench->verify(job, cause);
    timed_ns += vb_now() - start;
    return right;
}

// An offloaded job's copies are what it measures, so only its fills and checks count. One round stands for
// all.
static bool measure_offload(const struct vb_case *bench_case, double *ns) {
    struct vb_bench bench = *bench_case->bench;
    struct vb_case timed = *bench_case;
    timed_bench = bench_case->bench;
    bench.fill = timed_fill;
    bench.verify = timed_verify;
    timed.bench = &bench;
    // The host's work is the same for any length of kernel, and the stand-in would take minutes over a long
    // one.
    int fmas = vb_bench_axis(&bench, "fmas");
    if (fmas >= 0)
        timed.value[fmas] = 1;
    struct vb_host_job instance;
    struct vb_record record = {0};
    double unused;
    timed_ns = 0;
    bool ok = vb_host_prepare(&instance, &context, &timed, &record, &unused, &error);
    double set_up_ns = timed_ns;
    ok = ok && vb_host_round(&instance, true, &record, &error);
    *ns += set_up_ns + (timed_ns - set_up_ns) * (double)context.settings.sampling.rounds;
    vb_host_destroy(&instance);
    vb_record_free(&record);
    return ok;
}

static bool measure(const struct vb_case *bench_case, double *ns) {
    bool ok = true;
    if (vb_id_matches(vb_case_id(bench_case).text, "offload/*"))
        ok = measure_offload(bench_case, ns);
    else if (!bench_case->bench->host)
        ok = measure_kernel(bench_case, ns);
    return ok || error.code == VB_ERR_SKIP;
}

int main(int argc, const char **argv) {
    struct vb_settings settings = {
        .queue_family = VB_ANY_QUEUE_FAMILY, .seed = 1, .sampling = VB_SAMPLING_FULL};
    struct vb_cases cases;
    bool ok = vb_select(&(struct vb_selection){.filters = {argv + 1, (size_t)argc - 1}}, &cases, &error) &&
              vb_context_open(&context, &settings, &error);
    context.gpu.poll = false;
    real_submit = vkQueueSubmit;
    real_wait = vkWaitForFences;
    vkQueueSubmit = timed_submit;
    vkWaitForFences = timed_wait;
    double total = 0, of_kernel = 0;
    for (size_t i = 0; ok && i < cases.count; i++) {
        ok = measure(&cases.list[i], &of_kernel);
        if (of_kernel > 0 && (i + 1 == cases.count || cases.list[i + 1].bench != cases.list[i].bench)) {
            printf("%-20s %6.2f s\n", cases.list[i].bench->name, of_kernel / VB_SECOND);
            total += of_kernel;
            of_kernel = 0;
        }
    }
    if (ok)
        printf("%-20s %6.2f s\n", "all", total / VB_SECOND);
    else
        printf("%s\n", error.message);
    vb_context_close(&context);
    vb_cases_free(&cases);
    return !ok;
}
