// From which size an offloaded job beats the host: a plain C loop, and for a matmul also a BLAS.
#pragma once

#include "findings/finding.h"

// What the device is charged for. This is the `variant` of the questions that the last three answer.
enum { VB_CHARGE_STARTUP, VB_CHARGE_WARM, VB_CHARGE_RESIDENT, VB_CHARGE_COUNT };

void vb_break_even(struct vb_finding_draft *finding);
void vb_break_even_add(struct vb_finding_draft *finding);
void vb_break_even_matmul(struct vb_finding_draft *finding);
void vb_break_even_blas(struct vb_finding_draft *finding);

// Whether the case has a time for a BLAS, or a reason why it has none. Those of an older file have neither.
bool vb_blas_was_tried(const struct vb_record *record);

// Names the BLAS that the case timed, as in "OpenBLAS 0.3.21 (Haswell) on 8 threads".
struct vb_phrase vb_show_blas(const struct vb_record *record);
