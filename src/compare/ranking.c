#include "compare/ranking.h"

#include "base/stats.h"
#include "result/json.h"

#include <stdlib.h>
#include <string.h>

static int fastest_first(const void *left, const void *right) {
    const struct vb_judgement *a = left, *b = right;
    if ((a->ratio > 0) != (b->ratio > 0))
        return a->ratio > 0 ? -1 : 1;
    return a->ratio != b->ratio ? (a->ratio > b->ratio) - (a->ratio < b->ratio) : strcmp(a->id, b->id);
}

void vb_ranking_sort(struct vb_comparison *ranking) {
    if (ranking->count)
        qsort(ranking->list, ranking->count, sizeof *ranking->list, fastest_first);
}

// NULL leaves its key out.
static json_t *figure(double value, bool known) {
    return known ? vb_json_number(vb_round5(value)) : NULL;
}

static json_t *variant_json(const struct vb_judgement *j) {
    // clang-format off
    return json_pack("{so ss so* so* so* so* so* so*}",
                     "id", vb_json_text(j->id),
                     "verdict", vb_verdict_names[j->verdict],
                     "ratio", figure(j->ratio, j->ratio > 0),
                     "interval", j->low > 0 ? json_pack("[oo]", figure(j->low, true), figure(j->high, true)) : NULL,
                     "ns", figure(j->new_ns, j->new_ns > 0),
                     "baseline_ns", figure(j->old_ns, j->old_ns > 0),
                     "spread", figure(j->spread, j->has_spread),
                     "reason", j->reason[0] ? vb_json_text(j->reason) : NULL);
    // clang-format on
}

bool vb_ranking_store(struct vb_result *result, const struct vb_comparison *ranking, size_t pairs) {
    json_t *variants = json_array();
    int failed = 0;
    for (size_t i = 0; i < ranking->count; i++)
        failed |= json_array_append_new(variants, variant_json(&ranking->list[i]));
    json_t *stored =
        json_pack("{so* sf sI so}", "baseline", ranking->old_name[0] ? vb_json_text(ranking->old_name) : NULL,
                  "threshold", ranking->threshold, "pairs", (json_int_t)pairs, "variants", variants);
    return !json_object_set_new(result->header, "ranking", stored) && !failed;
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_of(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static bool has_case(const struct vb_result *result, const char *id) {
    for (size_t i = 0; i < result->record_count; i++)
        if (!strcmp(result->records[i].id, id))
            return true;
    return false;
}

bool vb_ranking_load(const struct vb_result *result, struct vb_comparison *ranking, size_t *pairs) {
    enum { MOST = 1000 }; // far more than a run writes
    const json_t *variants = vb_result_value(result, "ranking", "variants");
    VB_COPY(ranking->old_name, vb_result_string(result, "ranking", "baseline"));
    ranking->threshold = vb_result_number(result, "ranking", "threshold");
    *pairs = (size_t)VB_MIN(VB_MAX(vb_result_number(result, "ranking", "pairs"), 0), MOST);
    for (size_t i = 0; i < VB_MIN(json_array_size(variants), MOST); i++) {
        const json_t *variant = json_array_get(variants, i), *interval = json_object_get(variant, "interval");
        enum vb_verdict verdict = 0;
        while (verdict < VB_VERDICT_COUNT &&
               strcmp(text_of(variant, "verdict"), vb_verdict_names[verdict]) != 0)
            verdict++;
        if (verdict == VB_VERDICT_COUNT || !has_case(result, text_of(variant, "id")))
            continue;
        struct vb_judgement *judgement = vb_comparison_add(ranking, text_of(variant, "id"));
        if (!judgement)
            return false;
        judgement->verdict = verdict;
        judgement->ratio = number_of(variant, "ratio");
        judgement->low = json_number_value(json_array_get(interval, 0));
        judgement->high = json_number_value(json_array_get(interval, 1));
        judgement->new_ns = number_of(variant, "ns");
        judgement->old_ns = number_of(variant, "baseline_ns");
        judgement->spread = number_of(variant, "spread");
        judgement->has_spread = json_is_number(json_object_get(variant, "spread"));
        VB_COPY(judgement->reason, text_of(variant, "reason"));
    }
    return true;
}
