// The findings of a run. docs/findings.md says how to read each.
#pragma once

#include "result/result.h"

// Replaces the "findings" of the header, and gives each matmul and reduction its "ceiling".
void vb_findings_derive(struct vb_result *result);

// Each family adds its own.
void vb_derive_startup(struct vb_result *result);
void vb_derive_pipeline(struct vb_result *result);
void vb_derive_dispatch(struct vb_result *result);
void vb_derive_offload(struct vb_result *result);
void vb_derive_subgroup(struct vb_result *result);
void vb_derive_atomic(struct vb_result *result);
void vb_derive_scaling(struct vb_result *result);
void vb_derive_memory(struct vb_result *result);
