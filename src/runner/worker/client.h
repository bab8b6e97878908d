// The supervisor's end of a worker, which is another process or, for debuggers, this one.
#pragma once

#include "base/process.h"
#include "runner/worker/serialise.h"
#include "runner/worker/worker.h"

// Set the first four fields and zero the rest. A worker starts with the first call.
struct vb_client {
    const char *executable;   // NULL for a worker in this process
    struct vb_cancel cancel;  // polled during each request
    double deadline;          // for each sign of life from the worker, in nanoseconds; 0 for the default
    char *const *environment; // of the worker process; NULL for ours
    struct vb_process process;
    struct vb_worker *local;
    struct vb_sender sender;
    bool compiler_crashed; // the last call failed, because the worker died inside a compile
};

// A request about `bench_case`, which may be NULL.
struct vb_request vb_request_make(enum vb_op op, uint32_t slot, const struct vb_case *bench_case);

// `json` may be NULL; otherwise a successful reply must have some. After a crash, a hang or a lost device the
// error is VB_ERR_LOST, and the worker is gone.
bool vb_client_call(struct vb_client *client, const struct vb_request *request, struct vb_reply *reply,
                    json_t **json, struct vb_error *error);

bool vb_client_is_up(const struct vb_client *client);
double vb_client_deadline(const struct vb_client *client);
char *const *vb_client_environment(const struct vb_client *client);

// Asks a worker for the list of devices, and ends it.
json_t *vb_client_list_devices(struct vb_client *client, struct vb_error *error);

// Fails, with how it ended, if the worker did not exit cleanly. Cancelling kills it, and is no failure.
bool vb_client_close(struct vb_client *client, struct vb_error *error);
