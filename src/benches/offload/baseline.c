// Times a job's plain C loop: in batches where it is short, in few rounds where it is long, and not at all
// where it would take too long.
#include "benches/offload/offload.h"

#include "base/stats.h"
#include "base/system.h"

#include <math.h>
#include <string.h>

// The longest loop that is run at all.
#define LIMIT (4 * VB_SECOND)

// What a case may spend on its loop over all rounds. It still gets two samples, so that it has a spread.
#define ALLOWANCE (1 * VB_SECOND)

// A batch this long hides the cost of reading the clock.
#define BATCH (100 * VB_US)

void vb_baseline_run(const struct vb_baseline *baseline, size_t steps) {
    void *const *data = baseline->job->data;
    size_t n = baseline->n;
    if (!baseline->blas) {
        // The pointer is volatile, so that not even link-time optimisation can merge repeated calls.
        vb_loop *volatile loop = baseline->loop;
        loop(data[VB_ARRAY_A], data[VB_ARRAY_B], data[VB_ARRAY_C], n, steps);
        return;
    }
    // A library is slow on a few rows, so a part of the work is a smaller square with that share of the work.
    size_t side = steps == n ? n : (size_t)ceil((double)n * cbrt((double)steps / (double)n));
    vb_blas_multiply(baseline->blas, data[VB_ARRAY_A], data[VB_ARRAY_B], data[VB_ARRAY_C], VB_MIN(side, n),
                     n);
}

static double time_loop(const struct vb_baseline *baseline, size_t steps, uint32_t batch) {
    double start = vb_now();
    for (uint32_t i = 0; i < batch; i++)
        vb_baseline_run(baseline, steps);
    return (vb_now() - start) / batch;
}

void vb_baseline_predict(struct vb_baseline *baseline) {
    double previous_ns = INFINITY;
    for (size_t steps = 1;; steps = VB_MIN(2 * steps, baseline->n)) {
        // Take the faster of two runs, so that one interruption does not decide anything.
        double first = time_loop(baseline, steps, 1);
        double ns = fmin(first, time_loop(baseline, steps, 1));
        baseline->predicted_ns = fmax(ns, 1) * (double)baseline->n / (double)steps;
        // A long prediction may rule the loop out. So it must rest on a time that grows with the work, and
        // not on a stall or on a library's wait for its threads.
        bool scales = ns >= 20 * VB_MS && ns >= 1.5 * previous_ns;
        if (steps == baseline->n || (baseline->predicted_ns > VB_SECOND ? scales : ns >= 5 * VB_MS))
            return;
        previous_ns = ns;
    }
}

double vb_baseline_sample(const struct vb_baseline *baseline, const struct vb_sampling *sampling) {
    memset(baseline->job->data[VB_ARRAY_C], (uint8_t)VB_POISON, vb_arrays_size(baseline->job->plan));
    uint32_t batch = (uint32_t)ceil(BATCH / baseline->predicted_ns), taken = 0;
    double samples[VB_MAX_SAMPLES], start = vb_now();
    do
        samples[taken++] = time_loop(baseline, baseline->n, batch);
    while (vb_offload_goes_on(sampling, taken, vb_now() - start));
    uint32_t warm_ups = VB_MIN((uint32_t)sampling->warm_ups, taken - 1);
    return vb_median(samples + warm_ups, taken - warm_ups);
}

bool vb_baseline_round(struct vb_baseline *baseline, const struct vb_sampling *sampling,
                       struct vb_readings *readings, struct vb_error *error) {
    if (baseline->predicted_ns > LIMIT) {
        char reason[120];
        VB_FORMAT(reason, "beyond the time budget of %s a loop: predicted %s", vb_show_time(LIMIT).text,
                  vb_show_time(baseline->predicted_ns).text);
        vb_read_missing(readings, "c_loop", reason);
        return true;
    }
    uint32_t stride = (uint32_t)fmin(ceil(baseline->predicted_ns * (double)sampling->rounds / ALLOWANCE),
                                     fmax(ceil((double)sampling->rounds / 2), 1));
    uint32_t this_round = baseline->rounds_done++;
    if (this_round % stride)
        return true;
    struct vb_job *job = baseline->job;
    struct vb_reading *reading = vb_read_time(readings, "c_loop", vb_baseline_sample(baseline, sampling));
    if (stride > 1)
        VB_FORMAT(reading->text, "it is slow, so it was timed in one round of every %u", stride);
    if (job->bench_case->bench->verify(job, error))
        return true;
    return vb_fail(error, error->code, "%s, from the plain C loop", error->message);
}
