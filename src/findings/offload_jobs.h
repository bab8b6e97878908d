// The offloaded jobs and their sweeps over sizes, for the findings that rest on them.
#pragma once

#include "findings/finding.h"

enum { VB_JOB_ADD, VB_JOB_MATMUL, VB_JOB_COUNT };

struct vb_offload_job {
    const char *selector, *noun, *unit;
};

extern const struct vb_offload_job vb_offload_jobs[VB_JOB_COUNT];

uint64_t vb_offload_size(const struct vb_record *record);
struct vb_word vb_offload_show_size(const struct vb_record *record); // "n=64Ki"

// Returns the measured case of the next larger size, or the smallest one. Cases with other axes are left out.
const struct vb_record *vb_offload_next_size(struct vb_finding_draft *finding, const char *selector,
                                             const struct vb_record *previous);

// Reads a figure of the case, and returns whether it is a time that can be divided by.
bool vb_offload_time(struct vb_finding_draft *finding, const struct vb_record *record, const char *name,
                     struct vb_figure *figure);

// Returns a + sign * b. Their noise adds up with either sign.
struct vb_figure vb_offload_combine(struct vb_figure a, double sign, struct vb_figure b);

// Writes that the job has no answer, and gives the finding's gap as the reason.
void vb_offload_describe_gap(struct vb_finding_draft *finding, const struct vb_offload_job *job);
