#include "runner/paired/rank.h"

#include "base/stats.h"
#include "compare/ranking.h"
#include "custom/custom.h"
#include "plan/plan.h"
#include "runner/paired/ab.h"
#include "runner/paired/duel.h"

// Index i is the same variant in the cases, the records and the ranking, until that is sorted.
struct ranker {
    struct vb_run *run;
    const struct vb_cases *cases;
    struct vb_comparison *ranking;
    struct vb_record *records;
    size_t baseline, wanted;
    struct vb_rule rule;
    uint64_t random;
    struct vb_error *error;
    bool stopped; // by trouble that is no variant's
};

static void conclude(struct ranker *r, size_t index, enum vb_verdict verdict, const char *what,
                     const char *reason) {
    struct vb_judgement *judgement = &r->ranking->list[index];
    *judgement = (struct vb_judgement){.verdict = verdict};
    VB_COPY(judgement->id, r->records[index].id);
    VB_FORMAT(judgement->reason, "%s%s%s", what, what[0] ? ": " : "", reason);
}

static bool check_memory(const struct vb_duel *duel, struct vb_error *error) {
    uint64_t needed = 0, available = duel->run->caps.memory;
    for (size_t side = 0; side < 2; side++) {
        struct vb_plan plan;
        if (!vb_plan_build(&plan, duel->sides[side], &duel->run->caps, error))
            return false;
        needed += vb_plan_memory(&plan);
    }
    return needed <= available || vb_fail(error, VB_ERR_SKIP, "the pair needs %s, and a run may use %s",
                                          vb_show_bytes(needed).text, vb_show_bytes(available).text);
}

static void forfeit(struct ranker *r, size_t index, size_t culprit, const struct vb_error *fault) {
    enum vb_status status = vb_status_of(fault);
    conclude(r, index, VB_INCOMPARABLE, vb_status_names[status], fault->message);
    if (status == VB_SKIPPED)
        return;
    struct vb_record *record = &r->records[culprit];
    record->status = status;
    VB_COPY(record->reason, fault->message);
    vb_record_clear_metrics(record);
}

static void take_pass(struct ranker *r, size_t index, bool repeated) {
    const struct vb_record *a = &r->records[r->baseline], *b = &r->records[index];
    const double iteration_ns[2] = {vb_record_figure(a, NULL).median, vb_record_figure(b, NULL).median};
    struct vb_duel duel = {
        .run = r->run,
        .sides = {&r->cases->list[r->baseline], &r->cases->list[index]},
        .batch = vb_common_batch((uint32_t[]){a->batch, b->batch}, iteration_ns),
        .rounds = r->run->settings.sampling.rounds,
        .per_round = r->run->settings.sampling.samples,
        .random = &r->random,
    };
    struct vb_progress progress = {
        .id = b->id,
        .stage = repeated ? "ranking, repeat" : "ranking",
        .done = index,
        .total = r->cases->count,
        .fraction = (double)index / (double)r->cases->count,
    };
    if (r->run->progress && !r->stopped)
        r->run->progress(r->run->context, &progress);
    if (!r->stopped && !(check_memory(&duel, r->error) && vb_duel_run(&duel, r->error))) {
        r->stopped = r->error->code == VB_ERR_CANCELLED || r->error->code == VB_ERR_NO_DEVICE;
        if (!r->stopped) {
            forfeit(r, index, duel.side ? index : r->baseline, r->error);
            return;
        }
    }
    vb_judge_pass(&r->ranking->list[index], &duel.pairs, r->rule,
                  (struct vb_pass){r->wanted, duel.host_timed, repeated});
}

// A profiler is to see one iteration of each variant, so the run's own times serve.
static void quote_times(struct ranker *r, size_t index) {
    struct vb_judgement *judgement = &r->ranking->list[index];
    conclude(r, index, VB_INCONCLUSIVE, "", "one iteration of each is too few pairs for a test");
    judgement->old_ns = vb_record_figure(&r->records[r->baseline], NULL).median;
    judgement->new_ns = vb_record_figure(&r->records[index], NULL).median;
    judgement->ratio = judgement->old_ns > 0 ? judgement->new_ns / judgement->old_ns : 0;
}

// Repeats come after every first pass, so that one slow spell is less likely to cover both.
static void judge_others(struct ranker *r) {
    const struct vb_record *baseline = &r->records[r->baseline];
    for (int repeated = 0; repeated < 2; repeated++)
        for (size_t i = r->baseline + 1; i < r->cases->count && vb_record_measured(baseline); i++) {
            if (!vb_record_measured(&r->records[i]))
                continue;
            if (r->wanted == 1)
                quote_times(r, i);
            else if (!repeated || vb_is_flagged(&r->ranking->list[i]))
                take_pass(r, i, repeated);
        }
}

// Its time is the one that it took in the pairs, so that it agrees with the ratios.
static void name_baseline(struct ranker *r) {
    double times[VB_MAX_VARIANTS];
    size_t count = 0;
    for (size_t i = r->baseline + 1; i < r->cases->count && count < VB_COUNT(times); i++)
        if (r->ranking->list[i].old_ns > 0 && vb_record_measured(&r->records[i]))
            times[count++] = r->ranking->list[i].old_ns;
    struct vb_judgement *judgement = &r->ranking->list[r->baseline];
    conclude(r, r->baseline, VB_SAME, "", "");
    judgement->ratio = 1;
    judgement->old_ns = judgement->new_ns =
        count ? vb_median(times, count) : vb_record_figure(&r->records[r->baseline], NULL).median;
    VB_COPY(r->ranking->old_name, judgement->id);
}

bool vb_rank(struct vb_run *run, const struct vb_cases *cases, struct vb_comparison *ranking,
             struct vb_error *error) {
    const struct vb_sampling *sampling = &run->settings.sampling;
    struct ranker r = {
        .run = run,
        .cases = cases,
        .ranking = ranking,
        .records = run->result.records,
        .wanted = VB_MIN((size_t)sampling->rounds * sampling->samples, VB_MAX_PAIRS),
        .rule = {.threshold = ranking->threshold, .per_round = sampling->samples},
        .random = run->settings.seed,
        .error = error,
    };
    ranking->live = true;
    for (size_t i = 0; i < cases->count; i++)
        if (!vb_comparison_add(ranking, r.records[i].id))
            return vb_fail_memory(error);
    // If the baseline goes wrong on the way, all starts again with the next one.
    for (; r.baseline < cases->count && !ranking->old_name[0]; r.baseline++) {
        r.rule.cases = 0;
        for (size_t i = r.baseline + 1; i < cases->count; i++)
            r.rule.cases += vb_record_measured(&r.records[i]);
        judge_others(&r);
        if (vb_record_measured(&r.records[r.baseline]))
            name_baseline(&r);
    }
    for (size_t i = 0; i < cases->count; i++) {
        ranking->list[i].regression = false;
        if (!vb_record_measured(&r.records[i]))
            conclude(&r, i, VB_INCOMPARABLE, vb_status_names[r.records[i].status], r.records[i].reason);
    }
    vb_ranking_sort(ranking);
    run->result.complete &= !r.stopped;
    bool stored = vb_ranking_store(&run->result, ranking, r.wanted);
    return !r.stopped && (stored || vb_fail_memory(error));
}
