// memory/read passes once over a working set, as a reduction does. memory/reread goes round and round one.
#include "benches/memory/stream.h"
#include "shaders/memory/stream.h"

// The bytes to read come first. memory/read has no SET: its working set is those bytes.
enum { TOTAL, WORKGROUP, ITEMS, ELEMENT, SET };

// clang-format off
#define TUNABLES \
    VB_WORKGROUP_AXIS, \
    {"items", "16-byte loads an invocation: a power of two", .min = 1, .max = 4096, .tunable = true}, \
    {"element", "the bytes of each part of a load: 4 or 8", .min = 4, .max = 8, .tunable = true}
// clang-format on

static bool wraps(const struct vb_case *bench_case) {
    return bench_case->value[SET];
}

static uint64_t set_words(const struct vb_case *bench_case) {
    return wraps(bench_case) ? bench_case->value[SET] / VB_STREAM_WORD : vb_stream_words(bench_case);
}

static uint64_t block_words(const struct vb_case *config) {
    return config->value[WORKGROUP] * config->value[ITEMS];
}

// A software driver runs its subgroups in turn, so a workgroup of one subgroup reads memory in order. It
// gathers the lanes' elements one by one, which is slower than a single invocation's plain loads where it can
// make those.
static uint32_t preferred_workgroup(const struct vb_caps *caps) {
    if (caps->type != VB_SOFTWARE)
        return 256;
    return caps->scalar_loads ? 1 : caps->subgroup_size;
}

// Chooses as many loads as still leave enough workgroups. A GPU needs no more than 16 in flight, but for a
// software driver each workgroup is expensive.
static uint64_t preferred_items(const struct vb_case *bench_case, const struct vb_caps *caps,
                                uint64_t workgroup) {
    bool software = caps->type == VB_SOFTWARE;
    uint64_t items = software ? 16 : 2, most = software ? 1024 : 16, enough_groups = software ? 64 : 1024;
    while (items < most && enough_groups * workgroup * 2 * items <= vb_stream_words(bench_case))
        items *= 2;
    return items;
}

static void tune(const struct vb_case *bench_case, struct vb_plan *plan) {
    bool software = plan->caps.type == VB_SOFTWARE;
    uint64_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, preferred_workgroup(&plan->caps));
    uint64_t items = preferred_items(bench_case, &plan->caps, workgroup);
    items = vb_plan_tune(plan, ITEMS, items);
    // A software driver loads element by element, and so is faster with wide ones.
    uint64_t element = vb_plan_tune(plan, ELEMENT, software && plan->caps.has[VB_INT_64] ? 8 : 4);
    if (!vb_is_power_of_two(items) || !vb_is_power_of_two(element))
        vb_plan_skip(plan, VB_SKIP_CONFIG, "items and element must be powers of two");
}

static void plan_read(const struct vb_case *bench_case, struct vb_plan *plan) {
    if (wraps(bench_case) && !vb_is_power_of_two(bench_case->value[SET]))
        vb_plan_skip(plan, "the case is not valid", "the working set must be a power of two");
    tune(bench_case, plan);
    const uint64_t *tuned = plan->config.value;
    enum vb_type type = tuned[ELEMENT] == 8 ? VB_U64 : VB_U32;
    uint64_t groups = vb_div_up(vb_stream_words(bench_case), block_words(&plan->config));
    vb_type_require(plan, type);
    vb_plan_buffer(plan, VB_OUTPUT, groups, 4);
    vb_plan_buffer(plan, VB_INPUT, set_words(bench_case), VB_STREAM_WORD);
    struct vb_program program = {
        .shader = vb_plan_shader(plan, "memory/read TYPE=%s", vb_type_variant(type)),
        .constants = {(uint32_t)tuned[WORKGROUP], (uint32_t)tuned[ITEMS], wraps(bench_case)},
        .shared_bytes = 4,
    };
    struct vb_stream_push push = {.words = (uint32_t)vb_stream_words(bench_case),
                                  .mask = (uint32_t)set_words(bench_case) - 1};
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){vb_plan_program(plan, program), groups,
                                          VB_BIND(VB_STREAM_FIRST, VB_STREAM_TARGET), VB_PUSH(push)});
    plan->reference_size = groups * sizeof(uint32_t);
}

