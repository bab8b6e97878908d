// Atomics by contention.
#include "base/match.h"
#include "report/charts/draw.h"
#include "report/charts/sweep.h"

static size_t count_rates(const struct vb_result *result, const char *pattern) {
    size_t count = 0;
    for (size_t i = 0; i < result->record_count; i++)
        count += vb_glob(pattern, result->records[i].id) && vb_record_rate(&result->records[i]) > 0;
    return count;
}

// On a GPU the small job is partly the cost of a dispatch. The large one is drawn if no device loses a point
// by that.
bool vb_draw_atomics(struct vb_text *out, const struct vb_report_model *model, struct vb_text *gap) {
    static const char large[] = "atomic/global/type=u32,op=add,addresses=*,n=16777216";
    struct vb_sweep sweep = {
        .heading = "1Mi atomic u32 additions in a buffer",
        .pattern = "atomic/global/type=u32,op=add,addresses=*,n=1048576",
        .along = "addresses",
        .unit = "OP/s",
        .x = {"Addresses that share them (fewer is more contention)", VB_DOUBLINGS, VB_NUMBER},
        .y = {"Rate (additions/s)", VB_DECADES, VB_AMOUNT},
    };
    size_t able = 0;
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_result *result = &model->devices[i].shown;
        able += count_rates(result, large) >= count_rates(result, sweep.pattern);
    }
    if (able == model->count) {
        sweep.heading = "16Mi atomic u32 additions in a buffer";
        sweep.pattern = large;
    }
    return vb_sweep_draw(&sweep, out, model, gap);
}
