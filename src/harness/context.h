// A context holds what all cases of a run share: one device, its queues, a pipeline cache and a checked
// clock.
#pragma once

#include "harness/timer.h"
#include "harness/workload.h"
#include "plan/case.h"
#include "result/header.h"
#include "sensors/sensors.h"

#include <jansson.h>

struct vb_context {
    struct vb_settings settings;
    struct vb_caps caps;
    struct vb_gpu gpu;
    struct vb_staging staging;
    // The memory in which `fill` and `verify` see a kernel's buffers. All cases share it, so that many can be
    // resident at once, and it is kept because faulting in new pages costs more than filling them.
    char *host_copies;
    uint64_t host_copies_size;
    struct vb_timer timer;                        // of the main queue
    struct vb_timer other_timers[VB_QUEUE_COUNT]; // see vb_context_timer
    struct vb_sensors sensors;  // the owner opens these after the context, which closes them
    double idle_watts;          // 0 unless --energy has measured it
    struct vb_workload evictor; // with `cold_cache`, its iteration evicts everything from the data caches
    double warmed_at;           // when the last warm-up ended, or 0
    double busy_ns;             // for how long kernels have run on the device since then
    uint64_t jobs;              // counts the offloaded jobs, so that each gets a new seed
    bool library_hung;          // a host library ran out of time, so no other case waits for it
    struct vb_text notes;       // lines for the user
    json_t *statistics;         // caches the executables of each program for harness/statistics.c
    // The owner sets this for vb_host_fresh after opening. It is NULL if no process can be started.
    bool (*run_fresh)(const struct vb_case *bench_case, const struct vb_settings *settings,
                      const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                      struct vb_error *error);
};

// If the settings have no rounds, the context can only compile, and allocates and submits nothing. It must
// not be moved afterwards. Close it even if this fails.
bool vb_context_open(struct vb_context *context, const struct vb_settings *settings, struct vb_error *error);
void vb_context_close(struct vb_context *context);

// Returns the timer of a queue that the device has, or NULL on failure. A queue's clock is checked when its
// timer is first asked for.
const struct vb_timer *vb_context_timer(struct vb_context *context, enum vb_queue queue,
                                        struct vb_error *error);

// Fills the device of a result's header, as vb_describe_device does, and adds its queue and its timestamps.
bool vb_context_describe(const struct vb_context *context, struct vb_device_info *device);

// A round of many short samples calls this after each, so that the worker is not taken to have hung.
void vb_context_show_life(const struct vb_context *context, size_t sample);

// These two are in statistics.c. This plans the case, and returns what vb_executables_describe does.
json_t *vb_statistics_inspect(struct vb_context *context, const struct vb_case *bench_case, uint32_t index,
                              bool code, struct vb_error *error);

// If the driver can give statistics, this adds them to the record, or else the reason why they are missing.
void vb_statistics_record(struct vb_context *context, const struct vb_plan *plan, struct vb_record *record);
