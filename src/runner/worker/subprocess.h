// Fresh processes for host benchmarks. One is a worker that takes a single request, started by the worker.
#pragma once

#include "runner/worker/protocol.h"

// In the worker, as its context's `run_fresh`.
bool vb_fresh_run(const struct vb_case *bench_case, const struct vb_settings *settings,
                  const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                  struct vb_error *error);

// In the fresh process.
void vb_fresh_serve(const struct vb_case *bench_case, const struct vb_request *request,
                    struct vb_reply *reply);
