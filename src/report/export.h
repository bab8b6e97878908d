// One result for other tools. docs/result-format.md describes each form.
#pragma once

#include "base/text.h"
#include "result/result.h"

void vb_export_csv(struct vb_text *out, const struct vb_result *result);
void vb_export_markdown(struct vb_text *out, const struct vb_result *result);

// Google Benchmark's JSON.
void vb_export_gbench(struct vb_text *out, const struct vb_result *result);
