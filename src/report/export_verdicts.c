#include "report/export.h"

#include "compare/gate.h"
#include "result/json.h"

#include <stdlib.h>

static json_t *figure(double value) {
    return value > 0 ? json_real(value) : json_null();
}

static json_t *lines_json(const struct vb_string_list *lines) {
    json_t *list = json_array();
    for (size_t i = 0; i < lines->count; i++)
        json_array_append_new(list, vb_json_text(lines->list[i]));
    return list;
}

static json_t *case_json(const struct vb_judgement *judgement, size_t comparison) {
    bool bounded = judgement->low > 0 && judgement->high > 0;
    // clang-format off
    return json_pack("{so ss so so so so so sb sb so sb sI ss sb}",
                     "id", vb_json_text(judgement->id),
                     "verdict", vb_verdict_names[judgement->verdict],
                     "ratio", figure(judgement->ratio),
                     "interval", bounded ? json_pack("[ff]", judgement->low, judgement->high) : json_null(),
                     "old_ns", figure(judgement->old_ns),
                     "new_ns", figure(judgement->new_ns),
                     "spread", judgement->has_spread ? json_real(judgement->spread) : json_null(),
                     "regression", judgement->regression,
                     "output_changed", judgement->output_changed,
                     "reason", vb_json_text(judgement->reason),
                     "vendor_specific", judgement->vendor_specific,
                     "comparison", (json_int_t)comparison,
                     "absence", vb_absence_names[judgement->absence],
                     "output_differs", judgement->output_differs);
    // clang-format on
}

static json_t *families_json(const struct vb_comparison *comparison) {
    size_t count;
    struct vb_tally *families = vb_comparison_families(comparison, &count);
    if (!families)
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{so so sI}", "family", vb_json_text(families[i].family),
                                              "geometric_mean", figure(families[i].mean), "ratios",
                                              (json_int_t)families[i].ratios));
    free(families);
    return list;
}

static json_t *comparison_json(const struct vb_comparison *comparison) {
    struct vb_gate gate = vb_gate_of_comparisons(comparison, 1);
    // clang-format off
    return json_pack("{so so sf sI so so so so sb so so sb}",
                     "old", vb_json_text(comparison->old_name),
                     "new", vb_json_text(comparison->new_name),
                     "threshold", comparison->threshold,
                     "regressions", (json_int_t)vb_comparison_tally(comparison).regressions,
                     "differences", lines_json(&comparison->differences),
                     "families", families_json(comparison),
                     "only_old", lines_json(&comparison->only_old),
                     "only_new", lines_json(&comparison->only_new),
                     "live", comparison->live,
                     "doubts", lines_json(&comparison->doubts),
                     "not_judged", vb_json_text(gate.unjudged.text),
                     "passes_strict", vb_gate_passes(&gate));
    // clang-format on
}

void vb_export_verdicts(struct vb_text *out, const struct vb_comparison *comparisons, size_t count) {
    // Only ASCII is written, so that no C1 control character reaches a terminal.
    const size_t flags = JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9);
    vb_text_add(out, "{\"comparisons\": [");
    for (size_t c = 0; c < count; c++)
        vb_json_append(out, c ? ",\n  " : "\n  ", comparison_json(&comparisons[c]), flags);
    vb_text_add(out, "],\n \"cases\": [");
    for (size_t c = 0, written = 0; c < count; c++)
        for (size_t i = 0; i < comparisons[c].count; i++, written++)
            vb_json_append(out, written ? ",\n  " : "\n  ", case_json(&comparisons[c].list[i], c), flags);
    vb_text_add(out, "]}\n");
}
