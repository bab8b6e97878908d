#include "runner/tuning/search.h"

#include "plan/plan.h"
#include "runner/schedule/run.h"
#include "runner/tuning/grid.h"

#include <stdlib.h>
#include <string.h>

// An axis up to SMALL_AXIS is a count, where 3 is as likely as 2 or 4.
enum { MAX_AXIS_VALUES = 64, SMALL_AXIS = 8 };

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

// The configurations around one of them, as a grid with an axis for each of the benchmark's.
struct kernel_grid {
    struct vb_search *search;
    uint64_t values[VB_MAX_AXES][MAX_AXIS_VALUES];
    struct vb_word words[VB_MAX_AXES][MAX_AXIS_VALUES];
    const char *texts[VB_MAX_AXES][MAX_AXIS_VALUES];
};

// Writes the values of one axis, and returns their count. The first is the centre's. It is the only one on an
// axis that is fixed, or that the plan does not use.
static size_t list_values(const struct vb_case *bench_case, const struct vb_case *centre, size_t index,
                          uint64_t values[MAX_AXIS_VALUES]) {
    const struct vb_axis *axis = &bench_case->bench->axes[index];
    uint64_t value = centre->value[index], least = VB_MAX(axis->min, 1);
    size_t count = 0;
    values[count++] = value;
    if (!axis->tunable || bench_case->value[index] || !value)
        return count;
    if (axis->choices) {
        // Choice 0 leaves it to the plan.
        for (uint64_t i = 1; axis->choices[i] && count < MAX_AXIS_VALUES; i++)
            if (i != value)
                values[count++] = i;
    } else if (axis->max <= SMALL_AXIS) {
        for (uint64_t i = least; i <= axis->max; i++)
            if (i != value)
                values[count++] = i;
    } else {
        for (uint64_t i = value; i <= axis->max / 2 && count < MAX_AXIS_VALUES; i *= 2)
            values[count++] = 2 * i;
        for (uint64_t i = value / 2; i >= least && count < MAX_AXIS_VALUES; i /= 2)
            values[count++] = i;
    }
    return count;
}

// Logs a candidate. `fault` is NULL if it has a time.
static bool log_trial(struct vb_search *search, const struct vb_case *candidate, double ns,
                      const struct vb_error *fault, struct vb_error *error) {
    struct vb_trial *trial =
        vb_trial_add(&search->log, fault ? vb_status_of(fault) : VB_VERIFIED, fault ? fault->message : "");
    if (!trial)
        return vb_fail_memory(error);
    trial->ns = fault ? 0 : ns;
    trial->work = vb_case_work(candidate);
    VB_COPY(trial->unit, vb_case_unit(candidate));
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        const struct vb_axis *axis = &candidate->bench->axes[i];
        if (axis->tunable && candidate->value[i] &&
            !vb_values_set_text(&trial->values, axis->name, vb_axis_show(axis, candidate->value[i]).text))
            return vb_fail_memory(error);
    }
    return vb_cases_add(&search->seen, candidate, error);
}

size_t vb_search_trial_number(const struct vb_search *search, const struct vb_case *config) {
    for (size_t i = 0; i < search->seen.count; i++)
        if (vb_config_equal(&search->seen.list[i], config))
            return i + 1;
    return 0;
}

// Times a candidate, unless it has been seen. Its time is 0 if it is rejected. Returns false if the trouble
// is not the candidate's.
static bool try_candidate(struct vb_search *search, const struct vb_case *candidate, double *ns,
                          struct vb_error *error) {
    struct vb_plan plan;
    struct vb_error fault;
    bool planned = vb_plan_build(&plan, candidate, search->caps, &fault);
    const struct vb_case *config = planned ? &plan.config : candidate;
    size_t known = vb_search_trial_number(search, config);
    if (known) {
        *ns = search->log.trials.list[known - 1].ns;
        return true;
    }
    if (planned && vb_case_work(candidate) != vb_case_work(&search->best))
        planned = vb_fail(&fault, VB_ERR_SKIP, "it is other work");
    if (planned && search->time(search->context, config, ns, &fault)) {
        if (*ns * VB_SEARCH_MARGIN < search->best_ns) {
            search->best = *config;
            search->best_ns = *ns;
        }
        return log_trial(search, config, *ns, NULL, error);
    }
    *ns = 0;
    if (vb_ends_run(&fault)) {
        *error = fault;
        return false;
    }
    if (vb_status_of(&fault) != VB_SKIPPED)
        vb_text_add(&search->faults, "%s with %s is rejected: %s\n", vb_case_id(candidate).text,
                    vb_config_show(candidate).text, fault.message);
    return log_trial(search, config, 0, &fault, error);
}

static bool time_choice(void *context, const struct vb_grid_choice *choice, double *ns,
                        struct vb_error *error) {
    struct kernel_grid *grid = context;
    struct vb_case candidate = grid->search->best;
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        candidate.value[i] = grid->values[i][choice->index[i]];
    return try_candidate(grid->search, &candidate, ns, error);
}

static bool is_spent(void *context) {
    const struct kernel_grid *grid = context;
    return grid->search->spent(grid->search->context);
}

// Searches the grid around the best configuration so far.
static bool climb(struct vb_search *search, const struct vb_case *bench_case, struct vb_error *error) {
    struct kernel_grid *grid = calloc(1, sizeof *grid);
    if (!grid)
        return vb_fail_memory(error);
    grid->search = search;
    struct vb_grid_search walk = {
        .axis_count = VB_MAX_AXES, .local = true, .time = time_choice, .spent = is_spent, .context = grid};
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        size_t count = list_values(bench_case, &search->best, i, grid->values[i]);
        for (size_t v = 0; v < count; v++) {
            if (count > 1)
                grid->words[i][v] = vb_axis_show(&bench_case->bench->axes[i], grid->values[i][v]);
            grid->texts[i][v] = grid->words[i][v].text;
        }
        walk.axes[i] = (struct vb_strings){grid->texts[i], count};
    }
    bool ok = vb_grid_search_run(&walk, &(struct vb_grid_choice){{0}}, error);
    search->log.cut_short = walk.cut_short;
    free(grid);
    return ok;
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
    if (!search->time(search->context, &plan.config, &search->best_ns, error)) {
        struct vb_error ignored;
        if (!vb_ends_run(error))
            log_trial(search, &plan.config, 0, error, &ignored);
        return false;
    }
    search->best = plan.config;
    if (!log_trial(search, &plan.config, search->best_ns, NULL, error))
        return false;
    if (hint && keeps_fixed(bench_case, hint) && !search->spent(search->context)) {
        double ns;
        if (!try_candidate(search, hint, &ns, error))
            return false;
        search->hint_tried = true;
        search->hint_faulty = search->faults.length > 0;
    }
    // The plan of a new best configuration may use axes that the earlier one did not.
    struct vb_case before;
    do {
        before = search->best;
        if (!climb(search, bench_case, error))
            return false;
    } while (!search->log.cut_short && !vb_config_equal(&before, &search->best));
    return true;
}

void vb_search_free(struct vb_search *search) {
    vb_cases_free(&search->seen);
    vb_text_free(&search->faults);
    vb_tuning_log_free(&search->log);
}
