// Every benchmark, in the order in which they run. A family's benchmarks are adjacent.
#pragma once

#include "plan/bench.h"

extern const struct vb_bench *const vb_benches[];
extern const size_t vb_bench_count;
