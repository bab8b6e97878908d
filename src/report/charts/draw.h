// The drawing functions of struct vb_chart.
#pragma once

#include "report/charts/charts.h"

typedef bool vb_draw_all(const struct vb_chart *chart, struct vb_text *out,
                         const struct vb_report_model *model, struct vb_text *gap);
typedef bool vb_draw_device(struct vb_text *out, const struct vb_report_model_device *device,
                            struct vb_text *gap);

vb_draw_all vb_draw_first_call, vb_draw_sweep;
vb_draw_device vb_draw_first_call_steps, vb_draw_kernels, vb_draw_offload, vb_draw_roofline, vb_draw_history;
