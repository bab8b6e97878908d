// Compiling cases in the worker, without allocating or running them.
#pragma once

#include "runner/schedule/run.h"

// Set the run's settings and client, and `code`, and zero the rest.
struct vb_inspector {
    struct vb_run run;
    bool code;     // the driver's code is wanted too
    json_t *known; // the programs that have been compiled, by their keys
};

struct vb_inspection {
    struct vb_case config;  // with the tunable axes as they were chosen
    struct vb_error reason; // VB_OK if it compiled; vb_status_of says what else became of it
    // [{"shader", "workgroup", "first", "executables"}], where "first" is the id of the first case that had
    // this program. The caller owns it.
    json_t *programs;
};

// Free the inspector even if this fails.
bool vb_inspector_open(struct vb_inspector *inspector, struct vb_error *error);
void vb_inspector_free(struct vb_inspector *inspector);

// A case that is skipped, or that crashes the compiler, does not make this fail. If it does fail, there is
// nothing to free.
bool vb_inspect(struct vb_inspector *inspector, const struct vb_case *bench_case,
                struct vb_inspection *inspection, struct vb_error *error);
