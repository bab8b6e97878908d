#include "result/legacy.h"

#include <string.h>

static const struct vb_ceiling ceilings[] = {
    {"matmul/naive/type=f64,*", "alu/fma/type=f64,*"},
    {"matmul/naive/*", "alu/fma/type=f32,*"},
    {"matmul/tiled/type=f64,*", "alu/fma/type=f64,*"},
    {"matmul/tiled/type=i8,*", "alu/dot/type=i8,*"},
    {"matmul/tiled/*", "alu/fma/type=f32,*"},
    {"matmul/coopmat*/type=f16,*", "alu/coopmat/type=f16,*"},
    {"matmul/coopmat*/type=i8,*", "alu/coopmat/type=i8,*"},
    {"matmul/coopmat*/type=bf16,*", "alu/coopmat/type=bf16,*"},
    {"matmul/coopmat*/type=e4m3,*", "alu/coopmat/type=e4m3,*"},
    {"matmul/coopmat*/type=e5m2,*", "alu/coopmat/type=e5m2,*"},
    {"reduce/*", "memory/read/*", .same_size = true},
    {"scaling/sum/*", "memory/read/*", .same_size = true},
};

static const struct vb_headline headlines[] = {
    {"memory/read/*", "memory read", .position = 10, .bandwidth = true, .limit = "bandwidth",
     .low_share = 0.6, .full_work = 256e6},
    {"memory/copy/*", "memory copy", .position = 20, .bandwidth = true, .limit = "bandwidth",
     .low_share = 0.55, .full_work = 256e6},
    {"memory/upload/bytes=*", "upload", .position = 30, .bandwidth = true, .limit = "link",
     .full_work = 16e6},
    {"memory/download/bytes=*", "download", .position = 40, .bandwidth = true, .limit = "link",
     .full_work = 16e6},
    {"alu/fma/type=f32,*", "f32 multiply-add", .position = 50, .limit = "f32", .low_share = 0.6,
     .full_work = 8e9},
    {"alu/fma/type=f16,*", "f16 multiply-add", .position = 60, .full_work = 8e9},
    {"alu/fma/type=f64,*", "f64 multiply-add", .position = 70, .full_work = 8e9},
    {"alu/dot/type=i8,*", "i8 dot product", .position = 80, .full_work = 8e9},
    {"alu/coopmat/type=f16,sums=,*", "f16 coopmat peak", .position = 85, .full_work = 64e9},
    {"matmul/*/type=f32,*", "f32 matmul", .position = 90, .ceiling = "of the f32 multiply-add peak",
     .low_share = 0.25, .full_work = 16e9},
    {"matmul/tiled/type=f16,*", "f16 matmul", .position = 100, .ceiling = "of the f32 multiply-add peak",
     .low_share = 0.2, .full_work = 16e9},
    {"matmul/*/type=f64,*", "f64 matmul", .position = 110, .ceiling = "of the f64 multiply-add peak",
     .full_work = 16e9},
    {"matmul/coopmat/type=f16,sums=,*", "f16 coopmat matmul", .position = 120,
     .ceiling = "of the f16 cooperative-matrix peak", .low_share = 0.2, .full_work = 128e9},
    {"matmul/coopmat/type=i8,*", "i8 coopmat matmul", .position = 130,
     .ceiling = "of the i8 cooperative-matrix peak", .full_work = 128e9},
    {"reduce/shuffle/type=f32,op=sum,*", "f32 sum by shuffles", .position = 140, .bandwidth = true,
     .ceiling = "of memory read at that size", .low_share = 0.5, .full_work = 256e6},
    {"atomic/global/type=u32,op=add,addresses=1048576,*", "u32 atomic add", .position = 150,
     .full_work = 16e6},
};

