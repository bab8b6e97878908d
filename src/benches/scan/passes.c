// scan/passes: reduce, then scan.
#include "benches/scan/scan.h"

// An array to scan. The first level is the case's, and each further one holds the sums of the tiles of the
// level before. No tile needs the sum of the last, so that is left out.
struct scan_level {
    uint32_t n, tiles;
    uint32_t input, output;
};

static void plan_passes(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct vb_program program = vb_scan_plan_tiles(plan);
    program.shader = vb_scan_shader(plan, "passes");
    uint32_t scan = vb_plan_program(plan, program);

    uint32_t n = (uint32_t)bench_case->value[VB_SCAN_N], top = 0;
    struct scan_level levels[VB_MAX_STEPS] = {{n, vb_scan_tiles(plan, n), VB_WHOLE_INPUT, VB_WHOLE_RESULTS}};
    program.shader = vb_scan_shader(plan, "sums");
    // Too many levels would need more steps than a plan holds, and then the case is skipped.
    for (; levels[top].tiles > 1 && top + 1 < VB_COUNT(levels); top++) {
        struct scan_level *next = &levels[top + 1];
        next->n = levels[top].tiles - 1;
        next->tiles = vb_scan_tiles(plan, next->n);
        next->input = vb_scan_input(plan, VB_SCRATCH, next->n);
        next->output = vb_plan_buffer(plan, VB_SCRATCH, next->n, 4);
        struct vb_scan_push push = {.tiles = next->n};
        struct vb_dispatch sums = {vb_plan_program(plan, program), push.tiles,
                                   VB_BIND(levels[top].input, next->input, VB_WHOLE_LANES), VB_PUSH(push)};
        vb_plan_dispatch(plan, &plan->iteration, sums);
    }

    // The top level has one tile, which reads no prefixes. Any buffer will do for that binding.
    uint32_t prefixes = VB_WHOLE_INPUT;
    for (uint32_t i = 0; i <= top; i++) {
        const struct scan_level *level = &levels[top - i];
        struct vb_scan_push push = {.n = level->n, .tiles = level->tiles};
        struct vb_dispatch dispatch = {
            scan, push.tiles, VB_BIND(level->input, level->output, VB_WHOLE_LANES, prefixes), VB_PUSH(push)};
        vb_plan_dispatch(plan, &plan->iteration, dispatch);
        prefixes = level->output;
    }
}

const struct vb_bench vb_scan_passes = {
    .name = "scan/passes",
    .revision = 1,
    .summary = "An inclusive prefix sum in passes: it sums each tile, scans those sums, and then scans each "
               "tile. It reads the input twice, so from memory it can reach two thirds of a copy's rate.",
    .check = VB_SCAN_CHECK,
    .axes = {VB_SCAN_AXES},
    .defaults = VB_CHOICES("n=64Ki,1Mi,256Mi", "type=f32,n=65539"),
    VB_SCAN_WORK,
    .plan = plan_passes,
    .fill = vb_scan_fill,
    .verify = vb_scan_verify,
};
