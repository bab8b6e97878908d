#include "benches/offload/blas.h"

#include "base/match.h"
#include "base/privacy.h"
#include "base/system.h"
#include "benches/offload/blas_library.h"
#include "benches/offload/offload.h"

#include <math.h>
#include <stdlib.h>

// The longest product that is run at all.
#define LIMIT (2 * VB_SECOND)

// What a case may spend on its processes over all rounds. It still gets three samples, which is the fewest
// from which a finding can call two times the same.
#define ALLOWANCE (250 * VB_MS)

// A library starts its threads and maps its work space in its first calls, and is kept busy for this long.
#define WARM_UP (10 * VB_MS)

// The first process of a case also checks the library on inputs whose product is exact.
enum { TASK_TIME, TASK_CHECK_AND_TIME };

static const char *chosen_library(void) {
    const char *chosen = getenv(VB_BLAS_VARIABLE);
    return chosen ? chosen : "";
}

static void fill(struct vb_job *job, bool exact) {
    job->exact = exact;
    memset(job->reference, 0, job->plan->reference_size);
    job->bench_case->bench->fill(job);
}

static bool verify(const struct vb_baseline *baseline, struct vb_error *error) {
    struct vb_job *job = baseline->job;
    if (job->bench_case->bench->verify(job, error))
        return true;
    return vb_fail(error, error->code, "%s, from %s", error->message, baseline->blas->name);
}

static void warm_up(const struct vb_baseline *baseline, size_t steps) {
    double end = vb_now() + WARM_UP;
    do
        vb_baseline_run(baseline, steps);
    while (vb_now() < end);
}

static bool measure(const struct vb_blas_library *library, struct vb_job *job,
                    const struct vb_sampling *sampling, bool check_exactly, struct vb_readings *readings,
                    struct vb_error *error) {
    struct vb_baseline baseline = {.blas = library, .job = job, .n = job->bench_case->value[VB_OFFLOAD_N]};
    fill(job, check_exactly);
    vb_baseline_predict(&baseline);
    if (baseline.predicted_ns > LIMIT)
        return vb_fail_skip(error, vb_phrase("beyond the time budget of %s", vb_show_time(LIMIT).text).text,
                            "predicted %s with %s", vb_show_time(baseline.predicted_ns).text, library->name);
    if (check_exactly) {
        vb_baseline_sample(&baseline, &VB_SAMPLING_ONCE);
        if (!verify(&baseline, error))
            return false;
        fill(job, false);
    }
    // The threads may have gone to sleep during the filling. A part of a long product is enough to wake them.
    double share = fmin(WARM_UP / baseline.predicted_ns, 1);
    warm_up(&baseline, (size_t)ceil(share * (double)baseline.n));
    double ns = vb_baseline_sample(&baseline, sampling);
    if (!verify(&baseline, error))
        return false;
    vb_read_time(readings, "blas", ns);
    vb_read_text(readings, "blas_library", library->name);
    if (library->threads)
        vb_read_fact(readings, "blas_threads", library->threads);
    return true;
}

// No device is involved, so the plan serves only to size the arrays and the check.
static bool create_job(struct vb_job *job, struct vb_plan *plan, const struct vb_case *bench_case,
                       uint32_t seed, struct vb_error *error) {
    static const struct vb_caps any_size = {
        .max_invocations = 128,
        .max_shared_bytes = 16 * VB_KIB,
        .max_groups = {65535, 65535, 65535},
        .max_storage_range = UINT32_MAX,
        .max_allocation = UINT64_MAX,
        .memory = UINT64_MAX,
    };
    if (!vb_plan_build(plan, bench_case, &any_size, error))
        return false;
    return vb_host_arrays_create(job, plan, seed, error);
}

bool vb_blas_sample(const struct vb_case *bench_case, const struct vb_settings *settings,
                    const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                    struct vb_error *error) {
    struct vb_blas_library library;
    if (!vb_blas_open(&library, chosen_library(), error))
        return vb_fail(error, VB_ERR_SKIP, "%s", error->message);
    struct vb_plan plan;
    struct vb_job job = {0};
    bool ok = create_job(&job, &plan, bench_case, settings->seed + subprocess->salt, error);
    ok = ok && measure(&library, &job, &settings->sampling, subprocess->task == TASK_CHECK_AND_TIME, readings,
                       error);
    vb_host_arrays_destroy(&job);
    return ok;
}

// Runs the process of one sample. `ns` receives how long it lasted.
static bool run_process(struct vb_host_job *job, uint32_t round, double *ns, struct vb_readings *readings,
                        struct vb_error *error) {
    if (vb_equal_nocase(chosen_library(), "none"))
        return vb_fail(error, VB_ERR_SKIP, VB_BLAS_VARIABLE " is none");
    if (!job->context->run_fresh)
        return vb_fail(error, VB_ERR_SKIP, "a BLAS needs a fresh process, and this run is in-process");
    if (job->context->library_hung)
        return vb_fail(error, VB_ERR_SKIP,
                       "the BLAS hung on another case, and was killed. If it is only slow, raise --timeout");
    // The process may take half of the supervisor's deadline, so the plain loop must not have used any of it.
    vb_gpu_notify(&job->context->gpu, VB_WORK_ENDS);
    struct vb_subprocess_request request = {.task = round ? TASK_TIME : TASK_CHECK_AND_TIME, .salt = round};
    double start = vb_now();
    bool ok = vb_host_fresh(job, &request, readings, error);
    *ns = vb_now() - start;
    job->context->library_hung = !ok && *ns >= job->context->settings.deadline / 2;
    return ok;
}

void vb_blas_round(struct vb_blas_rounds *rounds, struct vb_host_job *job, struct vb_readings *readings) {
    uint32_t round = rounds->done++;
    if (rounds->given_up || (round && round % rounds->stride))
        return;
    struct vb_error error;
    double ns;
    if (!run_process(job, round, &ns, readings, &error)) {
        // The loader's message may hold a path, and a result holds no home folder.
        struct vb_text reason = {0};
        vb_text_add_public(&reason, error.message);
        vb_read_missing(readings, "blas", vb_text_string(&reason));
        vb_text_free(&reason);
        rounds->given_up = true;
        return;
    }
    double count = (double)job->context->settings.sampling.rounds;
    if (!round)
        rounds->stride = (uint32_t)fmax(fmin(ceil(ns * count / ALLOWANCE), floor((count - 1) / 2)), 1);
    for (uint32_t i = 0; rounds->stride > 1 && i < readings->count; i++)
        if (!strcmp(readings->list[i].name, "blas"))
            VB_FORMAT(readings->list[i].text, "it was timed in one round of every %u", rounds->stride);
}
