// Declares the function that draws each chart.
#pragma once

#include "report/charts/charts.h"
#include "report/charts/series.h"

vb_draw_all vb_draw_first_call, vb_draw_sweep;
vb_draw_device vb_draw_first_call_steps, vb_draw_kernels, vb_draw_offload, vb_draw_roofline, vb_draw_history;
