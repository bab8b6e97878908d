// Rate and latency by size.
#include "report/charts/draw.h"
#include "report/charts/sweep.h"
#include "result/id.h"

// An odd size is there to test a kernel's ragged edge, which is other work.
static bool is_even(const char *id) {
    return vb_id_number(id, "n") % 2 == 0;
}

static bool is_even_square(const char *id) {
    uint64_t n = vb_id_number(id, "n");
    return is_even(id) && vb_id_number(id, "m") == n && vb_id_number(id, "k") == n;
}

bool vb_draw_matmul(struct vb_text *out, const struct vb_report_model *model, struct vb_text *gap) {
    static const struct vb_sweep sweep = {
        .heading = "Tiled f32 matmul, n × n",
        .pattern = "matmul/tiled/type=f32,m=*,n=*,k=*",
        .along = "n",
        .unit = "FLOP/s",
        .x = {"n (rows and columns)", VB_DOUBLINGS, VB_NUMBER},
        .y = {"Rate (FLOP/s)", VB_DECADES, VB_AMOUNT},
        .keeps = is_even_square,
    };
    return vb_sweep_draw(&sweep, out, model, gap);
}

bool vb_draw_reduce(struct vb_text *out, const struct vb_report_model *model, struct vb_text *gap) {
    static const struct vb_sweep sweep = {
        .heading = "f32 sum by subgroup shuffles",
        .pattern = "reduce/shuffle/type=f32,op=sum,n=*,finish=pass",
        .along = "n",
        .unit = "B/s",
        .x = {"Array (elements)", VB_DOUBLINGS, VB_NUMBER},
        .y = {"Rate (B/s)", VB_DECADES, VB_AMOUNT},
        .keeps = is_even,
    };
    return vb_sweep_draw(&sweep, out, model, gap);
}

bool vb_draw_read(struct vb_text *out, const struct vb_report_model *model, struct vb_text *gap) {
    static const struct vb_sweep sweep = {
        .heading = "Reading an array once",
        .pattern = "memory/read/bytes=*",
        .along = "bytes",
        .unit = "B/s",
        .x = {"Array (bytes)", VB_DOUBLINGS, VB_BYTES},
        .y = {"Rate (B/s)", VB_DECADES, VB_AMOUNT},
    };
    return vb_sweep_draw(&sweep, out, model, gap);
}

bool vb_draw_latency(struct vb_text *out, const struct vb_report_model *model, struct vb_text *gap) {
    static const struct vb_sweep sweep = {
        .heading = "One invocation following random links",
        .pattern = "memory/latency/bytes=*,steps=*",
        .along = "bytes",
        .x = {"Working set (bytes)", VB_DOUBLINGS, VB_BYTES},
        .y = {"Time for one load", VB_DECADES, VB_TIME},
    };
    return vb_sweep_draw(&sweep, out, model, gap);
}
