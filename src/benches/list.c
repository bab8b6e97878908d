#include "benches/list.h"

// clang-format off
#define BENCHES(X) \
    X(vb_startup_first_call) \
    X(vb_startup_warmed_call) \
    X(vb_startup_queues) \
    X(vb_pipeline_caches) \
    X(vb_dispatch_wait) \
    X(vb_dispatch_split) \
    X(vb_dispatch_batch) \
    X(vb_offload_add) \
    X(vb_offload_matmul) \
    X(vb_offload_overlap) \
    X(vb_memory_read) \
    X(vb_memory_reread) \
    X(vb_memory_write) \
    X(vb_memory_copy) \
    X(vb_memory_triad) \
    X(vb_memory_image) \
    X(vb_memory_latency) \
    X(vb_memory_shared) \
    X(vb_memory_upload) \
    X(vb_memory_download) \
    X(vb_alu_fma) \
    X(vb_alu_dot) \
    X(vb_alu_coopmat) \
    X(vb_alu_convert) \
    X(vb_alu_special) \
    X(vb_matmul_naive) \
    X(vb_matmul_tiled) \
    X(vb_matmul_coopmat) \
    X(vb_matmul_coopmat2) \
    X(vb_matmul_quantized) \
    X(vb_reduce_shared) \
    X(vb_reduce_shuffle) \
    X(vb_reduce_arithmetic) \
    X(vb_reduce_atomic) \
    X(vb_scan_passes) \
    X(vb_scan_lookback) \
    X(vb_subgroup_cosine) \
    X(vb_subgroup_latency) \
    X(vb_subgroup_throughput) \
    X(vb_atomic_global) \
    X(vb_atomic_shared) \
    X(vb_atomic_histogram) \
    X(vb_atomic_race) \
    X(vb_atomic_latency) \
    X(vb_scaling_resident) \
    X(vb_scaling_spread) \
    X(vb_scaling_serial) \
    X(vb_scaling_sum)
// clang-format on

#define DECLARE(name) extern const struct vb_bench name;
#define ENTRY(name) &(name),

BENCHES(DECLARE)
const struct vb_bench *const vb_benches[] = {BENCHES(ENTRY)};
const size_t vb_bench_count = VB_COUNT(vb_benches); // NOLINT(bugprone-sizeof-expression)
