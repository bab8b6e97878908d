// What vb_report_banner says, for a view that lays it out in its own way.
#pragma once

#include "report/terminal.h"
#include "result/result.h"

typedef void vb_banner_line(void *context, enum vb_style style, const char *label, const char *text);
void vb_banner_lines(const struct vb_result *result, vb_banner_line *add, void *context);
