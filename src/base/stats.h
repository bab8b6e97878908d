// Order statistics. Each function sorts `values` in place, and needs at least one.
#pragma once

#include "base/common.h"

// Interpolates linearly between order statistics, as R's and NumPy's defaults do.
double vb_quantile(double *values, size_t count, double q);
double vb_median(double *values, size_t count);

// Returns the interquartile range divided by the median, or 1 if the median is too small to divide by.
double vb_spread(double *values, size_t count);

// Rounds to five significant digits, which is the precision of a result file.
double vb_round5(double value);
