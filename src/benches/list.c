#include "benches/list.h"

// clang-format off
#define BENCHES(X) \
    X(vb_matmul_naive) \
    X(vb_matmul_tiled) \
    X(vb_reduce_shared) \
    X(vb_reduce_shuffle) \
    X(vb_reduce_arithmetic) \
    X(vb_reduce_atomic) \
    X(vb_atomic_global) \
    X(vb_atomic_shared) \
    X(vb_atomic_histogram)
// clang-format on

#define DECLARE(name) extern const struct vb_bench name;
#define ENTRY(name) &(name),

BENCHES(DECLARE)
const struct vb_bench *const vb_benches[] = {BENCHES(ENTRY)};
const size_t vb_bench_count = VB_COUNT(vb_benches); // NOLINT(bugprone-sizeof-expression)
