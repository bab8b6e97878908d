#include "benches/offload/overlap.h"

#include "benches/kernel.h"
#include "shaders/offload/overlap.h"

enum { BLOCK_ELEMENTS = VB_OVERLAP_BLOCK / sizeof(float) };

static uint64_t job_size(const struct vb_case *bench_case) {
    return vb_overlap_chunk_size(bench_case) * bench_case->value[VB_OVERLAP_CHUNKS];
}

static double work_overlap(const struct vb_case *bench_case) {
    return (double)job_size(bench_case);
}

static void plan_overlap(const struct vb_case *bench_case, struct vb_plan *plan) {
    if (vb_overlap_queue(bench_case, &plan->caps, VB_STAGE_UPLOAD) == VB_QUEUE_COUNT)
        vb_plan_lacks(plan, "a second queue");
    if (vb_overlap_queue(bench_case, &plan->caps, VB_STAGE_DOWNLOAD) == VB_QUEUE_COUNT)
        vb_plan_lacks(plan, "a third queue");
    if (!job_size(bench_case)) {
        vb_plan_skip(plan, VB_SKIP_CONFIG, "each chunk needs at least %d bytes", VB_OVERLAP_BLOCK);
        return;
    }
    uint64_t words = job_size(bench_case) / 16;
    vb_plan_buffer(plan, VB_SCRATCH, words, 16);
    vb_plan_buffer(plan, VB_INPUT, words, 16);
    vb_plan_buffer(plan, VB_OUTPUT, words, 16);
    plan->buffers[VB_OVERLAP_INPUT].placement = VB_ON_HOST;
    plan->buffers[VB_OVERLAP_OUTPUT].placement = VB_ON_HOST;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        plan->buffers[i].concurrent = true;

    struct vb_overlap_push push = {
        .words = (uint32_t)words, .fmas = (uint32_t)bench_case->value[VB_OVERLAP_FMAS], .one = 1};
    uint32_t workgroup = VB_MIN(256, plan->caps.max_invocations);
    struct vb_program program = {vb_plan_shader(plan, "offload/overlap"), .constants = {workgroup},
                                 .loop_iterations = push.fmas / VB_OVERLAP_UNROLL + VB_OVERLAP_UNROLL};
    // The iteration is the whole job as one chunk, from which the schedule predicts the case's time.
    vb_plan_copy(plan, &plan->iteration, VB_OVERLAP_INPUT, VB_OVERLAP_DEVICE);
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){vb_plan_program(plan, program), vb_div_up(words, workgroup),
                                          VB_BIND(VB_OVERLAP_DEVICE), VB_PUSH(push)});
    vb_plan_copy(plan, &plan->iteration, VB_OVERLAP_DEVICE, VB_OVERLAP_OUTPUT);
}

// The inputs are whole numbers below 2^23, so every sum stays below 2^24 and is exact. They are cheap to
// make, so that a check need not read them back.
static inline int32_t input_at(uint32_t seed, uint32_t index) {
    return (int32_t)((index * 0x9e3779b1U + seed) >> 9);
}

static void fill_overlap(struct vb_job *job) {
    float *input = job->data[VB_OVERLAP_INPUT];
    for (uint64_t i = 0, count = job_size(job->bench_case) / sizeof *input; i < count; i++)
        input[i] = (float)input_at((uint32_t)job->seed, (uint32_t)i);
}

// This has no branch, so that the compiler can vectorise it.
static uint32_t count_right(const float *block, uint32_t seed, uint32_t first, int32_t fmas) {
    uint32_t right = 0;
    for (uint32_t i = 0; i < BLOCK_ELEMENTS; i++)
        right += block[i] == (float)(input_at(seed, first + i) + fmas);
    return right;
}

