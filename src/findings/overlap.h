// What overlapping a job's copies with its kernels gains. Its questions are in the table of offload.c.
#pragma once

#include "findings/finding.h"

// The question's variant is the number of queues, which is 2 or 3.
void vb_answer_overlap(struct vb_finding_draft *finding);
