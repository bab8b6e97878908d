#include "compare/ranking.h"

#include "base/stats.h"

#include <stdlib.h>
#include <string.h>

static int fastest_first(const void *left, const void *right) {
    const struct vb_judgement *a = left, *b = right;
    if ((a->ratio > 0) != (b->ratio > 0))
        return a->ratio > 0 ? -1 : 1;
    return a->ratio != b->ratio ? (a->ratio > b->ratio) - (a->ratio < b->ratio) : strcmp(a->id, b->id);
}

static bool store_variant(struct vb_ranked_variant *variant, const struct vb_judgement *judgement) {
    *variant = (struct vb_ranked_variant){
        .ratio = vb_round5(judgement->ratio),
        .ns = vb_round5(judgement->new_ns),
        .baseline_ns = vb_round5(judgement->old_ns),
        .spread = judgement->has_spread ? vb_round5(judgement->spread) : 0,
        .has_spread = judgement->has_spread,
    };
    VB_COPY(variant->id, judgement->id);
    VB_COPY(variant->verdict, vb_verdict_names[judgement->verdict]);
    VB_COPY(variant->reason, judgement->reason);
    if (judgement->low <= 0)
        return true;
    variant->interval.list = malloc(2 * sizeof *variant->interval.list);
    if (!variant->interval.list)
        return false;
    variant->interval.list[0] = vb_round5(judgement->low);
    variant->interval.list[1] = vb_round5(judgement->high);
    variant->interval.count = 2;
    return true;
}

bool vb_ranking_store(struct vb_result *result, struct vb_comparison *ranking, uint32_t point, size_t pairs) {
    qsort(ranking->list, ranking->count, sizeof *ranking->list, fastest_first);
    struct vb_header_ranking *stored = &result->header.ranking;
    if (!point)
        VB_COPY(stored->baseline, ranking->old_name);
    stored->threshold = ranking->threshold;
    stored->pairs = pairs;
    for (size_t i = 0; i < ranking->count; i++) {
        struct vb_ranked_variant *variant = VB_LIST_ADD(stored->variants);
        if (!variant || !store_variant(variant, &ranking->list[i]))
            return false;
        variant->point = point;
        if (point)
            VB_COPY(variant->baseline, ranking->old_name);
    }
    return true;
}

bool vb_ranking_load(const struct vb_result *result, struct vb_comparison *ranking) {
    enum { MOST = 2048 }; // This is more than a run writes.
    const struct vb_header_ranking *stored = &result->header.ranking;
    VB_COPY(ranking->old_name, stored->baseline);
    ranking->threshold = stored->threshold;
    for (size_t i = 0; i < VB_MIN(stored->variants.count, MOST); i++) {
        const struct vb_ranked_variant *variant = &stored->variants.list[i];
        enum vb_verdict verdict = 0;
        while (verdict < VB_VERDICT_COUNT && strcmp(variant->verdict, vb_verdict_names[verdict]) != 0)
            verdict++;
        if (verdict == VB_VERDICT_COUNT || !vb_result_case(result, variant->id))
            continue;
        struct vb_judgement *judgement = vb_comparison_add(ranking, variant->id);
        if (!judgement)
            return false;
        judgement->point = variant->point;
        judgement->is_baseline = !strcmp(variant->id, variant->point ? variant->baseline : stored->baseline);
        judgement->verdict = verdict;
        judgement->ratio = variant->ratio;
        if (variant->interval.count >= 2) {
            judgement->low = variant->interval.list[0];
            judgement->high = variant->interval.list[1];
        }
        judgement->new_ns = variant->ns;
        judgement->old_ns = variant->baseline_ns;
        judgement->spread = variant->spread;
        judgement->has_spread = variant->has_spread;
        VB_COPY(judgement->reason, variant->reason);
    }
    return true;
}
