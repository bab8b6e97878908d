// memory/write, memory/copy and memory/triad: one array is written, from none, one or two others.
#include "benches/memory/stream.h"
#include "shaders/memory/stream.h"

enum { BYTES, WORKGROUP, ITEMS };

// clang-format off
#define COMMON \
    .axes = {VB_STREAM_BYTES("of each array"), \
             VB_WORKGROUP_AXIS, \
             {"items", "16-byte stores an invocation", .min = 1, .max = 32, .tunable = true}}, \
    .work_unit = "B"
// clang-format on

// A GPU copies fastest with one word an invocation. With no sources the one input is a word of keys, and an
// invocation stores several words, so as to wait for them only once.
static void plan_store(const struct vb_case *bench_case, struct vb_plan *plan, const char *op,
                       uint32_t sources) {
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, 256);
    uint32_t items = vb_plan_tune(plan, ITEMS, sources && plan->caps.type != VB_SOFTWARE ? 1 : 4);
    uint64_t words = vb_stream_words(bench_case);
    struct vb_stream_push push = {.words = (uint32_t)words};
    struct vb_program program = {.shader = vb_plan_shader(plan, "memory/store OP=%s", op),
                                 .constants = {workgroup, items}};
    vb_plan_buffer(plan, VB_OUTPUT, words, VB_STREAM_WORD);
    for (uint32_t i = 0; i < VB_MAX(sources, 1); i++)
        vb_plan_buffer(plan, VB_INPUT, sources ? words : 1, VB_STREAM_WORD);
    vb_plan_kernel(plan, program, vb_div_up(words, workgroup * items), &push, sizeof push);
}

static void plan_write(const struct vb_case *bench_case, struct vb_plan *plan) {
    plan_store(bench_case, plan, "WRITE", 0);
    plan->reference_size = VB_STREAM_WORD;
}

static bool verify_write(struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[VB_STREAM_TARGET], *keys = job->reference;
    for (uint64_t word = 0, words = vb_stream_words(job->bench_case); word < words; word++) {
        uint32_t hash = vb_stream_hash((uint32_t)word), differing = 0;
        for (size_t i = 0; i < 4; i++)
            differing |= found[4 * word + i] ^ hash * keys[i];
        if (differing)
            return vb_wrong(error, "the 16 bytes at %" PRIu64 " are not their hash", word * VB_STREAM_WORD);
    }
    return true;
}

const struct vb_bench vb_memory_write = {
    .name = "memory/write",
    .revision = 1,
    .summary = "Writes an array once, with a seeded hash that cannot be compressed.",
    .check = "Every word must equal the host's hash.",
    COMMON,
    .defaults = VB_CHOICES("bytes=256Ki,4Mi,16Mi,128Mi,256Mi,1Gi"),
    .work_formula = "bytes",
    .work = vb_stream_bytes,
    .plan = plan_write,
    .fill = vb_fill_keys,
    .verify = verify_write,
};

static double copy_work(const struct vb_case *bench_case) {
    return 2 * vb_stream_bytes(bench_case);
}

static void plan_copy(const struct vb_case *bench_case, struct vb_plan *plan) {
    plan_store(bench_case, plan, "COPY", 1);
}

// This serves the copy, and the triad, which has a second input.
static bool verify_floats(struct vb_job *job, struct vb_error *error) {
    float scale = job->plan->buffer_count > VB_STREAM_SECOND ? VB_TRIAD_SCALE : 0;
    return vb_stream_verify(job, 4 * vb_stream_words(job->bench_case), scale, error);
}

const struct vb_bench vb_memory_copy = {
    .name = "memory/copy",
    .revision = 1,
    .summary = "Copies one array to another in a shader.",
    .check = "Every byte must equal its source.",
    COMMON,
    .defaults = VB_CHOICES("bytes=256Ki,4Mi,16Mi,128Mi,1Gi"),
    .work_formula = "2 * bytes: read plus written",
    .work = copy_work,
    .plan = plan_copy,
    .fill = vb_stream_fill,
    .verify = verify_floats,
    .summary_sweeps = VB_SWEEPS({"", "bytes", "256Ki,4Mi,16Mi,128Mi,1Gi"}),
    .traits.headlines = VB_HEADLINES({"memory/copy/*", "memory copy", .position = 20, .bandwidth = true,
                                      .limit = "bandwidth", .low_share = 0.55, .full_work = 256e6}),
};

static double triad_work(const struct vb_case *bench_case) {
    return 3 * vb_stream_bytes(bench_case);
}

static void plan_triad(const struct vb_case *bench_case, struct vb_plan *plan) {
    plan_store(bench_case, plan, "TRIAD", 2);
}

const struct vb_bench vb_memory_triad = {
    .name = "memory/triad",
    .revision = 1,
    .summary = "STREAM's triad in f32: a = b + 3 c.",
    .check = "Every element must be within a rounding bound.",
    COMMON,
    .defaults = VB_CHOICES("bytes=256Ki,4Mi,16Mi,128Mi,512Mi"),
    .work_formula = "3 * bytes: two arrays read, and one written",
    .work = triad_work,
    .plan = plan_triad,
    .fill = vb_stream_fill,
    .verify = verify_floats,
};
