// What the kernels that stream through arrays share. An array is a whole number of 16-byte words.
#pragma once

#include "benches/kernel.h"

enum { VB_STREAM_WORD = 16 };

// This is the first axis of each kernel.
#define VB_STREAM_BYTES(what)                                                                                \
    {                                                                                                        \
        "bytes", what ", rounded down to a multiple of 16", .min = VB_STREAM_WORD, .max = 16 * VB_GIB,       \
                                                            .initial = 256 * VB_KIB, .safe = 256 * VB_KIB    \
    }

// The output is buffer 0, and the inputs follow.
enum { VB_STREAM_TARGET, VB_STREAM_FIRST, VB_STREAM_SECOND };

// These return the size of one array, in 16-byte words and in bytes.
uint64_t vb_stream_words(const struct vb_case *bench_case);
double vb_stream_bytes(const struct vb_case *bench_case);

// Fills every input with random floats.
void vb_stream_fill(struct vb_job *job);

// Checks that the output's first `count` floats are first + scale * second. With a scale of 0, they must have
// exactly the bits of the first input.
bool vb_stream_verify(struct vb_job *job, uint64_t count, float scale, struct vb_error *error);
