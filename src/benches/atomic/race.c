#include "shaders/atomic/race.h"
#include "benches/kernel.h"

enum { OP, N, WORKGROUP };
enum { COUNTS };
enum { COUNTER, ATTEMPTS, WORDS };

static void plan_race(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, 256);
    vb_plan_buffer(plan, VB_OUTPUT, WORDS, 4);
    vb_plan_fill(plan, &plan->reset, COUNTS, 0);
    struct vb_program program = {.shader = vb_plan_shader(plan, "atomic/race"),
                                 .constants = {workgroup, (uint32_t)bench_case->value[OP]}};
    struct vb_race_push push = {.n = (uint32_t)bench_case->value[N]};
    vb_plan_kernel(plan, program, vb_div_up(push.n, workgroup), &push, sizeof push);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *words = job->data[COUNTS], count = words[COUNTER];
    uint64_t total = job->bench_case->value[N] * job->runs;
    if (words[ATTEMPTS] != (uint32_t)total)
        return vb_wrong(error, "the kernel reports %u increments, not %u", words[ATTEMPTS], (uint32_t)total);
    if (job->bench_case->value[OP])
        return count == (uint32_t)total ||
               vb_wrong(error, "the atomic count is %u, not %u", count, (uint32_t)total);
    // Whichever write comes last, it holds more than the counter did when its iteration began.
    if (count < job->runs || count > total)
        return vb_wrong(error, "the count is %u, not between %" PRIu64 " and %" PRIu64, count, job->runs,
                        total);
    vb_read_metric(&job->readings, "lost", "%", 100 * (double)(total - count) / (double)total);
    // A share near 100 % has few digits left in a file, and this keeps them.
    vb_read_metric(&job->readings, "kept", "increments", count / (double)job->runs);
    return true;
}

const struct vb_bench vb_atomic_race = {
    .name = "atomic/race",
    .revision = 1,
    .summary =
        "Every invocation adds 1 to the same word: with a plain read and write, or with an atomic. The "
        "address is a constant, as it usually is, so a compiler may merge a subgroup's atomics into one.",
    .check = "Each iteration must raise the count by 1 to n, and by exactly n with the atomic. The last "
             "invocation must have run.",
    .axes = {{"op", "plain is a data race, which loses increments", VB_CHOICES("plain", "atomic"),
              .contrast = true},
             {"n", "increments", .min = 1, .max = VB_GIB, .initial = 64 * VB_KIB, .safe = 64 * VB_KIB},
             VB_WORKGROUP_AXIS},
    .defaults = VB_CHOICES("op=plain,atomic,n=64Ki,16Mi"),
    .work_unit = "OP",
    .work_formula = "n",
    .work = vb_case_size,
    .plan = plan_race,
    .verify = verify,
    .traits.metric_orders = VB_METRIC_ORDERS({"atomic/race", "lost kept"}),
    .never_tuned = "its workgroup size sets the contention",
};
