// What the two files of offload/overlap share. overlap.c describes the job and checks it. overlap_run.c
// submits it and times it.
#pragma once

#include "harness/host.h"

enum { VB_OVERLAP_DOWNLOADS, VB_OVERLAP_FMAS, VB_OVERLAP_CHUNKS, VB_OVERLAP_BYTES };

// The queue that takes the downloads. The uploads are always on the copy queue, and the kernels on the
// compute queue.
enum vb_downloads { VB_ON_COPY_QUEUE, VB_ON_COMPUTE_QUEUE, VB_ON_THIRD_QUEUE };

// The stages that each chunk passes through, which are also the steps of the plan's iteration.
enum vb_job_stage { VB_STAGE_UPLOAD, VB_STAGE_KERNEL, VB_STAGE_DOWNLOAD, VB_STAGE_COUNT };

// The plan's buffers. Every chunk has a place of its own in each, so no stage waits for a free buffer.
enum { VB_OVERLAP_DEVICE, VB_OVERLAP_INPUT, VB_OVERLAP_OUTPUT };

// A chunk is a whole number of blocks, so that a descriptor can start at any chunk on any device.
enum { VB_OVERLAP_BLOCK = 256, VB_OVERLAP_MAX_CHUNKS = 256 };

static inline uint64_t vb_overlap_chunk_size(const struct vb_case *bench_case) {
    uint64_t blocks = bench_case->value[VB_OVERLAP_BYTES] / VB_OVERLAP_BLOCK;
    return blocks / bench_case->value[VB_OVERLAP_CHUNKS] * VB_OVERLAP_BLOCK;
}

// Returns the queue that a stage of the case runs on, or VB_QUEUE_COUNT if the device has too few.
enum vb_queue vb_overlap_queue(const struct vb_case *bench_case, const struct vb_caps *caps,
                               enum vb_job_stage stage);

extern const struct vb_host_bench vb_overlap_host;
