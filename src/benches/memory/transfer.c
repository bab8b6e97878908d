// memory/upload and memory/download: vkCmdCopyBuffer between the host's memory and the device's.
#include "benches/memory/stream.h"

static void plan_transfer(const struct vb_case *test, struct vb_plan *plan, uint32_t on_host) {
    vb_plan_buffer(plan, VB_OUTPUT, vb_stream_words(test), VB_STREAM_WORD);
    vb_plan_buffer(plan, VB_INPUT, vb_stream_words(test), VB_STREAM_WORD);
    plan->buffers[on_host].placement = VB_ON_HOST;
    vb_plan_copy(plan, &plan->body, VB_STREAM_FIRST, VB_STREAM_TARGET);
}

static void plan_upload(const struct vb_case *test, struct vb_plan *plan) {
    plan_transfer(test, plan, VB_STREAM_FIRST);
}

static void plan_download(const struct vb_case *test, struct vb_plan *plan) {
    plan_transfer(test, plan, VB_STREAM_TARGET);
}

#define COMMON                                                                                               \
    .check = "Every byte must equal its source.", .axes = {VB_STREAM_BYTES("to copy")},                      \
    .defaults = VB_CHOICES("bytes=4Ki,256Ki,16Mi,256Mi"), .work_unit = "B", .work_formula = "bytes",         \
    .work = vb_stream_bytes, .fill = vb_stream_fill, .verify = vb_stream_verify_copy

const struct vb_bench vb_memory_upload = {
    .name = "memory/upload",
    .revision = 1,
    .summary = "A copy from host-visible memory to the device's, on the compute queue.",
    .plan = plan_upload,
    COMMON,
};

const struct vb_bench vb_memory_download = {
    .name = "memory/download",
    .revision = 1,
    .summary = "A copy from the device's memory to host-visible memory, on the compute queue.",
    .plan = plan_download,
    COMMON,
};