static bool verify_overlap(struct vb_job *job, struct vb_error *error) {
    const float *output = job->data[VB_OVERLAP_OUTPUT];
    uint32_t seed = (uint32_t)job->seed;
    int32_t fmas = (int32_t)job->bench_case->value[VB_OVERLAP_FMAS];
    uint64_t count = job_size(job->bench_case) / sizeof *output, at = 0;
    while (at < count && count_right(output + at, seed, (uint32_t)at, fmas) == BLOCK_ELEMENTS)
        at += BLOCK_ELEMENTS;
    if (at == count)
        return true;
    // The block had a wrong element even if a late download has mended it since.
    uint64_t last = at + BLOCK_ELEMENTS - 1;
    while (at < last && output[at] == (float)(input_at(seed, (uint32_t)at) + fmas))
        at++;
    return vb_wrong(error, "element %" PRIu64 ", in chunk %" PRIu64 ", is %.9g, not %" PRId32, at,
                    at * sizeof *output / vb_overlap_chunk_size(job->bench_case), output[at],
                    input_at(seed, (uint32_t)at) + fmas);
}

const struct vb_bench vb_offload_overlap = {
    .name = "offload/overlap",
    .revision = 1,
    .summary = "A job in chunks, each of which is uploaded from mapped host memory, changed by a kernel, and "
               "downloaded. in_turn does one thing at a time on one queue. overlapped puts the uploads on a "
               "second queue, and orders the stages with semaphores. upload, kernel and download are each "
               "stage alone, and the slowest of them is the ceiling.",
    .check = "Every element, exactly, after every overlapped job, and after the other jobs of the first and "
             "last rounds. The device's array and the output are poisoned before each job, so a chunk that "
             "is read before it has arrived is wrong.",
    .axes = {{"downloads", "the queue that takes the downloads",
              VB_CHOICES([VB_ON_COPY_QUEUE] = "copy_queue", [VB_ON_COMPUTE_QUEUE] = "compute_queue",
                         [VB_ON_THIRD_QUEUE] = "third_queue")},
             {"fmas", "f32 multiply-adds on each element", .min = 1, .max = 64 * VB_KIB, .initial = 64},
             {"chunks", "equal parts of the job", .min = 1, .max = VB_OVERLAP_MAX_CHUNKS, .initial = 16},
             {"bytes", "to upload and to download, rounded down to chunks of a multiple of 256",
              .min = VB_OVERLAP_BLOCK, .max = 16 * VB_GIB, .initial = VB_MIB, .safe = 256 * VB_KIB}},
    // The first is small. On a discrete card the kernel bounds the second, the copies bound the third, and
    // the stages of the fourth take similar times. Each has its downloads on the queue that suits that.
    .defaults = VB_CHOICES("downloads=copy_queue,fmas=64,chunks=4,bytes=1Mi",
                           "downloads=copy_queue,fmas=16Ki,chunks=16,bytes=64Mi",
                           "downloads=compute_queue,fmas=64,chunks=16,bytes=64Mi",
                           "downloads=third_queue,fmas=2048,chunks=32,bytes=128Mi"),
    .work_unit = "B",
    .work_formula = "bytes",
    .work = work_overlap,
    .plan = plan_overlap,
    .fill = fill_overlap,
    .verify = verify_overlap,
    .host = &vb_overlap_host,
    .primary = "overlapped",
    .traits.ceilings = VB_CEILINGS({"offload/overlap/*", .stages = "upload kernel download"}),
    .traits.metric_orders = VB_METRIC_ORDERS({"offload/overlap/*", "in_turn upload kernel download"}),
    .traits.charts = VB_CHARTS({
        "offload/overlap/*",
        .name = "overlap",
        .position = 90,
        .title = "Overlapping copies and kernels",
        .caption =
            "Each job's stages alone, then in turn on one queue, and then overlapped on several. A job "
            "is named by the queue of its downloads. The ceiling is its slowest stage.",
        .heading = "A job in chunks, in turn and overlapped",
        .by = "downloads,fmas,chunks,bytes",
        .metrics = "upload kernel download in_turn overlapped",
        .x_label = "Time, on a scale for each job",
    }),
};
