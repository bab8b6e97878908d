// The cells that the tables of verdicts and of rankings share. A figure of 0 is missing, and shows as a dash.
#pragma once

#include "compare/comparison.h"
#include "report/document/document.h"

enum vb_style vb_verdict_style(enum vb_verdict verdict);

struct vb_cell vb_cell_ratio(double ratio);
struct vb_cell vb_cell_interval(const struct vb_judgement *judgement);
struct vb_cell vb_cell_time(double ns);
