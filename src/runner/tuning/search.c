#include "runner/tuning/search.h"

#include "plan/plan.h"

#include <string.h>

// A candidate must be this much faster to become the best, or the search would wander on noise.
#define MARGIN 1.01

// An axis up to SMALL_AXIS is a count, where 3 is as likely as 2 or 4.
enum { MAX_NEIGHBOURS = 16, SMALL_AXIS = 8 };

const char *vb_search_refusal(const struct vb_bench *bench) {
    bool tunable = false;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        tunable |= bench->axes[i].tunable;
    if (!tunable || bench->host || !bench->verify)
        return tunable ? "it is not a kernel whose output is checked" : "it has no tunable axis";
    return bench->never_tuned;
}

bool vb_config_equal(const struct vb_case *a, const struct vb_case *b) {
    return !memcmp(a->value, b->value, sizeof a->value);
}

struct vb_case vb_config_cleared(const struct vb_case *bench_case) {
    struct vb_case cleared = *bench_case;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        if (bench_case->bench->axes[i].tunable)
            cleared.value[i] = 0;
    return cleared;
}

struct vb_id vb_config_show(const struct vb_case *config) {
    struct vb_id shown = {""};
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        const struct vb_axis *axis = &config->bench->axes[i];
        if (axis->tunable && config->value[i])
            VB_EXTEND(shown.text, "%s%s=%s", shown.text[0] ? "," : "", axis->name,
                      vb_axis_show(axis, config->value[i]).text);
    }
    return shown;
}

// Writes the values to try next on one axis, and returns their count. There are none on an axis that is
// fixed, or that the plan does not use. `far` adds longer steps, which pass over an invalid value.
static size_t neighbours(const struct vb_case *bench_case, const struct vb_case *from, size_t index, bool far,
                         uint64_t values[MAX_NEIGHBOURS]) {
    const struct vb_axis *axis = &bench_case->bench->axes[index];
    uint64_t value = from->value[index];
    size_t count = 0;
    if (!axis->tunable || bench_case->value[index] || !value)
        return 0;
    // Choice 0 leaves it to the plan.
    for (uint64_t i = 1; axis->choices && axis->choices[i] && count < MAX_NEIGHBOURS; i++)
        if (i != value)
            values[count++] = i;
    uint64_t one = axis->max <= SMALL_AXIS;
    const uint64_t steps[] = {vb_mul(value, 2), value / 2,        value + one,
                              value - one,      vb_mul(value, 4), value / 4};
    for (size_t i = 0; !axis->choices && i < (far ? VB_COUNT(steps) : 2); i++)
        if (steps[i] != value && steps[i] >= VB_MAX(axis->min, 1) && steps[i] <= axis->max)
            values[count++] = steps[i];
    return count;
}

// Times a candidate, unless it has been seen. Returns false if the trouble is not the candidate's.
static bool try_candidate(struct vb_search *search, const struct vb_case *candidate, struct vb_error *error) {
    struct vb_plan plan;
    double ns;
    for (size_t i = 0; i < search->seen.count; i++)
        if (vb_config_equal(&search->seen.list[i], candidate))
            return true;
    search->cut_short = search->cut_short || search->spent(search->context);
    if (search->cut_short)
        return true;
    if (!vb_cases_add(&search->seen, candidate, error))
        return false;
    bool planned = vb_plan_build(&plan, candidate, search->caps, error);
    if (planned && vb_case_work(candidate) != vb_case_work(&search->best))
        planned = vb_fail(error, VB_ERR_SKIP, "it is other work");
    if (planned && search->time(search->context, &plan.config, &ns, error)) {
        search->timed++;
        if (ns * MARGIN < search->best_ns) {
            search->best = plan.config;
            search->best_ns = ns;
        }
    } else if (error->code == VB_ERR_CANCELLED || error->code == VB_ERR_NO_DEVICE) {
        return false;
    } else if (error->code == VB_ERR_SKIP || error->code == VB_ERR_MEMORY) {
        search->pruned++;
    } else {
        search->faulty++;
        vb_text_add(&search->faults, "%s with %s is rejected: %s\n", vb_case_id(candidate).text,
                    vb_config_show(candidate).text, error->message);
    }
    return true;
}

static bool try_axis(struct vb_search *search, const struct vb_case *bench_case, struct vb_case from,
                     size_t axis, bool far, struct vb_error *error) {
    uint64_t values[MAX_NEIGHBOURS];
    for (size_t i = 0, count = neighbours(bench_case, &from, axis, far, values); i < count; i++) {
        from.value[axis] = values[i];
        if (!try_candidate(search, &from, error))
            return false;
    }
    return true;
}

// A tile's shape often changes only through two axes at once: each step alone is invalid, or slower.
static bool try_pairs(struct vb_search *search, const struct vb_case *bench_case, struct vb_error *error) {
    const struct vb_case centre = search->best;
    for (size_t first = 0; first < VB_MAX_AXES && vb_config_equal(&centre, &search->best); first++) {
        uint64_t values[MAX_NEIGHBOURS];
        struct vb_case from = centre;
        for (size_t i = 0, count = neighbours(bench_case, &centre, first, false, values); i < count; i++) {
            from.value[first] = values[i];
            for (size_t second = first + 1; second < VB_MAX_AXES; second++)
                if (!try_axis(search, bench_case, from, second, false, error))
                    return false;
        }
    }
    return true;
}

static bool keeps_fixed(const struct vb_case *bench_case, const struct vb_case *hint) {
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        if (bench_case->value[i] && bench_case->value[i] != hint->value[i])
            return false;
    return true;
}

bool vb_search_run(struct vb_search *search, const struct vb_case *bench_case, const struct vb_case *hint,
                   struct vb_error *error) {
    struct vb_plan plan;
    if (!vb_plan_build(&plan, bench_case, search->caps, error))
        return false;
    if (!vb_cases_add(&search->seen, &plan.config, error))
        return false;
    if (!search->time(search->context, &plan.config, &search->best_ns, error))
        return false;
    search->best = plan.config;
    search->timed = 1;
    if (hint && keeps_fixed(bench_case, hint)) {
        if (!try_candidate(search, hint, error))
            return false;
        search->hint_tried = !search->cut_short;
        search->hint_faulty = search->faulty > 0;
    }
    struct vb_case before;
    do {
        before = search->best;
        for (size_t axis = 0; axis < VB_MAX_AXES; axis++)
            if (!try_axis(search, bench_case, search->best, axis, true, error))
                return false;
        if (vb_config_equal(&before, &search->best) && !try_pairs(search, bench_case, error))
            return false;
    } while (!vb_config_equal(&before, &search->best));
    return true;
}

void vb_search_free(struct vb_search *search) {
    vb_cases_free(&search->seen);
    vb_text_free(&search->faults);
}
