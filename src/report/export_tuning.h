// Every candidate that `tune` tried, for other tools. docs/reference/tuning.md describes the formats.
#pragma once

#include "compare/tuning_log.h"

void vb_export_tuning_csv(struct vb_text *out, const struct vb_tuning_log *logs, size_t count);
void vb_export_tuning_json(struct vb_text *out, const struct vb_header *header,
                           const struct vb_tuning_log *logs, size_t count);
