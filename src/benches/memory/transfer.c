// memory/upload and memory/download: copies between the host's memory and the device's, by the compute queue,
// by a transfer queue, or by the host through a mapping.
#include "benches/memory/stream.h"

// A GPU may keep the host's memory in its L2 cache until the end of a submit, and then a repeated copy never
// crosses the bus. So each iteration of a batch copies another slice of the buffers. A sample of 1 ms moves
// less than POOL over any PCIe bus, and has at most MOST_SLICES iterations.
#define POOL (64 * VB_MIB)
enum { MOST_SLICES = 4096 };

// The host reads a discrete card's memory uncached, at some tens of MB/s. This much takes it seconds in all.
#define LONGEST_MAPPED_READ VB_MIB

enum { AXIS_BYTES, AXIS_VIA };
enum { VIA_COMPUTE, VIA_TRANSFER, VIA_MAPPED };

static uint32_t count_slices(const struct vb_case *bench_case) {
    return (uint32_t)VB_MIN(vb_div_up(POOL, vb_stream_words(bench_case) * VB_STREAM_WORD), MOST_SLICES);
}

static void use_transfer_queue(struct vb_plan *plan) {
    if (!plan->caps.has_queue[VB_TRANSFER_QUEUE])
        vb_plan_lacks(plan, "a queue family for transfers alone");
    plan->queue = VB_TRANSFER_QUEUE;
    // The main queue fills the buffers and reads them back.
    plan->buffers[VB_STREAM_TARGET].concurrent = plan->buffers[VB_STREAM_FIRST].concurrent = true;
}

static void use_mapping(struct vb_plan *plan, uint32_t host_side, uint32_t device_side) {
    uint64_t size = plan->buffers[device_side].size, mappable = plan->caps.mappable_memory;
    uint64_t bytes = vb_stream_words(&plan->config) * VB_STREAM_WORD;
    if (!mappable)
        vb_plan_lacks(plan, "device-local memory that the host can map, or --memory-type chose another type");
    if (size > mappable)
        vb_plan_skip(plan, "the host can map too little of the device's memory",
                     "it needs %s, and may take %s. Without resizable BAR, a card has 256 MiB in all",
                     vb_show_bytes(size).text, vb_show_bytes(mappable).text);
    if (device_side == VB_STREAM_FIRST && plan->caps.type == VB_DISCRETE && bytes > LONGEST_MAPPED_READ)
        vb_plan_skip(plan, "the host reads a card's memory too slowly for this size", "the most is %s",
                     vb_show_bytes(LONGEST_MAPPED_READ).text);
    plan->on_host = true;
    plan->buffers[host_side].placement = VB_IN_PROCESS;
    plan->buffers[device_side].placement = VB_MAPPED_ON_DEVICE;
}

static void plan_transfer(const struct vb_case *bench_case, struct vb_plan *plan, uint32_t host_side,
                          uint32_t device_side) {
    uint64_t words = vb_stream_words(bench_case) * count_slices(bench_case);
    vb_plan_buffer(plan, VB_OUTPUT, words, VB_STREAM_WORD);
    vb_plan_buffer(plan, VB_INPUT, words, VB_STREAM_WORD);
    plan->buffers[host_side].placement = VB_ON_HOST;
    vb_plan_copy(plan, &plan->iteration, VB_STREAM_FIRST, VB_STREAM_TARGET)->slices =
        count_slices(bench_case);
    if (bench_case->value[AXIS_VIA] == VIA_TRANSFER)
        use_transfer_queue(plan);
    else if (bench_case->value[AXIS_VIA] == VIA_MAPPED)
        use_mapping(plan, host_side, device_side);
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
    plan_transfer(bench_case, plan, VB_STREAM_FIRST, VB_STREAM_TARGET);
}

static void plan_download(const struct vb_case *bench_case, struct vb_plan *plan) {
    plan_transfer(bench_case, plan, VB_STREAM_TARGET, VB_STREAM_FIRST);
}

#define BY_QUEUES "bytes=4Ki,256Ki,2Mi,16Mi,64Mi,256Mi", "via=transfer,bytes=256Ki,64Mi"

#define COMMON                                                                                               \
    .revision = 2,                                                                                           \
    .check =                                                                                                 \
        "Every byte must equal its source. Each repeat copies other addresses, so that no cache serves it.", \
    .axes = {VB_STREAM_BYTES("to copy"),                                                                     \
             {"via", "the compute queue, a transfer queue, or memcpy on mapped device memory",               \
              VB_CHOICES("compute", "transfer", "mapped"), .optional = true}},                               \
    .summary_sweeps = VB_SWEEPS({"", "bytes", "2Mi,16Mi,64Mi"}), .work_unit = "B", .work_formula = "bytes",  \
    .work = vb_stream_bytes, .fill = vb_stream_fill, .verify = verify

const struct vb_bench vb_memory_upload = {
    .name = "memory/upload",
    .summary = "A copy from the host's memory to the device's.",
    .plan = plan_upload,
    COMMON,
    .defaults = VB_CHOICES(BY_QUEUES, "via=mapped,bytes=64Mi"),
    .traits.headlines = VB_HEADLINES({"memory/upload/bytes=*", "upload", .position = 30, .bandwidth = true,
                                      .limit = "link", .full_work = 16e6}),
    .traits.charts =
        VB_CHARTS({.cases = "memory/*load/*",
                   .name = "transfers",
                   .position = 32,
                   .title = "Uploads and downloads",
                   .caption = "Copies by the compute queue, by a transfer queue, and by the host through "
                              "mapped device memory. Each bar is the largest size that ran.",
                   .heading = "One copy between the host and the device",
                   .by = "kernel,via",
                   .x_label = "Rate"}),
};

const struct vb_bench vb_memory_download = {
    .name = "memory/download",
    .summary = "A copy from the device's memory to the host's.",
    .plan = plan_download,
    COMMON,
    .defaults = VB_CHOICES(BY_QUEUES, "via=mapped,bytes=4Ki"),
    .traits.headlines = VB_HEADLINES({"memory/download/bytes=*", "download", .position = 40,
                                      .bandwidth = true, .limit = "link", .full_work = 16e6}),
};
