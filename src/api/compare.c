#include "api/call.h"
#include "compare/runs.h"

#include <stdlib.h>

static bool compare(struct vb_comparison *comparison, const struct vkbench_result *before,
                    const struct vkbench_result *after, const struct vkbench_criteria *theirs,
                    struct vb_error *error) {
    struct vkbench_criteria criteria;
    struct vb_strings filters;
    double threshold;
    bool ok = VB_REQUIRE(before, error) && VB_REQUIRE(after, error);
    ok = ok && vb_api_take(&criteria, sizeof criteria, theirs, "criteria", error);
    ok = ok && vb_api_words(&filters, criteria.filters, "filters", error);
    ok = ok && vb_api_threshold(&threshold, criteria.threshold, error);
    return ok && vb_compare_runs(comparison, &before->result, &after->result, &filters, threshold, error);
}

enum vkbench_status vkbench_compare(const struct vkbench_result *before, const struct vkbench_result *after,
                                    const struct vkbench_criteria *criteria,
                                    struct vkbench_comparison **comparison, struct vkbench_error *error) {
    if (!comparison)
        return vb_api_missing("comparison", error);
    struct vb_api_call call;
    struct vkbench_comparison *made = vb_api_begin(&call, sizeof *made);
    bool ok = made && compare(&made->comparison, before, after, criteria, &call.error);
    if (!ok)
        vkbench_comparison_free(made);
    *comparison = ok ? made : NULL;
    return vb_api_end(&call, ok, error);
}

static enum vkbench_status give(const struct vb_comparison *comparison, size_t index,
                                struct vkbench_judgement *judgement, struct vkbench_error *error) {
    static const enum vkbench_verdict verdicts[VB_VERDICT_COUNT] = {
        [VB_SLOWER] = VKBENCH_SLOWER,
        [VB_FASTER] = VKBENCH_FASTER,
        [VB_SAME] = VKBENCH_SAME,
        [VB_INCONCLUSIVE] = VKBENCH_INCONCLUSIVE,
        [VB_INCOMPARABLE] = VKBENCH_INCOMPARABLE,
    };
    if (index >= comparison->count)
        return vb_api_give(judgement, NULL, 0, "judgement", index, error);
    const struct vb_judgement *found = &comparison->list[index];
    struct vkbench_judgement ours = {
        .id = found->id,
        .reason = found->reason,
        .verdict = verdicts[found->verdict],
        .is_regression = found->regression,
        .before_ns = found->old_ns,
        .after_ns = found->new_ns,
        .ratio = found->ratio,
        .low = found->low,
        .high = found->high,
    };
    return vb_api_give(judgement, &ours, sizeof ours, "judgement", index, error);
}

enum vkbench_status vkbench_comparison_get(const struct vkbench_comparison *comparison, size_t index,
                                           struct vkbench_judgement *judgement, struct vkbench_error *error) {
    return comparison ? give(&comparison->comparison, index, judgement, error)
                      : vb_api_missing("comparison", error);
}

enum vkbench_status vkbench_result_ranking(const struct vkbench_result *result, size_t index,
                                           struct vkbench_judgement *judgement, struct vkbench_error *error) {
    return result ? give(&result->ranking, index, judgement, error) : vb_api_missing("result", error);
}

void vkbench_comparison_free(struct vkbench_comparison *comparison) {
    if (comparison)
        vb_comparison_free(&comparison->comparison);
    free(comparison);
}
