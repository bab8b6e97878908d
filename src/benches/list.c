#include "benches/list.h"

#include "benches/alu/list.h"
#include "benches/atomic/list.h"
#include "benches/dispatch/list.h"
#include "benches/memory/list.h"
#include "benches/offload/list.h"
#include "benches/pipeline/list.h"
#include "benches/scaling/list.h"
#include "benches/startup/list.h"
#include "benches/subgroup/list.h"

// clang-format off
#define BENCHES(X) \
    STARTUP(X) PIPELINE(X) DISPATCH(X) OFFLOAD(X) MEMORY(X) ALU(X) \
    X(vb_matmul_naive) \
    X(vb_matmul_tiled) \
    X(vb_reduce_shared) \
    X(vb_reduce_shuffle) \
    X(vb_reduce_arithmetic) \
    X(vb_reduce_atomic) \
    SUBGROUP(X) \
    X(vb_atomic_global) \
    X(vb_atomic_shared) \
    X(vb_atomic_histogram) \
    ATOMIC(X) SCALING(X)
// clang-format on

#define DECLARE(name) extern const struct vb_bench name;
#define ENTRY(name) &(name),

BENCHES(DECLARE)
const struct vb_bench *const vb_benches[] = {BENCHES(ENTRY)};
const size_t vb_bench_count = VB_COUNT(vb_benches); // NOLINT(bugprone-sizeof-expression)
