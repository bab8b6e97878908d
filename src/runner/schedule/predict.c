#include "runner/schedule/predict.h"

#include <stdlib.h>

// A short time is mostly overhead and idle cores, so scaling it up gives only an upper bound. One this long
// scales well.
#define BELIEVABLE (8 * VB_MS)

// A probe is sized to take no longer than this.
#define PROBE_LIMIT (40 * VB_MS)

// A prediction looks at this many of the latest timings. Cases run in sweeps, so the useful ones are there.
enum { RECENT_TIMINGS = 1024 };

// A case runs about ninety iterations, so a limit on one of them bounds its whole time.
double vb_time_budget(const struct vb_caps *caps) {
    return (caps->type == VB_SOFTWARE ? 50 : 100) * VB_MS;
}

// A prediction can be well out, so this is at most half of the time after which the system resets the GPU.
double vb_watchdog_limit(const struct vb_caps *caps) {
    // Nothing resets a software device.
    if (caps->type == VB_SOFTWARE)
        return 5 * VB_SECOND;
    // The shortest limit for these is that of Windows, 2 s.
    if (caps->vendor == VB_VENDOR_NVIDIA || caps->vendor == VB_VENDOR_AMD)
        return 1 * VB_SECOND;
    // Intel's Linux drivers reset an engine that has not been preempted in 640 ms. Any other vendor's GPU is
    // given no more than Intel's.
    return 250 * VB_MS;
}

bool vb_predictor_learn(struct vb_predictor *predictor, const struct vb_case *bench_case, double ns,
                        struct vb_error *error) {
    struct vb_timing *added = VB_APPEND(predictor->known.list, predictor->known.count, error);
    if (added)
        *added = (struct vb_timing){*bench_case, ns};
    return added != NULL;
}

void vb_predictor_free(struct vb_predictor *predictor) {
    free(predictor->known.list);
    predictor->known.list = NULL;
    predictor->known.count = 0;
}

// Whether `small` is the same kernel, no larger on any size axis, and equal on the others.
static bool is_within(const struct vb_case *small, const struct vb_case *large) {
    if (small->bench != large->bench)
        return false;
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        bool is_smaller = large->bench->axes[i].safe && small->value[i] < large->value[i];
        if (small->value[i] != large->value[i] && !is_smaller)
            return false;
    }
    return true;
}

// Returns the product of the size axes. One axis of a host benchmark may stand for several, as the n of a
// square matmul does, so there it is the work.
static double volume(const struct vb_case *bench_case) {
    if (bench_case->bench->host && bench_case->bench->work)
        return vb_case_work(bench_case);
    double product = 1;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        product *= bench_case->bench->axes[i].safe ? (double)bench_case->value[i] : 1;
    return product;
}

static struct vb_timing *largest_within(const struct vb_predictor *predictor,
                                        const struct vb_case *bench_case) {
    struct vb_timing *best = NULL;
    size_t oldest = predictor->known.count - VB_MIN(predictor->known.count, RECENT_TIMINGS);
    for (size_t i = oldest; i < predictor->known.count; i++) {
        struct vb_timing *timing = &predictor->known.list[i];
        if (is_within(&timing->bench_case, bench_case) &&
            (!best || volume(&timing->bench_case) >= volume(&best->bench_case)))
            best = timing;
    }
    return best;
}

static double scale(const struct vb_timing *from, const struct vb_case *to, bool quadratic) {
    double ratio = volume(to) / volume(&from->bench_case);
    return from->ns * ratio * (quadratic ? ratio : 1);
}

// Halves the size that is furthest above that of `floor`. Returns false if none is above it.
static bool halve(struct vb_case *bench_case, const struct vb_case *floor) {
    size_t widest = 0;
    double most = 1;
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        double ratio =
            bench_case->bench->axes[i].safe ? (double)bench_case->value[i] / (double)floor->value[i] : 0;
        if (ratio > most) {
            most = ratio;
            widest = i;
        }
    }
    if (most > 1)
        bench_case->value[widest] = VB_MAX(bench_case->value[widest] / 2, floor->value[widest]);
    return most > 1;
}

static struct vb_case safe_size(const struct vb_case *bench_case) {
    struct vb_case safe = *bench_case;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        if (bench_case->bench->axes[i].safe)
            safe.value[i] = VB_MIN(bench_case->value[i], bench_case->bench->axes[i].safe);
    return safe;
}

// Times `base` again before it rules a case out. Noise only adds time, so the shortest is kept. `excess` is
// the prediction from `base` divided by its limit.
static bool recheck(struct vb_predictor *predictor, struct vb_timing *base, double excess,
                    struct vb_error *error) {
    double allowed = base->ns / excess;
    for (; base->ns > allowed && base->ns >= BELIEVABLE && base->rechecks < predictor->rechecks;
         base->rechecks++) {
        double again;
        if (!predictor->probe(predictor->context, &base->bench_case, &again, error))
            return false;
        base->ns = VB_MIN(base->ns, again);
    }
    return true;
}

bool vb_predict(struct vb_predictor *predictor, const struct vb_case *bench_case, bool quadratic,
                double limit, double *ns, struct vb_error *error) {
    struct vb_case next = safe_size(bench_case);
    *ns = 0;
    if (volume(&next) >= volume(bench_case))
        return true;
    for (;;) {
        struct vb_timing *base = largest_within(predictor, bench_case);
        if (base) {
            if (!recheck(predictor, base, scale(base, bench_case, quadratic) / limit, error))
                return false;
            *ns = scale(base, bench_case, quadratic);
            if (*ns <= limit || base->ns >= BELIEVABLE)
                return true;
            next = *bench_case;
            while (scale(base, &next, quadratic) > VB_MIN(limit, PROBE_LIMIT) &&
                   halve(&next, &base->bench_case))
                continue;
            if (volume(&next) <= volume(&base->bench_case))
                return true;
        }
        double measured;
        if (!predictor->probe(predictor->context, &next, &measured, error))
            return false;
        if (!vb_predictor_learn(predictor, &next, measured, error))
            return false;
    }
}
