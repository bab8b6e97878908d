// The messages between a supervisor and its worker. Only the files of this folder build them; everything else
// uses the typed calls of client.h. Both ends are the same build, so the messages are plain structures.
// serialise.h describes how they are sent.
#pragma once

#include "plan/bench.h"
#include "plan/readings.h"
#include "plan/settings.h"

#define VB_WORKER_ARGUMENT "--worker"

// A worker holds each prepared case in a slot, and has this many.
enum { VB_MAX_SLOTS = 128 };

// client.h says what each request does.
enum vb_op {
    VB_OP_DEVICES,
    VB_OP_OPEN,
    VB_OP_PROBE,
    VB_OP_PREPARE,
    VB_OP_SAMPLE,
    VB_OP_RELEASE,
    VB_OP_SAVE,
    VB_OP_SUBPROCESS,
    VB_OP_TAKE,
    VB_OP_CHECK,
    VB_OP_INSPECT,
    VB_OP_OUTPUTS,
    VB_OP_EXIT, // is answered by VB_MARK_CLOSED alone, and then the process ends
};

// A worker process sends these single bytes as signs of life, and each restarts the supervisor's deadline.
// If the worker never replies, the first two tell whether it was compiling.
enum {
    VB_MARK_COMPILING = '(',
    VB_MARK_COMPILED = ')',
    VB_MARK_WORKED = '.',
    VB_MARK_REPLY = '=',
    VB_MARK_CLOSED = '!'
};

struct vb_request {
    enum vb_op op;
    uint32_t slot;
    struct vb_pace pace; // for VB_OP_PREPARE
    uint32_t program;    // for VB_OP_INSPECT
    bool with_code;      // for VB_OP_INSPECT
    uint32_t bench;      // an index into vb_benches
    // A shader job's benchmark stands in place of `bench`, and `outputs` receive its resources. Any may be
    // NULL. A worker process replaces each of these pointers with one of its own.
    const struct vb_bench *custom;
    void *outputs[VB_MAX_BUFFERS];
    uint64_t value[VB_MAX_AXES];
    struct vb_settings settings;
    struct vb_subprocess_request subprocess; // VB_OP_OPEN reads its `disk_cache`
};

struct vb_reply {
    struct vb_error error; // VB_OK on success
    struct vb_caps caps;
    struct vb_pace pace;
    struct vb_elapsed sample;
    struct vb_readings readings;
    uint64_t json_size;
};
