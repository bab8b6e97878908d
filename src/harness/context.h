// Everything that a run shares: one device, one queue, one pipeline cache, and a checked clock.
#pragma once

#include "gpu/instance.h"
#include "harness/data.h"
#include "harness/timer.h"
#include "plan/readings.h"
#include "plan/settings.h"
#include "result/header.h"

#include <jansson.h>

struct vb_context {
    struct vb_settings settings;
    struct vb_caps caps;
    struct vb_instance instance;
    struct vb_gpu gpu;
    struct vb_staging staging;
    struct vb_host_copies copies;
    struct vb_timer timer;
    struct vb_workload
        evictor; // with cold_cache: its iteration pushes everything else out of the data caches
    // When the last warm-up ended, or 0; and for how long kernels have run on the device since.
    double warmed_at, busy_ns;
    uint64_t jobs;        // counts those that need inputs of their own, so that each gets a new seed
    struct vb_text notes; // lines for the user
    json_t *statistics;   // by program; see harness/statistics.h
    // See vb_host_fresh. The owner sets it after opening; NULL where no process can be started.
    bool (*run_fresh)(const struct vb_case *bench_case, const struct vb_settings *settings,
                      const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                      struct vb_error *error);
};

// The context must not be moved afterwards. Close it even if this fails.
bool vb_context_open(struct vb_context *context, const struct vb_settings *settings, struct vb_error *error);
// The same for a context that only compiles: nothing is allocated or submitted.
bool vb_context_open_compiler(struct vb_context *context, const struct vb_settings *settings,
                              struct vb_error *error);
void vb_context_close(struct vb_context *context);

// The "device" of a result file.
bool vb_context_describe(const struct vb_context *context, struct vb_device_info *device);
