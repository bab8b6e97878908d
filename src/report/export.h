// Writes one result for other tools. docs/result-format.md describes each format.
#pragma once

#include "base/text.h"
#include "result/result.h"

void vb_export_csv(struct vb_text *out, const struct vb_result *result);

// Writes Google Benchmark's JSON.
void vb_export_gbench(struct vb_text *out, const struct vb_result *result);
