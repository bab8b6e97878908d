// The supervisor's end of a worker, which is another process or, for debuggers, this one.
#pragma once

#include "base/process.h"
#include "runner/parcel.h"
#include "runner/worker.h"

// Set the first four fields and zero the rest. A worker starts with the first call.
struct vb_link {
    const char *executable;   // NULL for a worker in this process
    struct vb_cancel cancel;  // polled during each request
    double deadline;          // for each sign of life from the worker, in nanoseconds; 0 for the default
    char *const *environment; // of the worker process; NULL for ours
    struct vb_process process;
    struct vb_worker *local;
    struct vb_sender sender;
    bool compiler_crashed; // the last call failed, because the worker died inside a compile
};

// A request about `test`, which may be NULL.
struct vb_request vb_request_make(enum vb_op op, uint32_t slot, const struct vb_case *test);

// `json` may be NULL; otherwise a successful reply must have some. After a crash, a hang or a lost device the
// error is VB_ERR_LOST, and the worker is gone.
bool vb_link_call(struct vb_link *link, const struct vb_request *request, struct vb_reply *reply,
                  json_t **json, struct vb_error *error);

bool vb_link_is_up(const struct vb_link *link);
double vb_link_deadline(const struct vb_link *link);
char *const *vb_link_environment(const struct vb_link *link);

// Asks a worker for the list of devices, and ends it.
json_t *vb_link_list_devices(struct vb_link *link, struct vb_error *error);

// Fails, with how it ended, if the worker did not exit cleanly. Cancelling kills it, and is no failure.
bool vb_link_close(struct vb_link *link, struct vb_error *error);
