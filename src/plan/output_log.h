// What the checks of one shader job have shown about its outputs, apart from whether they were as expected.
// The functions do nothing for a built-in kernel, whose own check covers all of that.
#pragma once

#include "plan/bench.h"

struct vb_output_facts {
    uint64_t initial_hash, hash;
    uint64_t floats, nans, infinities;
    bool has_number; // a value is finite and not 0
    bool varies;     // two checks found different bytes
};

// A zeroed struct is empty.
struct vb_output_log {
    struct vb_output_facts resources[VB_MAX_BUFFERS];
    uint64_t input_hash;
    bool has_inputs, has_outputs;
};

// These take the job's data before and after one iteration. The inputs come first, and are the same every
// time, so only the first call reads them.
void vb_output_log_add_inputs(struct vb_output_log *log, const struct vb_job *job);
void vb_output_log_add_outputs(struct vb_output_log *log, const struct vb_job *job);

// Whether it proves nothing that the outputs equal another variant's, as when both are NaN.
bool vb_output_log_proves_nothing(const struct vb_output_log *log, const struct vb_job *job);

// Replaces a record's "input_hash", "output_hashes" and "warnings". Returns false if memory ran out.
bool vb_output_log_describe(const struct vb_output_log *log, const struct vb_job *job,
                            struct vb_details *details);
