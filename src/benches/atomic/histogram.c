#include "shaders/atomic/histogram.h"
#include "benches/kernel.h"

enum { METHOD, INPUT, BINS, N, WORKGROUP, ITEMS };
enum { KEYS, COUNTS };

static void plan_histogram(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, 256), items = vb_plan_tune(plan, ITEMS, 16);
    uint32_t bins = (uint32_t)bench_case->value[BINS];
    bool privatised = bench_case->value[METHOD];
    vb_plan_buffer(plan, VB_INPUT, bench_case->value[N], 4);
    vb_plan_buffer(plan, VB_OUTPUT, bins, 4);
    vb_plan_fill(plan, &plan->reset, COUNTS, 0);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "atomic/histogram"),
        .constants = {workgroup, items, privatised, privatised ? bins : 1},
        .shared_bytes = privatised ? bins * 4 : 4,
    };
    struct vb_histogram_push push = {.n = (uint32_t)bench_case->value[N]};
    vb_plan_kernel(plan, program, vb_div_up(push.n, 4 * workgroup * items), &push, sizeof push);
    plan->reference_size = bins * sizeof(uint32_t);
}

static void fill(struct vb_job *job) {
    uint32_t *keys = job->data[KEYS], *counts = job->reference;
    uint64_t random = job->seed, bins = job->bench_case->value[BINS];
    int squarings = job->bench_case->value[INPUT] ? 3 : 0;
    for (uint64_t i = 0; i < job->bench_case->value[N]; i++) {
        uint64_t fraction = vb_random(&random) >> 32;
        for (int s = 0; s < squarings; s++)
            fraction = fraction * fraction >> 32;
        keys[i] = (uint32_t)(fraction * bins >> 32);
        counts[keys[i]]++;
    }
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[COUNTS], *counts = job->reference;
    for (uint64_t bin = 0; bin < job->bench_case->value[BINS]; bin++) {
        uint32_t expected = (uint32_t)(counts[bin] * job->runs);
        if (found[bin] != expected)
            return vb_wrong(error, "bin %" PRIu64 " holds %u, not %u", bin, found[bin], expected);
    }
    return true;
}

const struct vb_bench vb_atomic_histogram = {
    .name = "atomic/histogram",
    .revision = 1,
    .summary = "A histogram of 32-bit keys: atomics on the result, against a private copy in shared memory.",
    .check = "Every bin must equal the host's count.",
    .axes = {{"method", "where the atomics go", VB_CHOICES("global", "private")},
             {"input",
              "skewed is a uniform fraction to the 8th power: half the keys are in the first of 256 bins",
              VB_CHOICES("uniform", "skewed")},
             {"bins", "counters", .min = 1, .max = 256 * VB_MIB, .initial = 256},
             {"n", "keys", .min = 1, .max = VB_GIB, .initial = VB_MIB, .safe = 64 * VB_KIB},
             VB_WORKGROUP_AXIS,
             {"items", "16-byte loads an invocation", .min = 1, .max = 256, .tunable = true}},
    .defaults = VB_CHOICES("method=global,private,input=uniform,skewed,n=1Mi,16Mi"),
    .work_unit = "OP",
    .work_formula = "n",
    .work = vb_case_size,
    .plan = plan_histogram,
    .fill = fill,
    .verify = verify,
};
