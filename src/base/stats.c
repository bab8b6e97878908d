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

// Powers of ten up to 1e22 are exact, so this finds only values that printing would leave as they are.
static bool has_five_digits(double value) {
    double scale = 1;
    if (value >= 1e5) {
        while (scale < 1e22 && value >= 1e5 * scale)
            scale *= 10;
        return value < 1e5 * scale && rint(value / scale) * scale == value;
    }
    while (scale < 1e22 && value * scale < 1e4)
        scale *= 10;
    return value >= 0 && rint(value * scale) / scale == value;
}

double vb_round5(double value) {
    // Stored samples are rounded already, and printing each again would double the time to read a file.
    if (has_five_digits(value))
        return value;
    char digits[32];
    snprintf(digits, sizeof digits, "%.4e", value);
    return strtod(digits, NULL);
}
