// CMakeLists.txt compiles this file with -O3 and without sanitizers, whatever the build type.
#include "benches/offload/offload.h"

void vb_loop_add(const float *restrict a, const float *restrict b, float *restrict c, size_t n,
                 size_t steps) {
    (void)n;
    for (size_t i = 0; i < steps; i++)
        c[i] = a[i] + b[i];
}

// In this order the inner loop walks along rows, and is vectorised without reordering any sum.
void vb_loop_matmul(const float *restrict a, const float *restrict b, float *restrict c, size_t n,
                    size_t steps) {
    for (size_t i = 0; i < steps; i++) {
        for (size_t j = 0; j < n; j++)
            c[i * n + j] = 0;
        for (size_t k = 0; k < n; k++)
            for (size_t j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
}
