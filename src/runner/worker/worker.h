// The worker is the side of a run that owns the device. It does what it is asked, one request at a time.
#pragma once

#include "base/process.h"
#include "runner/worker/protocol.h"

#include <jansson.h>

struct vb_worker;

typedef bool vb_subprocess_runner(const struct vb_case *bench_case, const struct vb_settings *settings,
                                  const struct vb_subprocess_request *subprocess,
                                  struct vb_readings *readings, struct vb_error *error);

// A worker process sends signs of life to `channel`, and starts subprocesses with `run_subprocess`. Both are
// NULL for a worker inside its supervisor's process. Returns NULL if memory ran out.
struct vb_worker *vb_worker_create(struct vb_channel *channel, vb_subprocess_runner *run_subprocess);
void vb_worker_destroy(struct vb_worker *worker);

// Fills `reply`. Returns the reply's JSON, which the caller owns, or NULL if it has none.
json_t *vb_worker_handle(struct vb_worker *worker, const struct vb_request *request, struct vb_reply *reply);

// The main loop of a worker process, which serves its parent until that hangs up. Returns false if this
// process was not started as a worker.
bool vb_worker_serve(void);

// Appends the line that `vkbench --version` prints. Builds with the same line speak the same protocol.
void vb_describe_build(struct vb_text *line);

// Sets the environment that drivers are to see. A process calls this before it creates a worker.
void vb_worker_set_environment(void);
