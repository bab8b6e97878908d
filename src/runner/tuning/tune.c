#include "runner/tuning/tune.h"

#include "base/system.h"
#include "plan/plan.h"
#include "runner/tuning/measure.h"

#include <math.h>

enum { MAX_BATCH = 4096 };

// If the best iteration so far is this long, a candidate that spills could meet a watchdog, so its time is
// predicted first.
#define LONG_ITERATION (20 * VB_MS)

struct tuner {
    struct vb_run *run;
    const struct vb_search *search;
    struct vb_tuning *tuning;
    struct vb_tuned *tuned;
    double deadline;
    size_t cases; // how many share the chance of a false win
};

static bool time_candidate(void *context, const struct vb_case *config, double *ns, struct vb_error *error) {
    struct tuner *t = context;
    struct vb_case asked = *config;
    asked.asked = true;
    if (t->search->best_ns > LONG_ITERATION && !vb_run_check_time(t->run, &asked, error))
        return false;
    struct vb_pace pace;
    bool ok = vb_candidate_time(t->run, config, t->search->best_ns, &pace, NULL, error);
    *ns = pace.iteration_ns;
    return ok;
}

static bool spent(void *context) {
    return vb_now() >= ((const struct tuner *)context)->deadline;
}

static bool compare(struct tuner *t, const struct vb_case *baseline, const struct vb_case *candidate,
                    struct vb_judgement *judgement, struct vb_error *error) {
    struct vb_pairing pairing = {
        .cases = {baseline, candidate},
        .judgement = judgement,
        .batch = (uint32_t)fmin(ceil(t->run->settings.sampling.sample_ns / t->search->best_ns), MAX_BATCH),
    };
    size_t side;
    if (vb_candidates_compare(t->run, &pairing, t->cases, &side, error))
        return true;
    struct vb_tuning_log *log = &t->tuned->search.log;
    size_t number = vb_search_trial_number(t->search, pairing.cases[side]);
    if (number && !vb_ends_run(error) && vb_status_of(error) != VB_SKIPPED)
        vb_trial_reject(&log->trials.list[number - 1], vb_status_of(error), error->message);
    return false;
}

// Saves the search's winner if it beats the default, and any earlier entry too.
static bool save_if_faster(struct tuner *t, const struct vb_case *plain, struct vb_error *error) {
    struct vb_tuned *tuned = t->tuned;
    const struct vb_case *best = &t->search->best;
    struct vb_judgement judgement = {0};
    if (!compare(t, plain, best, &judgement, error))
        return false;
    tuned->speedup = 1 / judgement.ratio;
    tuned->search.log.pairs = judgement;
    tuned->search.log.finalist = vb_search_trial_number(t->search, best);
    tuned->search.log.baseline = vb_search_trial_number(t->search, plain);
    if (judgement.verdict == VB_FASTER && tuned->has_earlier && !t->search->hint_faulty &&
        !compare(t, &tuned->earlier, best, &judgement, error))
        return false;
    if (judgement.verdict != VB_FASTER)
        return true;
    tuned->saved = vb_tuning_save(t->tuning, best, tuned->speedup, error);
    return tuned->saved;
}

// Removes the earlier entry if it is faulty, or if the default now beats it.
static bool remove_if_beaten(struct tuner *t, const struct vb_case *plain, struct vb_error *error) {
    // If --set or the budget kept the search from trying the entry, it needs a comparison of its own.
    bool beaten =
        t->search->hint_faulty || (t->search->hint_tried && vb_config_equal(&t->search->best, plain));
    struct vb_judgement judgement = {0};
    if (!beaten && !compare(t, &t->tuned->earlier, plain, &judgement, error))
        return false;
    if (!beaten && judgement.verdict != VB_FASTER)
        return true;
    return vb_tuning_remove(t->tuning, &t->tuned->earlier, &t->tuned->removed, error);
}

bool vb_tune_case(struct vb_tuning *tuning, const struct vb_case *bench_case, double deadline, size_t cases,
                  struct vb_tuned *tuned, struct vb_error *error) {
    struct vb_run *run = tuning->run;
    struct tuner t = {run, &tuned->search, tuning, tuned, .deadline = deadline, .cases = cases};
    *tuned = (struct vb_tuned){.search = {&run->caps, time_candidate, spent, &t}};
    VB_COPY(tuned->search.log.id, vb_case_id(bench_case).text);
    struct vb_case plain = vb_config_cleared(bench_case);
    const struct vb_case *best = &tuned->search.best;
    struct vb_plan plan;
    if (!vb_plan_build(&plan, &plain, &run->caps, error))
        return false;
    if (vb_plan_memory(&plan) > run->caps.memory / 2)
        return vb_fail(error, VB_ERR_SKIP, "not enough memory to hold it twice, as the last check needs");
    tuned->has_earlier = vb_tuning_find(tuning, bench_case, &tuned->earlier);
    const struct vb_case *earlier = tuned->has_earlier ? &tuned->earlier : NULL;
    if (!vb_run_check_time(run, &plain, error) || !vb_run_check_time(run, bench_case, error))
        return false;
    if (!vb_search_run(&tuned->search, bench_case, earlier, error))
        return false;
    bool is_new = !vb_config_equal(best, &plan.config) && !(earlier && vb_config_equal(best, earlier));
    if (is_new && !save_if_faster(&t, &plan.config, error))
        return false;
    if (!tuned->saved && earlier && !remove_if_beaten(&t, &plan.config, error))
        return false;
    const struct vb_case *kept = earlier && !tuned->removed ? earlier : &plan.config;
    tuned->search.log.winner = vb_search_trial_number(&tuned->search, tuned->saved ? best : kept);
    return true;
}