static void fill(struct vb_job *job) {
    const struct vb_case *bench_case = job->bench_case;
    uint32_t *sums = job->reference;
    uint64_t *halves = job->data[VB_STREAM_FIRST], random = job->seed;
    uint64_t words = vb_stream_words(bench_case), set = set_words(bench_case),
             block = block_words(bench_case);
    uint64_t mask = wraps(bench_case) ? 2 * set - 1 : UINT64_MAX, period = vb_div_up(set, block);
    vb_numbers_fill(VB_F32, halves, 4 * set, false, &random);
    for (uint64_t group = 0; group * block < words; group++) {
        uint64_t end = VB_MIN((group + 1) * block, words);
        bool repeated = group >= period && end == (group + 1) * block;
        uint32_t sum = 0;
        for (uint64_t at = 2 * group * block; !repeated && at < 2 * end; at++)
            sum += (uint32_t)halves[at & mask] + (uint32_t)(halves[at & mask] >> 32);
        sums[group] = repeated ? sums[group - period] : sum;
    }
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const uint32_t *found = job->data[VB_STREAM_TARGET], *sums = job->reference;
    for (uint64_t group = 0; group < job->plan->reference_size / sizeof *sums; group++)
        if (found[group] != sums[group])
            return vb_wrong(error, "block %" PRIu64 " sums to %u, not %u", group, found[group], sums[group]);
    return true;
}

#define COMMON                                                                                               \
    .check = "The sum of each workgroup's block, as 32-bit integers, must equal the host's.",                \
    .work_unit = "B", .work = vb_stream_bytes, .plan = plan_read, .fill = fill, .verify = verify

const struct vb_bench vb_memory_read = {
    .name = "memory/read",
    .revision = 1,
    .summary = "Reads an array once, in one dispatch: the ceiling of a reduction of that size.",
    .axes = {VB_STREAM_BYTES("of the array"), TUNABLES},
    .defaults = VB_CHOICES("bytes=128Ki,256Ki,512Ki,1Mi,4Mi,8Mi,16Mi,32Mi,64Mi,128Mi,256Mi,512Mi,1Gi"),
    .work_formula = "bytes",
    COMMON,
    .summary_sweeps = VB_SWEEPS({"", "bytes", "1Mi,16Mi,64Mi,256Mi,512Mi,1Gi"}),
    .traits.headlines = VB_HEADLINES({"memory/read/*", "memory read", .position = 10, .bandwidth = true,
                                      .limit = "bandwidth", .low_share = 0.6, .full_work = 256e6}),
    .traits.charts = VB_CHARTS({.cases = "memory/read/bytes=*",
                                .name = "memory",
                                .position = 30,
                                .title = "Memory read rate by size",
                                .caption = "A small array costs little more than its dispatch, and a "
                                           "middling one may be served by a cache.",
                                .heading = "Reading an array once",
                                .along = "bytes",
                                .x_label = "Array (bytes)",
                                .y_label = "Rate (B/s)",
                                .x_is_bytes = true}),
};

const struct vb_bench vb_memory_reread = {
    .name = "memory/reread",
    .revision = 1,
    .summary =
        "Reads a small array many times in one dispatch, so that the launch does not hide a cache's speed.",
    .axes = {{"total", "bytes to read, rounded down to a multiple of 16", .min = VB_STREAM_WORD,
              .max = 16 * VB_GIB, .initial = 4 * VB_MIB, .safe = 256 * VB_KIB},
             TUNABLES,
             {"bytes", "of the array: a power of two", .min = VB_STREAM_WORD, .max = VB_GIB,
              .initial = 16 * VB_KIB}},
    .defaults = VB_CHOICES("total=4Mi", "total=4Gi,bytes=16Ki,128Ki,1Mi,16Mi"),
    .work_formula = "total",
    COMMON,
    .never_tuned = "its block size decides which cache serves it",
};
