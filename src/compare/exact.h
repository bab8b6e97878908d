// Limits from exact distributions. Each is one-sided, and is -1 if no outcome is as rare as `alpha`, which is
// below a half.
#pragma once

#include "base/common.h"

enum { VB_RANK_MOST = 64 };

// The largest u with P(U <= u) <= alpha, for the Mann-Whitney U of samples of m and n, up to VB_RANK_MOST.
long vb_rank_limit(size_t m, size_t n, double alpha);

// The largest k with P(X <= k) <= alpha, where X counts the heads in n fair tosses.
long vb_sign_limit(size_t n, double alpha);
