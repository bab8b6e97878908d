// What a supervisor and its worker say to each other. Both are the same executable, so the messages are
// plain structures. A reply follows VB_MARK_REPLY, and is followed by `json_size` bytes of JSON.
// runner/worker/serialise.h has what else travels for a shader job.
#pragma once

#include "plan/bench.h"
#include "plan/readings.h"
#include "plan/settings.h"

#define VB_WORKER_ARGUMENT "--worker"

// How many cases a worker holds prepared at once.
enum { VB_MAX_SLOTS = 128 };

enum vb_op {
    VB_OP_DEVICES,     // replies with the list of devices
    VB_OP_OPEN,        // opens the device of `settings`; replies with `caps`, and {"device", "notes"}
    VB_OP_PROBE,       // replies with `iteration_ns`
    VB_OP_PREPARE,     // puts the case in `slot`; replies with `iteration_ns` and `round_ns`
    VB_OP_SAMPLE,      // takes a round of `slot`
    VB_OP_RELEASE,     // empties `slot`; replies with its record
    VB_OP_SAVE,        // writes the pipeline cache to its file
    VB_OP_FRESH,       // does the case's `subprocess`, as a process's only request; replies with `readings`
    VB_OP_LOAD,        // puts the case in `slot` for single samples of `batch` iterations
    VB_OP_TAKE,        // takes one sample of a loaded `slot`; replies with `host_ns` and `device_ns`
    VB_OP_CHECK,       // verifies what those samples wrote
    VB_OP_INSPECT,     // compiles the case's program number `slot`; replies with its executables
    VB_OP_DISASSEMBLE, // the same, with their code
    VB_OP_OUTPUTS,     // runs one iteration of a shader job, and fills `outputs`
    VB_OP_EXIT,        // has no reply: the channel closes as the process ends
};

// Single bytes from a worker process. Each starts the supervisor's deadline anew. The first two also tell
// what the worker was doing, should it never reply.
enum { VB_MARK_COMPILING = '(', VB_MARK_COMPILED = ')', VB_MARK_WORKED = '.', VB_MARK_REPLY = '=' };

struct vb_request {
    enum vb_op op;
    uint32_t slot, batch;
    double settled_ns; // for VB_OP_LOAD: from an earlier reply about this case and side, or 0
    uint32_t bench;    // an index into vb_benches
    // In its place, a shader job's benchmark; and places for its resources, of which any may be NULL.
    // A worker process replaces each of these pointers with one of its own.
    const struct vb_bench *custom;
    void *outputs[VB_MAX_BUFFERS];
    uint64_t value[VB_MAX_AXES];
    struct vb_settings settings;             // with no rounds, VB_OP_OPEN opens a device that only compiles
    struct vb_subprocess_request subprocess; // VB_OP_OPEN reads its `disk_cache`
};

struct vb_reply {
    struct vb_error error; // VB_OK on success
    struct vb_caps caps;
    double iteration_ns, round_ns;
    double host_ns, device_ns;
    double settled_ns; // of VB_OP_TAKE; see vb_bench_instance_settled_ns
    struct vb_readings readings;
    uint64_t json_size;
};
