#include "runner/selection/summary.h"

#include "benches/list.h"
#include "plan/plan.h"

#include <stdlib.h>

void vb_summary_set_sampling(struct vb_sampling *sampling) {
    sampling->rounds = 6;
    sampling->samples = 3;
}

// A summary runs about 30 iterations of each of 14 cases, so this bounds its whole time.
static double iteration_budget(const struct vb_run *run) {
    if (run->settings.sampling.max_time_ns > 0)
        return run->settings.sampling.max_time_ns;
    return (run->caps.type == VB_SOFTWARE ? 40 : 20) * VB_MS;
}

bool vb_sweep_expand(struct vb_cases *cases, const struct vb_bench *bench, const struct vb_sweep *sweep,
                     struct vb_error *error) {
    struct vb_assignments *assignments = malloc(sizeof *assignments);
    if (!assignments)
        return vb_fail_memory(error);
    struct vb_case base = vb_case_initial(bench);
    struct vb_word size, axis;
    bool ok = true;
    for (const char *sizes = sweep->sizes; ok && vb_next_word(&sizes, ",", &size);) {
        struct vb_phrase text = vb_phrase("%s", sweep->fixed);
        for (const char *axes = sweep->along; vb_next_word(&axes, ",", &axis);)
            VB_EXTEND(text.text, "%s%s=%s", text.text[0] ? "," : "", axis.text, size.text);
        assignments->count = 0;
        ok = vb_assignments_parse(assignments, text.text, error);
        ok = ok && vb_cases_expand(cases, &base, assignments, false, error);
    }
    free(assignments);
    return ok;
}

// Fails with VB_ERR_SKIP if the case is beyond the device, or is predicted to be too slow for a summary.
static bool check_case(struct vb_run *run, const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_plan plan;
    double budget = iteration_budget(run), ns;
    if (!vb_plan_build(&plan, bench_case, &run->caps, error))
        return false;
    if (!vb_predict(&run->predictor, bench_case, plan.quadratic, budget, &ns, error))
        return false;
    return ns <= budget || vb_fail(error, VB_ERR_SKIP, "too slow for a summary");
}

// If no size suits the device, the smallest is chosen. So is a case whose probe goes wrong. The run then
// records what is the matter with it.
static bool choose_size(struct vb_run *run, const struct vb_cases *sizes, size_t *chosen,
                        struct vb_error *error) {
    for (*chosen = sizes->count - 1; *chosen > 0; --*chosen) {
        if (check_case(run, &sizes->list[*chosen], error))
            return true;
        if (vb_ends_run(error))
            return false;
        if (vb_status_of(error) != VB_SKIPPED)
            return true;
    }
    return true;
}

// Adds the default case that bounds `chosen` at the same size, if its ceiling is of that kind.
static void add_bound(struct vb_string_list *ids, const struct vb_case *chosen,
                      const struct vb_ceiling *ceiling, const struct vb_cases *defaults) {
    if (!ceiling->same_size || !vb_id_selects(vb_case_id(chosen).text, ceiling->cases))
        return;
    for (size_t i = 0; i < defaults->count; i++) {
        struct vb_id id = vb_case_id(&defaults->list[i]);
        if (vb_id_selects(id.text, ceiling->bound) &&
            vb_case_work(&defaults->list[i]) == vb_case_work(chosen))
            vb_string_list_add(ids, "%s", id.text);
    }
}

bool vb_sweep_choose(struct vb_case *chosen, struct vb_run *run, const struct vb_bench *bench,
                     const struct vb_sweep *sweep, struct vb_error *error) {
    struct vb_cases sizes = {0};
    size_t index;
    bool ok = vb_sweep_expand(&sizes, bench, sweep, error);
    if (ok && !sizes.list)
        ok = vb_fail(error, VB_ERR_SKIP, "a sweep of %s has no sizes", bench->name);
    ok = ok && choose_size(run, &sizes, &index, error);
    if (ok) {
        *chosen = sizes.list[index];
        chosen->asked = true;
    }
    vb_cases_free(&sizes);
    return ok;
}

static bool add_sweep(struct vb_string_list *ids, struct vb_run *run, const struct vb_bench *bench,
                      const struct vb_sweep *sweep, const struct vb_cases *defaults, struct vb_error *error) {
    struct vb_case chosen;
    if (!vb_sweep_choose(&chosen, run, bench, sweep, error))
        return false;
    vb_string_list_add(ids, "%s", vb_case_id(&chosen).text);
    // Any benchmark may declare the ceiling of another.
    for (size_t b = 0; b < vb_bench_count; b++)
        for (size_t i = 0; i < vb_benches[b]->traits.ceilings.count; i++)
            add_bound(ids, &chosen, &vb_benches[b]->traits.ceilings.list[i], defaults);
    return true;
}

bool vb_summary_select(struct vb_case_set *set, struct vb_run *run, struct vb_error *error) {
    struct vb_string_list ids = {0};
    struct vb_cases defaults;
    bool ok = vb_select(&(struct vb_selection){0}, &defaults, error);
    for (size_t b = 0; ok && b < vb_bench_count; b++)
        for (const struct vb_sweep *sweep = vb_benches[b]->summary_sweeps; ok && sweep && sweep->sizes;
             sweep++)
            ok = add_sweep(&ids, run, vb_benches[b], sweep, &defaults, error);
    if (ok && ids.failed)
        ok = vb_fail_memory(error);
    ok = ok && vb_case_set_select(set, &(struct vb_selection){.filters = vb_string_list_view(&ids)}, error);
    for (size_t i = 0; ok && i < set->selected.count; i++)
        set->selected.list[i].asked = true;
    vb_cases_free(&defaults);
    vb_string_list_free(&ids);
    return ok;
}
