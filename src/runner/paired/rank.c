#include "base/stats.h"
#include "compare/ranking.h"
#include "runner/paired/sampler.h"
#include "runner/paired/variants.h"

// An index means the same variant in the cases, the records, the pairings and the ranking, until that is
// sorted.
struct ranker {
    struct vb_sampler sampler;
    const struct vb_cases *cases;
    struct vb_comparison *ranking;
    struct vb_record *records;
    struct vb_pairing pairings[VB_MAX_VARIANTS];
    size_t baseline;
    size_t wanted; // pairs for each variant
};

static void exclude(struct vb_judgement *judgement, enum vb_status status, const char *reason) {
    vb_judgement_reset(judgement, VB_INCOMPARABLE);
    VB_FORMAT(judgement->reason, "%s: %s", vb_status_names[status], reason);
}

// A variant that is wrong or fails loses its figures. If that is the baseline, nothing more is held against
// it.
static void handle_fault(void *context, struct vb_pairing *pairing, size_t side,
                         const struct vb_error *fault) {
    struct ranker *ranker = context;
    size_t index = (size_t)(pairing - ranker->pairings);
    exclude(pairing->judgement, vb_status_of(fault), fault->message);
    if (vb_status_of(fault) == VB_SKIPPED)
        return;
    vb_record_set_fault(&ranker->records[side ? index : ranker->baseline], fault);
    for (size_t i = 0; side == 0 && i < ranker->cases->count; i++)
        ranker->pairings[i].active = false;
}

static void pair_with_baseline(struct ranker *ranker, size_t index) {
    const struct vb_record *a = &ranker->records[ranker->baseline], *b = &ranker->records[index];
    struct vb_judgement *judgement = &ranker->ranking->list[index];
    // A profiler is to see one iteration of each variant, so the run's own times serve.
    if (ranker->wanted == 1 && ranker->sampler.runs[0]->settings.sampling.sample_ns <= 0) {
        vb_judgement_reset(judgement, VB_INCONCLUSIVE);
        VB_COPY(judgement->reason, "one iteration of each is too few pairs for a test");
        judgement->old_ns = vb_record_figure(a, NULL).median;
        judgement->new_ns = vb_record_figure(b, NULL).median;
        judgement->ratio = judgement->old_ns > 0 ? judgement->new_ns / judgement->old_ns : 0;
        return;
    }
    struct vb_error skip;
    const struct vb_case *cases = ranker->cases->list;
    ranker->pairings[index] = (struct vb_pairing){{&cases[ranker->baseline], &cases[index]}, judgement};
    if (!vb_sampler_admit(&ranker->sampler, index, a, b, &skip))
        exclude(judgement, VB_SKIPPED, skip.message);
}

static bool judge_against_baseline(struct ranker *ranker, struct vb_error *error) {
    ranker->sampler.rule.cases = 0;
    for (size_t i = ranker->baseline + 1; i < ranker->cases->count; i++)
        if (vb_record_measured(&ranker->records[i])) {
            pair_with_baseline(ranker, i);
            ranker->sampler.rule.cases++;
        }
    return vb_sampler_run(&ranker->sampler, error);
}

// The baseline is given the time that it took in the pairs, so that it agrees with the ratios.
static void name_baseline(struct ranker *ranker) {
    double times[VB_MAX_VARIANTS];
    size_t count = 0;
    for (size_t i = ranker->baseline + 1; i < ranker->cases->count; i++)
        if (ranker->ranking->list[i].old_ns > 0 && vb_record_measured(&ranker->records[i]))
            times[count++] = ranker->ranking->list[i].old_ns;
    struct vb_judgement *judgement = &ranker->ranking->list[ranker->baseline];
    vb_judgement_reset(judgement, VB_SAME);
    judgement->ratio = 1;
    judgement->old_ns = judgement->new_ns =
        count ? vb_median(times, count) : vb_record_figure(&ranker->records[ranker->baseline], NULL).median;
    VB_COPY(ranker->ranking->old_name, judgement->id);
}

bool vb_rank(struct vb_run *run, const struct vb_cases *all_cases, struct vb_rank_range range,
             double threshold, struct vb_error *error) {
    const struct vb_cases *cases =
        &(struct vb_cases){.list = all_cases->list + range.first, .count = range.count};
    const struct vb_sampling *sampling = &run->settings.sampling;
    struct vb_record *records = run->result.records + range.first;
    struct vb_comparison ranking = {.threshold = threshold};
    struct ranker ranker = {.cases = cases, .ranking = &ranking, .records = records};
    ranker.wanted = sampling->rounds * sampling->samples;
    ranker.sampler = (struct vb_sampler){
        .runs = {run, run},
        .pairings = ranker.pairings,
        .count = cases->count,
        .rounds = (uint32_t)sampling->rounds,
        .rule = {.threshold = threshold,
                 .per_round = sampling->samples,
                 .tested_per_round = VB_TESTED_PER_ROUND},
        .stages = {"ranking", "ranking, repeat"},
        .fault = handle_fault,
        .context = &ranker,
    };
    if (!vb_comparison_add_all(&ranking,
                               &(struct vb_result){.records = records, .record_count = range.count}))
        return vb_fail_memory(error);
    // If the baseline goes wrong on the way, the ranking starts again with the next variant as its baseline.
    bool finished = true;
    for (; ranker.baseline < cases->count && !ranking.old_name[0]; ranker.baseline++) {
        if (vb_record_measured(&records[ranker.baseline]))
            finished = judge_against_baseline(&ranker, error);
        if (vb_record_measured(&records[ranker.baseline]))
            name_baseline(&ranker);
    }
    for (size_t i = 0; i < cases->count; i++)
        if (!vb_record_measured(&records[i]))
            exclude(&ranking.list[i], records[i].status, records[i].reason);
    run->result.complete &= finished;
    bool stored = vb_ranking_store(&run->result, &ranking, range.point, ranker.wanted);
    vb_comparison_free(&ranking);
    return finished && (stored || vb_fail_memory(error));
}
