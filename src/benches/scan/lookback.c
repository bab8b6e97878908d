// scan/lookback: a single pass, with decoupled look-back and a fallback.
#include "benches/scan/scan.h"

enum { PROGRESS = VB_SCAN_AXIS_COUNT, SPINS, ORDER, POLL };
enum { STATE = VB_WHOLE_BUFFERS };

// Only lavapipe limits a shader's loops, and it runs no more workgroups at once than this.
enum { MOST_SOFTWARE_THREADS = 32 };

// With progress=stalled, one tile in this many publishes nothing.
enum { STALL_PERIOD = 8 };

// NVIDIA's and AMD's GPUs start workgroups in order and keep them running. There a ticket would only add the
// latency of an atomic to every tile, and a short wait would only start needless fallbacks. Intel's Mesa
// driver lets a core's own cache answer an atomic load, so its polls would go on seeing a stale status.
static void tune_look_back(struct vb_plan *plan) {
    uint32_t vendor = plan->caps.vendor;
    bool in_order = vendor == VB_VENDOR_NVIDIA || vendor == VB_VENDOR_AMD;
    bool by_index = in_order && !plan->caps.max_loop_iterations;
    vb_plan_tune(plan, SPINS, in_order || vendor == VB_VENDOR_INTEL ? 32 : 4);
    vb_plan_tune(plan, ORDER, by_index ? VB_SCAN_BY_INDEX : VB_SCAN_BY_TICKET);
    vb_plan_tune(plan, POLL, vendor == VB_VENDOR_INTEL ? VB_SCAN_POLL_OR : VB_SCAN_POLL_LOAD);
}

// At worst, a workgroup waits in vain for each earlier tile that has no prefix, and then sums it. With
// tickets, those are the tiles that are running, and the stalled ones between them.
static uint64_t most_loop_iterations(const struct vb_plan *plan, const struct vb_program *program,
                                     uint32_t tiles) {
    const uint64_t *value = plan->config.value;
    uint64_t unfinished = tiles - 1;
    if (value[ORDER] == VB_SCAN_BY_TICKET)
        unfinished = VB_MIN(unfinished, 2 * MOST_SOFTWARE_THREADS);
    uint64_t over_subgroups = vb_div_up(program->constants[3], plan->caps.min_subgroup_size) + 1;
    uint64_t for_a_tile = value[SPINS] + 3 * value[VB_SCAN_ITEMS] + 2 * over_subgroups + 8;
    return (unfinished + 2) * for_a_tile;
}

static void plan_lookback(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_program program = vb_scan_plan_tiles(plan);
    tune_look_back(plan);
    struct vb_scan_push push = {
        .n = (uint32_t)bench_case->value[VB_SCAN_N],
        .tiles = vb_scan_tiles(plan, bench_case->value[VB_SCAN_N]),
        .spins = (uint32_t)plan->config.value[SPINS],
        .stall = bench_case->value[PROGRESS] ? STALL_PERIOD : 0,
    };
    program.shader = vb_scan_shader(plan, "lookback");
    program.constants[4] = (uint32_t)plan->config.value[ORDER];
    program.constants[5] = (uint32_t)plan->config.value[POLL];
    program.shared_bytes += 3 * sizeof(uint32_t);
    program.loop_iterations = most_loop_iterations(plan, &program, push.tiles);
    struct vb_dispatch scan = {vb_plan_program(plan, program), push.tiles,
                               VB_BIND(VB_WHOLE_INPUT, VB_WHOLE_RESULTS, VB_WHOLE_LANES, STATE),
                               VB_PUSH(push)};

    // Every scan needs a cleared state, so that is timed.
    enum { CLEARING_WORKGROUP = 128 };
    struct vb_scan_push words = {.n = VB_SCAN_COUNTERS + 2 * push.tiles};
    struct vb_program clearing = {vb_plan_shader(plan, "scan/clear"), .constants = {CLEARING_WORKGROUP}};
    struct vb_dispatch clear = {vb_plan_program(plan, clearing), vb_div_up(words.n, CLEARING_WORKGROUP),
                                VB_BIND(STATE), VB_PUSH(words)};
    vb_plan_buffer(plan, VB_OUTPUT, words.n, 4);
    vb_plan_dispatch(plan, &plan->iteration, clear);
    vb_plan_dispatch(plan, &plan->iteration, scan);
}

static bool verify_lookback(struct vb_job *job, struct vb_error *error) {
    if (!vb_scan_verify(job, error))
        return false;
    uint32_t tiles = vb_scan_tiles(job->plan, job->bench_case->value[VB_SCAN_N]);
    uint32_t fallbacks = ((const uint32_t *)job->data[STATE])[VB_SCAN_FALLBACKS];
    // Only a fallback can give the sum of a stalled tile, and every tile but the last is needed.
    uint32_t stalled = job->bench_case->value[PROGRESS] ? (tiles - 1) / STALL_PERIOD : 0;
    if (fallbacks < stalled)
        return vb_wrong(error, "%u tiles were to stall, but there were only %u fallbacks", stalled,
                        fallbacks);
    vb_read_fact(&job->readings, "tiles", tiles);
    vb_read_fact(&job->readings, "fallbacks", fallbacks);
    return true;
}

const struct vb_bench vb_scan_lookback = {
    .name = "scan/lookback",
    .revision = 1,
    .summary = "An inclusive prefix sum in a single pass, with decoupled look-back. A workgroup that has "
               "waited too long for an earlier tile sums that tile itself, so the scan ends on any device.",
    .check = VB_SCAN_CHECK " Each stalled tile must have caused a fallback.",
    .axes = {VB_SCAN_AXES,
             {"progress", "stalled forces the fallback: every eighth tile publishes nothing",
              VB_CHOICES("normal", "stalled"), .optional = true},
             {"spins", "polls of a tile before the fallback", .min = 1, .max = 1024, .tunable = true},
             {"order", "how a workgroup gets its tile: by an atomic counter, or by its own index",
              VB_CHOICES("auto", "ticket", "index"), .tunable = true},
             {"poll", "how a tile's status is read: by an atomic load, or by an atomic OR with 0",
              VB_CHOICES("auto", "load", "or"), .tunable = true}},
    .defaults = VB_CHOICES("n=64Ki,1Mi,32Mi,256Mi", "type=f32,n=1000003", "n=1Mi,progress=stalled"),
    VB_SCAN_WORK,
    .plan = plan_lookback,
    .fill = vb_scan_fill,
    .verify = verify_lookback,
    // These serve both kernels of the family.
    .traits.ceilings = VB_CEILINGS({"scan/*", "memory/copy/*", .same_size = true}),
    .traits.charts = VB_CHARTS({.cases = "scan/*/type=u32,n=*",
                                .name = "scan",
                                .position = 25,
                                .title = "Prefix sum rate by size",
                                .caption = "The bytes that a scan reads and writes in a second, counted as "
                                           "for a copy. Memory copy, at the same size, is its ceiling.",
                                .heading = "u32 prefix sum",
                                .along = "n",
                                .by = "kernel",
                                .x_label = "Array (elements)",
                                .y_label = "Rate (B/s)"}),
};
