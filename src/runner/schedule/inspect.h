// Compiling cases in the worker, without allocating or running them.
#pragma once

#include "plan/plan.h"
#include "runner/schedule/run.h"

// Set the first two fields, and zero the last. Free that with json_decref.
struct vb_inspector {
    struct vb_run *run; // is open, and needs no rounds
    bool code;          // the driver's code is wanted too
    json_t *known;      // maps the key of each program that has been compiled to [first, executables]
};

// What the driver made of each program of a plan. The inspector owns what this points to.
struct vb_inspection {
    struct vb_plan plan;
    const char *first[VB_MAX_PROGRAMS];   // the id of the first case that had this program
    json_t *executables[VB_MAX_PROGRAMS]; // as gpu/executable.h describes them
};

// Fails if the case is skipped, or crashes the compiler. Others can follow, unless vb_ends_run says
// otherwise.
bool vb_inspect(struct vb_inspector *inspector, const struct vb_case *bench_case,
                struct vb_inspection *inspection, struct vb_error *error);
