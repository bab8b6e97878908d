// Order statistics. Each function sorts `values` in place, and needs at least one.
#pragma once

#include "base/common.h"

// Interpolates linearly between order statistics, as R's and NumPy's defaults do.
double vb_quantile(double *values, size_t count, double q);
double vb_median(double *values, size_t count);

// The interquartile range over the median. Always finite: 1 where the median is too small to divide by.
double vb_spread(double *values, size_t count);

// To five significant digits, the precision of a result file.
double vb_round5(double value);
