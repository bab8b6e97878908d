#include "shaders/memory/shared.h"
#include "benches/kernel.h"

enum { STRIDE, N, WORKGROUP };
enum { TABLE, SUMS };

static double work(const struct vb_case *bench_case) {
    return 4.0 * VB_BANK_TURNS * VB_BANK_ROWS * vb_case_size(bench_case);
}

static void plan_shared(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, 256);
    vb_plan_buffer(plan, VB_INPUT, VB_BANK_WORDS, 4);
    vb_plan_buffer(plan, VB_OUTPUT, bench_case->value[N], 4);
    struct vb_program program = {.shader = vb_plan_shader(plan, "memory/shared"),
                                 .constants = {workgroup},
                                 .shared_bytes = 4 * VB_BANK_WORDS};
    struct vb_bank_push push = {.n = (uint32_t)bench_case->value[N],
                                .stride = (uint32_t)bench_case->value[STRIDE]};
    vb_plan_kernel(plan, program, vb_div_up(push.n, workgroup), &push, sizeof push);
    plan->reference_size = VB_BANK_SPAN * sizeof(uint32_t);
}

// The reference is the sum for each word that an invocation can begin at.
static void fill(struct vb_job *job) {
    uint32_t *table = job->data[TABLE], *sums = job->reference;
    uint64_t random = job->seed;
    vb_numbers_fill(VB_U32, table, VB_BANK_WORDS, false, &random);
    for (size_t first = 0; first < VB_BANK_SPAN; first++)
        for (size_t turn = 0; turn < VB_BANK_TURNS; turn++)
            for (size_t row = 0; row < VB_BANK_ROWS; row++)
                sums[first] += table[(first + turn) % VB_BANK_SPAN + row * VB_BANK_PITCH];
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[SUMS], *sums = job->reference;
    for (uint64_t i = 0; i < job->bench_case->value[N]; i++) {
        uint32_t expected = sums[i * job->bench_case->value[STRIDE] % VB_BANK_SPAN];
        if (found[i] != expected)
            return vb_wrong(error, "invocation %" PRIu64 " summed to %u, not %u", i, found[i], expected);
    }
    return true;
}

const struct vb_bench vb_memory_shared = {
    .name = "memory/shared",
    .revision = 1,
    .summary = "4-byte loads from shared memory, with and without bank conflicts. A compiler may issue two "
               "loads as one instruction, as AMD's does.",
    .check = "The sum of each invocation's loads must equal the host's.",
    .axes =
        {{"stride",
          "words between neighbouring lanes: on 32 banks, 32 puts all on one, and 1 or 33 each on its own",
          .min = 1, .max = 64, .initial = 1},
         {"n", "invocations, of 2048 loads each", .min = 1, .max = VB_GIB, .initial = 1024, .safe = 1024},
         VB_WORKGROUP_AXIS},
    .defaults = VB_CHOICES("stride=1,32,n=1Ki", "stride=1,2,32,33,n=512Ki"),
    .work_unit = "B",
    .work_formula = "n * 2048 * 4",
    .work = work,
    .plan = plan_shared,
    .fill = fill,
    .verify = verify,
    .never_tuned = "a small workgroup would avoid the bank conflicts",
};
