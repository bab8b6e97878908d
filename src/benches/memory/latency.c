#include "shaders/memory/latency.h"
#include "benches/kernel.h"

enum { BYTES, STEPS };
enum { LINKS, CURSOR, RESULT };
enum { LINE_BYTES = 4 * VB_CHASE_LINE };

static uint64_t count_lines(const struct vb_case *bench_case) {
    return bench_case->value[BYTES] / LINE_BYTES;
}

// The cursor is an input, so that no poison and no reset moves it: a chase that began again each time would
// only ever visit a few lines, and find them in a cache.
static void plan_latency(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint64_t lines = count_lines(bench_case);
    vb_plan_buffer(plan, VB_INPUT, lines, LINE_BYTES);
    vb_plan_buffer(plan, VB_INPUT, 1, 4);
    vb_plan_buffer(plan, VB_OUTPUT, VB_CHASE_END + 1, 4);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "memory/latency"),
        .constants = {VB_CHASE_WORKGROUP},
        .loop_iterations = bench_case->value[STEPS] / VB_CHASE_UNROLL + VB_CHASE_UNROLL + 2,
    };
    struct vb_chase_push push = {.lines = (uint32_t)lines};
    struct vb_dispatch dispatch = {vb_plan_program(plan, program), vb_div_up(lines, VB_CHASE_WORKGROUP),
                                   VB_BIND(LINKS, CURSOR, RESULT), VB_PUSH(push)};
    vb_plan_dispatch(plan, &plan->reset, dispatch);
    push.steps = (uint32_t)bench_case->value[STEPS];
    dispatch.groups = 1;
    vb_plan_dispatch(plan, &plan->iteration, dispatch);
    plan->reference_size = lines * sizeof(uint32_t);
}

// The reference is the links in the order of their one cycle.
static void fill(struct vb_job *job) {
    uint32_t *links = job->data[LINKS], *cycle = job->reference;
    uint64_t random = job->seed, lines = count_lines(job->bench_case);
    vb_numbers_fill(VB_U32, links, lines * VB_CHASE_LINE, false, &random);
    for (uint32_t i = 0; i < lines; i++)
        cycle[i] = i * VB_CHASE_LINE;
    vb_shuffle(&random, cycle, lines);
    for (uint64_t i = 0; i < lines; i++)
        links[cycle[i]] = cycle[i + 1 < lines ? i + 1 : 0];
    *(uint32_t *)job->data[CURSOR] = cycle[0];
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[RESULT], *cycle = job->reference;
    uint64_t lines = count_lines(job->bench_case), steps = job->runs * job->bench_case->value[STEPS], at = 0;
    while (at < lines && cycle[at] != found[VB_CHASE_START])
        at++;
    if (at == lines)
        return vb_wrong(error, "the chase began at word %u, which is no link", found[VB_CHASE_START]);
    // Whole laps end where they began, so only the sum shows them.
    uint32_t sum = (uint32_t)(steps / lines * (lines * (lines - 1) / 2 * VB_CHASE_LINE));
    for (uint64_t step = 0; step < steps % lines; step++) {
        at = (at + 1) % lines;
        sum += cycle[at];
    }
    if (found[VB_CHASE_END] != cycle[at] || found[VB_CHASE_SUM] != sum)
        return vb_wrong(error, "the chase ended at word %u with a sum of %u, not at %u with %u",
                        found[VB_CHASE_END], found[VB_CHASE_SUM], cycle[at], sum);
    return true;
}

// A barrier empties a GPU's nearest caches, so a small working set needs many laps to hide the first.
const struct vb_bench vb_memory_latency = {
    .name = "memory/latency",
    .revision = 1,
    .summary = "One invocation chases pointers round a random cycle of links that are 128 bytes apart.",
    .check = "The link that it ends on, and the sum of those that it passed, must equal the host's.",
    .axes = {{"bytes", "the working set, rounded down to a multiple of 128", .min = 2 * LINE_BYTES,
              .max = 4 * VB_GIB, .initial = 8 * VB_KIB},
             {"steps", "dependent loads", .min = 1, .max = 64 * VB_MIB, .initial = 64 * VB_KIB,
              .safe = 64 * VB_KIB}},
    .defaults = VB_CHOICES("bytes=8Ki,16Ki,32Ki,64Ki,128Ki", "bytes=256Ki,512Ki,1Mi,2Mi,steps=32Ki",
                           "bytes=4Mi,8Mi,16Mi,32Mi,64Mi,128Mi,256Mi,512Mi,steps=8Ki"),
    .work_unit = "step",
    .work_formula = "steps",
    .work = vb_case_size,
    .plan = plan_latency,
    .fill = fill,
    .verify = verify,
    .traits.charts = VB_CHARTS(
        {.cases = "memory/latency/bytes=*,steps=*",
         .name = "latency",
         .position = 50,
         .title = "The latency staircase",
         .caption =
             "Each load waits for the one before. The time steps up where the working set outgrows a cache.",
         .heading = "One invocation following random links",
         .along = "bytes",
         .x_label = "Working set (bytes)",
         .y_label = "Time for one load",
         .x_is_bytes = true,
         .y_is_time = true}),
    .never_tuned = "it times one dependent chain",
};
