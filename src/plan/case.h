// A case is a benchmark with a value on each of its axes.
#pragma once

#include "base/text.h"
#include "plan/bench.h"
#include "result/id.h"
#include "result/result.h"

struct vb_id {
    char text[VB_ID_SIZE];
};

size_t vb_bench_axis_count(const struct vb_bench *bench);

// Returns the index of the axis with this name, or -1.
int vb_bench_axis(const struct vb_bench *bench, const char *name);

bool vb_axis_parse(const struct vb_axis *axis, const char *word, uint64_t *value);
struct vb_word vb_axis_show(const struct vb_axis *axis, uint64_t value);

// Appends the values that the axis takes: "f32, f16, f64" or "1 to 1Gi".
void vb_axis_describe(const struct vb_axis *axis, struct vb_text *out);

// Returns the case that has every axis at its initial value.
struct vb_case vb_case_initial(const struct vb_bench *bench);

struct vb_id vb_case_id(const struct vb_case *bench_case);
double vb_case_work(const struct vb_case *bench_case);

// Returns the benchmark's unit of work, except that FLOP becomes OP for an integer type.
const char *vb_case_unit(const struct vb_case *bench_case);

// Starts a record with all that is known before the case runs. Tunable axes at 0 are left out of "config".
bool vb_case_record(const struct vb_case *bench_case, struct vb_record *record, struct vb_error *error);

// Creates a job, which borrows the plan, with a zeroed reference. Free it even if this fails.
bool vb_job_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed, struct vb_error *error);
void vb_job_free(struct vb_job *job);
