// memory/upload and memory/download: vkCmdCopyBuffer between the host's memory and the device's.
#include "benches/memory/stream.h"

// A GPU may keep the host's memory in its L2 cache until the end of a submit, and then a repeated copy never
// crosses the bus. So each iteration of a batch copies another slice of the buffers. A sample of 1 ms moves
// less than POOL over any PCIe bus, and has at most MOST_SLICES iterations.
#define POOL (64 * VB_MIB)
enum { MOST_SLICES = 4096 };

static uint32_t count_slices(const struct vb_case *bench_case) {
    return (uint32_t)VB_MIN(vb_div_up(POOL, vb_stream_words(bench_case) * VB_STREAM_WORD), MOST_SLICES);
}

static void plan_transfer(const struct vb_case *bench_case, struct vb_plan *plan, uint32_t on_host) {
    uint64_t words = vb_stream_words(bench_case) * count_slices(bench_case);
    vb_plan_buffer(plan, VB_OUTPUT, words, VB_STREAM_WORD);
    vb_plan_buffer(plan, VB_INPUT, words, VB_STREAM_WORD);
    plan->buffers[on_host].placement = VB_ON_HOST;
    vb_plan_copy(plan, &plan->iteration, VB_STREAM_FIRST, VB_STREAM_TARGET)->slices =
        count_slices(bench_case);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    uint64_t slice = 4 * vb_stream_words(job->bench_case), all = slice * count_slices(job->bench_case);
    uint64_t copied = VB_MIN(slice * VB_MAX(job->batch, 1), all);
    if (!vb_stream_verify(job, copied, 0, error))
        return false;
    const uint32_t *found = job->data[VB_STREAM_TARGET];
    for (uint64_t at = copied; at < all; at++)
        if (found[at] != VB_POISON)
            return vb_wrong(error, "element %" PRIu64 " was changed, and no copy reaches it", at);
    return true;
}

static void plan_upload(const struct vb_case *bench_case, struct vb_plan *plan) {
    plan_transfer(bench_case, plan, VB_STREAM_FIRST);
}

static void plan_download(const struct vb_case *bench_case, struct vb_plan *plan) {
    plan_transfer(bench_case, plan, VB_STREAM_TARGET);
}

#define COMMON                                                                                               \
    .check =                                                                                                 \
        "Every byte must equal its source. Each repeat copies other addresses, so that no cache serves it.", \
    .axes = {VB_STREAM_BYTES("to copy")}, .defaults = VB_CHOICES("bytes=4Ki,256Ki,2Mi,16Mi,64Mi,256Mi"),     \
    .work_unit = "B", .work_formula = "bytes", .work = vb_stream_bytes, .fill = vb_stream_fill,              \
    .verify = verify

const struct vb_bench vb_memory_upload = {
    .name = "memory/upload",
    .revision = 2,
    .summary = "A copy from host-visible memory to the device's, on the compute queue.",
    .plan = plan_upload,
    COMMON,
    .summary_sweeps = VB_SWEEPS({"", "bytes", "2Mi,16Mi,64Mi"}),
    .traits.headlines = VB_HEADLINES(
        {"memory/upload/*", "upload", .position = 30, .bandwidth = true, .limit = "link", .full_work = 16e6}),
};

const struct vb_bench vb_memory_download = {
    .name = "memory/download",
    .revision = 2,
    .summary = "A copy from the device's memory to host-visible memory, on the compute queue.",
    .plan = plan_download,
    COMMON,
    .summary_sweeps = VB_SWEEPS({"", "bytes", "2Mi,16Mi,64Mi"}),
    .traits.headlines = VB_HEADLINES({"memory/download/*", "download", .position = 40, .bandwidth = true,
                                      .limit = "link", .full_work = 16e6}),
};
