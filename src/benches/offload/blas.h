// Times a BLAS library on the problem of offload/matmul. Each sample is a process of its own, which has ended
// before anything else is timed. So the library's threads disturb no other figure, and if it crashes, hangs
// or gives a wrong answer, only its own figure is missing.
#pragma once

#include "harness/host.h"

// What a case knows of its samples so far. Zero it before the first round.
struct vb_blas_rounds {
    uint32_t done;
    uint32_t stride; // one round in this many takes a sample
    bool given_up;   // a sample was missing, so no more are tried
};

// Adds this round's reading of `blas`, with the library's name and threads, or the reason why it is missing.
// It adds nothing in a round that takes no sample.
void vb_blas_round(struct vb_blas_rounds *rounds, struct vb_host_job *job, struct vb_readings *readings);

// This is the benchmark's `in_fresh_process`.
bool vb_blas_sample(const struct vb_case *bench_case, const struct vb_settings *settings,
                    const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                    struct vb_error *error);
