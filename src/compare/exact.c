#include "compare/exact.h"

#include <math.h>

// A tail that equals alpha, such as 1 in 20, must pass however it was rounded.
static bool is_rare(double tail, double alpha) {
    return tail <= alpha * (1 + 1e-10);
}

// The orderings with U = u are counted by the coefficient of q^u in the product, over i from 1 to m, of
// (1 - q^(n + i)) / (1 - q^i). Only the lower half is needed.
long vb_rank_limit(size_t m, size_t n, double alpha) {
    if (m > VB_RANK_MOST || n > VB_RANK_MOST)
        return -1;
    double ways[VB_RANK_MOST * VB_RANK_MOST / 2 + 1] = {1}, orderings = 1, tail = 0;
    size_t half = m * n / 2;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = half; u >= n + i; u--)
            ways[u] -= ways[u - n - i];
        for (size_t u = i; u <= half; u++)
            ways[u] += ways[u - i];
        orderings = orderings * (double)(n + i) / (double)i;
    }
    size_t u = 0;
    for (; u <= half; u++) {
        tail += ways[u];
        if (!is_rare(tail / orderings, alpha))
            break;
    }
    return (long)u - 1;
}

// In logarithms, because 2^-n underflows.
long vb_sign_limit(size_t n, double alpha) {
    double log_chance = -(double)n * log(2), tail = 0;
    size_t k = 0;
    for (; k < n; k++) {
        tail += exp(log_chance);
        if (!is_rare(tail, alpha))
            break;
        log_chance += log((double)(n - k) / (double)(k + 1));
    }
    return (long)k - 1;
}
