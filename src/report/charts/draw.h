// The drawing functions of vb_charts.
#pragma once

#include "report/model.h"

typedef bool vb_draw_all(struct vb_text *out, const struct vb_report_model *model, struct vb_text *gap);
typedef bool vb_draw_device(struct vb_text *out, const struct vb_report_model_device *device,
                            struct vb_text *gap);

vb_draw_all vb_draw_first_call, vb_draw_matmul, vb_draw_reduce, vb_draw_read, vb_draw_atomics,
    vb_draw_latency;
vb_draw_device vb_draw_first_call_steps, vb_draw_kernels, vb_draw_offload, vb_draw_roofline, vb_draw_history;
