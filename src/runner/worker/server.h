// The main loop of a worker process.
#pragma once

#include "base/common.h"

// Serves the parent process until it hangs up. Returns false if this process was not started as a worker.
bool vb_worker_serve(void);
