#include "result/drift.h"

#include "base/stats.h"

#include <math.h>
#include <string.h>

// The chance that rounds in random order pass for a rise, and the same for a fall.
#define TREND_ALPHA 0.005

// A single odd round is an interruption, not a step.
enum { SHORTEST_STEP = 2 };

struct range {
    double low, high;
};

static struct range range_of(const double *values, size_t count) {
    struct range range = {values[0], values[0]};
    for (size_t i = 1; i < count; i++)
        range = (struct range){fmin(range.low, values[i]), fmax(range.high, values[i])};
    return range;
}

// A step is two levels, with a gap between them that is wider than the level that has more rounds.
static bool steps_at(const double *values, size_t count, size_t at) {
    struct range early = range_of(values, at), late = range_of(values + at, count - at);
    struct range longer = 2 * at >= count ? early : late;
    double top = fmin(early.high, late.high), gap = fmax(early.low, late.low) - top;
    return gap > VB_DRIFT_SIZE * top && gap > longer.high - longer.low;
}

// Returns the chance that at most `most` pairs of `count` values in random order are out of order.
static double chance_of_order(size_t count, size_t most) {
    double at_most[VB_DRIFT_MOST * VB_DRIFT_MOST / 2];
    for (size_t k = 0; k <= most; k++)
        at_most[k] = 1;
    // The nth value is as likely to be out of order with 0, 1, ... or all of those before it.
    for (size_t n = 2; n <= count; n++)
        for (size_t k = most + 1; k--;) {
            for (size_t j = 1; j < n && j <= k; j++)
                at_most[k] += at_most[k - j];
            at_most[k] /= (double)n;
        }
    return at_most[most];
}

static double median_of(const double *values, size_t count) {
    double sorted[VB_DRIFT_MOST];
    memcpy(sorted, values, count * sizeof *values);
    return vb_median(sorted, count);
}

// Applies the exact Mann-Kendall test, if the first and last thirds are far enough apart. A tie counts
// against a trend.
static bool trends(const double *values, size_t count) {
    size_t third = count / 3, against = 0;
    double first = median_of(values, third), last = median_of(values + count - third, third);
    if (fabs(last - first) <= VB_DRIFT_SIZE * fmin(first, last))
        return false;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            against += last > first ? values[j] <= values[i] : values[j] >= values[i];
    return 4 * against < count * (count - 1) && chance_of_order(count, against) <= TREND_ALPHA;
}

bool vb_drifts(const double *medians, size_t count) {
    if (count < VB_DRIFT_FEWEST)
        return false;
    double values[VB_DRIFT_MOST];
    size_t taken = VB_MIN(count, VB_DRIFT_MOST);
    for (size_t i = 0; i < taken; i++)
        values[i] = medians[i * (count - 1) / (taken - 1)];
    for (size_t at = SHORTEST_STEP; at + SHORTEST_STEP <= taken; at++)
        if (steps_at(values, taken, at))
            return true;
    return trends(values, taken);
}