static const struct vb_sweep_chart charts[] = {
    {.cases = "matmul/tiled/type=f32,m=*,n=*,k=*",
     .name = "matmul",
     .position = 10,
     .title = "Matmul rate by size",
     .caption = "Small products cannot fill a device. A whisker is the interquartile range of the rounds.",
     .heading = "Tiled f32 matmul, n x n",
     .along = "m,n,k",
     .x_label = "n (rows and columns)",
     .y_label = "Rate (FLOP/s)",
     .even_only = true},
    {.cases = "reduce/shuffle/type=f32,op=sum,n=*,finish=pass",
     .name = "reduce",
     .position = 20,
     .title = "Reduction rate by size",
     .caption =
         "The bytes of input that a sum takes in a second. Memory read, at the same size, is its ceiling.",
     .heading = "f32 sum by subgroup shuffles",
     .along = "n",
     .x_label = "Array (elements)",
     .y_label = "Rate (B/s)",
     .even_only = true},
    {.cases = "memory/read/bytes=*",
     .name = "memory",
     .position = 30,
     .title = "Memory read rate by size",
     .caption =
         "A small array costs little more than its dispatch, and a middling one may be served by a cache.",
     .heading = "Reading an array once",
     .along = "bytes",
     .x_label = "Array (bytes)",
     .y_label = "Rate (B/s)",
     .x_is_bytes = true},
    {.cases = "atomic/global/type=u32,op=add,addresses=*,n=1048576",
     .name = "atomics",
     .position = 40,
     .title = "Atomics by contention",
     .caption = "The same number of additions, spread over more and more addresses.",
     .heading = "1Mi atomic u32 additions in a buffer",
     .along = "addresses",
     .x_label = "Addresses that share them (fewer is more contention)",
     .y_label = "Rate (additions/s)",
     .larger_cases = "atomic/global/type=u32,op=add,addresses=*,n=16777216",
     .larger_heading = "16Mi atomic u32 additions in a buffer"},
    {.cases = "memory/latency/bytes=*,steps=*",
     .name = "latency",
     .position = 50,
     .title = "The latency staircase",
     .caption =
         "Each load waits for the one before. The time steps up where the working set outgrows a cache.",
     .heading = "One invocation following random links",
     .along = "bytes",
     .x_label = "Working set (bytes)",
     .y_label = "Time for one load",
     .x_is_bytes = true,
     .y_is_time = true},
};

static const struct vb_metric_order metric_orders[] = {
    {"startup/*",
     "loader instance device warmup allocation shader_module pipeline upload record first_submit download "
     "rest second_submit first_queue reused second_device its_creation its_pipeline"},
    {"pipeline/*", "cold disk memory file changed threads cold_create disk_create memory_create file_create "
                   "changed_create threads_create"},
    {"dispatch/*", "cpu each record submit queued execute wake to_start deviation"},
    {"offload/*", "allocate upload dispatch download free kernel warm resident c_loop pipeline first_job"},
    {"atomic/race", "lost kept"},
    {"scaling/sum", "summed longest elapsed"},
};

// Those versions gave a skip's cause only as the start of its reason, and said only in a metric's note that
// the host's clock had stood in for the device's.
void vb_legacy_upgrade(struct vb_record *record) {
    static const char by_host[] = "timed by the host's clock";
    record->vendor_specific |= vb_id_matches(record->id, "matmul/coopmat2");
    const char *colon = strstr(record->reason, ": ");
    if (record->status == VB_SKIPPED && colon && !record->cause[0])
        VB_FORMAT(record->cause, "%.*s", (int)(colon - record->reason), record->reason);
    for (size_t i = 0; i < record->metric_count; i++) {
        struct vb_metric *metric = &record->metrics[i];
        metric->by_host |= metric->clock == VB_CLOCK_HOST && !strncmp(metric->note, by_host, strlen(by_host));
    }
}

// Older files have the first selector of each pair. A headline applies to every run of a report, and in a
// newer run that selector would also find cases of another kind.
static const char *narrowed(const char *selector) {
    static const char *const pairs[][2] = {
        {"memory/upload/*", "memory/upload/bytes=*"},
        {"memory/download/*", "memory/download/bytes=*"},
        {"alu/coopmat/type=f16,*", "alu/coopmat/type=f16,sums=,*"},
        {"matmul/coopmat/type=f16,*", "matmul/coopmat/type=f16,sums=,*"},
    };
    for (size_t i = 0; i < VB_COUNT(pairs); i++)
        if (!strcmp(selector, pairs[i][0]))
            return pairs[i][1];
    return selector;
}

const struct vb_headline *vb_legacy_headline(const struct vb_headline *headline) {
    const char *cases = narrowed(headline->cases);
    bool outdated = headline->full_work <= 0 || cases != headline->cases;
    for (size_t i = 0; outdated && i < VB_COUNT(headlines); i++)
        if (!strcmp(headlines[i].cases, cases) && !strcmp(headlines[i].label, headline->label))
            return &headlines[i];
    return headline;
}

struct vb_traits vb_result_traits(const struct vb_result *result) {
    if (!result->header.has_traits)
        return (struct vb_traits){{ceilings, VB_COUNT(ceilings)},
                                  {headlines, VB_COUNT(headlines)},
                                  {charts, VB_COUNT(charts)},
                                  {metric_orders, VB_COUNT(metric_orders)}};
    struct vb_traits traits = result->header.traits;
    traits.ceilings.count = VB_MIN(traits.ceilings.count, VB_MAX_TRAITS);
    traits.headlines.count = VB_MIN(traits.headlines.count, VB_MAX_TRAITS);
    traits.charts.count = VB_MIN(traits.charts.count, VB_MAX_TRAITS);
    traits.metric_orders.count = VB_MIN(traits.metric_orders.count, VB_MAX_TRAITS);
    return traits;
}
