// The worker: the side of a run that owns the device. It does what it is asked, one request at a time.
#pragma once

#include "runner/worker/protocol.h"

#include <jansson.h>

struct vb_worker;

struct vb_worker *vb_worker_create(void);
void vb_worker_destroy(struct vb_worker *worker);

// Returns the reply's JSON, or NULL if it has none.
json_t *vb_worker_handle(struct vb_worker *worker, const struct vb_request *request, struct vb_reply *reply);

// Sets the environment that drivers are to see. Call it in a process that will hold a worker, first.
void vb_worker_set_environment(void);

// Serves the parent process until it hangs up. False if this process was not started as a worker.
bool vb_worker_serve(void);
