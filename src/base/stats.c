#include "base/stats.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double vb_quantile(double *values, size_t count, double q) {
    qsort(values, count, sizeof *values, ascending);
    double position = q * (double)(count - 1);
    size_t below = (size_t)position, above = VB_MIN(below + 1, count - 1);
    return values[below] + (position - (double)below) * (values[above] - values[below]);
}

double vb_median(double *values, size_t count) {
    return vb_quantile(values, count, 0.5);
}

double vb_spread(double *values, size_t count) {
    double range = vb_quantile(values, count, 0.75) - vb_quantile(values, count, 0.25);
    double median = fabs(vb_median(values, count));
    return median > 0 && isfinite(range / median) ? range / median : (double)(range > 0);
}

double vb_round5(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.4e", value);
    return strtod(digits, NULL);
}
