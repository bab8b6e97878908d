#include "runner/tuning/tune.h"

#include "base/random.h"
#include "base/system.h"
#include "plan/plan.h"
#include "runner/paired/duel.h"
#include "runner/schedule/predict.h"

#include <math.h>

enum { SEARCH_SAMPLES = 3, PAIRS_A_ROUND = 15, MAX_BATCH = 4096 };

// Beside an iteration this long, a candidate that spills could meet a watchdog, so its time is predicted
// first.
#define LONG_ITERATION (20 * VB_MS)

struct tuner {
    struct vb_run *run;
    const struct vb_search *search;
    struct vb_predictor predictor;
    double deadline;
    uint64_t random;
};

static bool call(struct tuner *t, enum vb_op op, uint32_t slot, const struct vb_case *bench_case,
                 struct vb_reply *reply, struct vb_error *error) {
    struct vb_request request = vb_request_make(op, slot, bench_case);
    return vb_run_revive(t->run, error) && vb_client_call(&t->run->client, &request, reply, NULL, error);
}

static void release(struct tuner *t, uint32_t slot) {
    struct vb_reply reply;
    struct vb_error ignored;
    if (vb_client_is_up(&t->run->client))
        call(t, VB_OP_RELEASE, slot, NULL, &reply, &ignored);
}

static bool probe(void *context, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    struct vb_reply reply;
    if (!call(context, VB_OP_PROBE, 0, bench_case, &reply, error))
        return false;
    *ns = reply.iteration_ns;
    return true;
}

static bool check_time(struct tuner *t, struct vb_case bench_case, bool asked, struct vb_error *error) {
    struct vb_plan plan;
    bench_case.asked |= asked;
    return vb_plan_build(&plan, &bench_case, &t->run->caps, error) &&
           vb_run_check_time(t->run, &t->predictor, &bench_case, plan.quadratic, error);
}

// The shortest of a few samples, since a disturbance only ever adds time.
static bool time_candidate(void *context, const struct vb_case *config, double *ns, struct vb_error *error) {
    struct tuner *t = context;
    struct vb_reply reply;
    if ((t->search->best_ns > LONG_ITERATION && !check_time(t, *config, true, error)) ||
        !call(t, VB_OP_PREPARE, 0, config, &reply, error))
        return false;
    bool ok = true;
    *ns = reply.iteration_ns;
    // One that is twice as slow as the best is not worth more of the budget. But where there are warm-ups,
    // only a sample shows that: the time so far is from the clock that the compile left.
    int least_samples = t->run->settings.warm_up > 0;
    for (int i = 0; ok && i < SEARCH_SAMPLES; i++) {
        if (i >= least_samples && t->search->timed && *ns >= 2 * t->search->best_ns)
            break;
        ok = call(t, VB_OP_TAKE, 0, NULL, &reply, error);
        if (ok)
            *ns = fmin(*ns, reply.device_ns > 0 ? reply.device_ns : reply.host_ns);
    }
    release(t, 0);
    return ok;
}

static bool spent(void *context) {
    return vb_now() >= ((const struct tuner *)context)->deadline;
}

// The search's time for the winner is the least of many, and so is flattered. This takes new samples, in two
// rounds, so that each side is once the first to be given memory.
static bool duel(struct tuner *t, const struct vb_case *holder, const struct vb_case *challenger,
                 size_t cases, struct vb_judgement *judgement, struct vb_error *error) {
    struct vb_duel contest = {
        .run = t->run,
        .sides = {holder, challenger},
        .batch = (uint32_t)fmin(ceil(t->run->settings.sampling.sample_ns / t->search->best_ns), MAX_BATCH),
        .rounds = 2,
        .per_round = PAIRS_A_ROUND,
        .random = &t->random,
    };
    if (!vb_duel_run(&contest, error))
        return false;
    vb_judge_pairs(judgement, &contest.pairs, (struct vb_rule){cases, VB_DEFAULT_THRESHOLD, PAIRS_A_ROUND});
    return true;
}

static bool save_if_faster(struct tuner *t, struct vb_tuning *tuning, const struct vb_case *plain,
                           size_t cases, struct vb_tuned *tuned, struct vb_error *error) {
    const struct vb_case *best = &t->search->best;
    struct vb_judgement judgement = {0};
    if (!duel(t, plain, best, cases, &judgement, error))
        return false;
    tuned->speedup = 1 / judgement.ratio;
    if (judgement.verdict == VB_FASTER && tuned->has_earlier && !t->search->hint_faulty &&
        !duel(t, &tuned->earlier, best, cases, &judgement, error))
        return false;
    if (judgement.verdict != VB_FASTER)
        return true;
    tuned->saved = vb_tuning_save(tuning, best, tuned->speedup, error);
    return tuned->saved;
}

static bool remove_if_beaten(struct tuner *t, struct vb_tuning *tuning, const struct vb_case *plain,
                             size_t cases, struct vb_tuned *tuned, struct vb_error *error) {
    // A search that --set or the budget kept from the entry says nothing about it.
    bool lost = t->search->hint_faulty || (t->search->hint_tried && vb_config_equal(&t->search->best, plain));
    struct vb_judgement judgement = {0};
    if (!lost && !duel(t, &tuned->earlier, plain, cases, &judgement, error))
        return false;
    if (!lost && judgement.verdict != VB_FASTER)
        return true;
    return vb_tuning_remove(tuning, &tuned->earlier, &tuned->removed, error);
}

static bool tune(struct tuner *t, struct vb_tuning *tuning, const struct vb_case *bench_case, size_t cases,
                 struct vb_tuned *tuned, struct vb_error *error) {
    struct vb_case plain = vb_config_cleared(bench_case);
    const struct vb_case *best = &tuned->search.best;
    struct vb_plan plan;
    if (!vb_plan_build(&plan, &plain, &t->run->caps, error))
        return false;
    if (vb_plan_memory(&plan) > t->run->caps.memory / 2)
        return vb_fail(error, VB_ERR_SKIP, "not enough memory to hold it twice, as the last check needs");
    tuned->has_earlier = vb_tuning_find(tuning, bench_case, &tuned->earlier);
    const struct vb_case *earlier = tuned->has_earlier ? &tuned->earlier : NULL;
    if (!check_time(t, plain, false, error) || !check_time(t, *bench_case, false, error) ||
        !vb_search_run(&tuned->search, bench_case, earlier, error))
        return false;
    bool is_new = !vb_config_equal(best, &plan.config) && !(earlier && vb_config_equal(best, earlier));
    if (is_new && !save_if_faster(t, tuning, &plan.config, cases, tuned, error))
        return false;
    return tuned->saved || !earlier || remove_if_beaten(t, tuning, &plan.config, cases, tuned, error);
}

bool vb_tune_case(struct vb_tuning *tuning, const struct vb_case *bench_case, double deadline, size_t cases,
                  struct vb_tuned *tuned, struct vb_error *error) {
    struct tuner t = {
        .run = tuning->run,
        .search = &tuned->search,
        .predictor = {.probe = probe, .context = &t, .rechecks = 1},
        .deadline = deadline,
        .random = tuning->run->settings.seed,
    };
    *tuned = (struct vb_tuned){
        .search = {.caps = &t.run->caps, .time = time_candidate, .spent = spent, .context = &t}};
    bool ok = tune(&t, tuning, bench_case, cases, tuned, error);
    tuned->search.context = NULL;
    vb_predictor_free(&t.predictor);
    return ok;
}
