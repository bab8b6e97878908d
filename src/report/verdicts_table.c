#include "report/verdicts_parts.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 9, FIGURES_WIDTH = 18, DETAIL_INDENT = 34 };

static void add_lines(struct vb_page *page, const char *label, size_t indent, const struct vb_text *lines) {
    json_t *list = vb_lines_split(lines);
    for (size_t i = 0; i < json_array_size(list); i++)
        vb_page_paragraph(page, VB_PLAIN, i ? "" : label, indent, "%s",
                          json_string_value(json_array_get(list, i)));
    json_decref(list);
}

static enum vb_style style_of(const struct vb_judgement *judgement) {
    static const enum vb_style styles[VB_VERDICT_COUNT] = {
        [VB_FASTER] = VB_BOLD, [VB_INCONCLUSIVE] = VB_YELLOW, [VB_INCOMPARABLE] = VB_DIM};
    return judgement->regression ? VB_RED : styles[judgement->verdict];
}

// The id comes last, so that one line holds a case and its verdict, and can be searched for.
static void add_row(struct vb_page *page, enum vb_style style, const char *verdict, const char *figures,
                    const char *id) {
    char left[160];
    VB_FORMAT(left, "%-12s %-*s ", verdict, FIGURES_WIDTH, figures);
    vb_page_add(page, style, "%s", left);
    size_t width = vb_text_width(id);
    if (vb_text_width(left) + width <= VB_COLUMNS) {
        vb_page_add(page, VB_PLAIN, "%s", id);
        vb_page_newline(page);
    } else {
        vb_page_newline(page);
        vb_page_paragraph(page, VB_PLAIN, "", VB_COLUMNS - VB_MIN(width, VB_COLUMNS - INDENT), "%s", id);
    }
}

static void add_case(struct vb_page *page, const struct vb_judgement *judgement, const char *reason) {
    struct vb_verdict_cells cells = vb_verdict_cells(judgement);
    char figures[96];
    VB_FORMAT(figures, "%-5s %s", cells.ratio.text, cells.interval.text);
    bool reason_fits = judgement->ratio <= 0 && reason[0] && strlen(reason) <= FIGURES_WIDTH;
    add_row(page, style_of(judgement), cells.verdict.text, reason_fits ? reason : figures,
            vb_id_marked(judgement->id).text);
    if (judgement->verdict == VB_SLOWER || judgement->verdict == VB_FASTER)
        vb_page_paragraph(page, VB_DIM, "", DETAIL_INDENT, "%s -> %s%s%s", cells.old.text, cells.new.text,
                          judgement->has_spread ? ", spread " : "",
                          judgement->has_spread ? cells.spread.text : "");
    if (reason[0] && !reason_fits)
        vb_page_paragraph(page, VB_DIM, "", DETAIL_INDENT, "%s", reason);
}

static void add_cases(struct vb_page *page, const struct vb_comparison *comparison, const json_t *shared) {
    vb_page_newline(page);
    vb_page_add(page, VB_BOLD, "%-12s %-*s Case", "Verdict", FIGURES_WIDTH, "Ratio Interval");
    vb_page_newline(page);
    for (size_t i = 0; i < comparison->count; i++)
        add_case(page, &comparison->list[i], vb_own_reason(&comparison->list[i], shared));
}

static void add_families(struct vb_page *page, const struct vb_comparison *comparison) {
    size_t count;
    struct vb_tally *families = vb_comparison_families(comparison, &count);
    page->text.failed |= !families;
    vb_page_newline(page);
    vb_page_add(page, VB_BOLD, "%-12s %14s  Cases", "Family", "Geometric mean");
    vb_page_newline(page);
    for (size_t i = 0; families && i < count; i++) {
        bool fits = vb_text_width(families[i].family) <= 12;
        if (!fits)
            vb_page_paragraph(page, VB_PLAIN, "", 0, "%s", families[i].family);
        char label[VB_ID_SIZE];
        VB_FORMAT(label, "%s%*s", fits ? families[i].family : "",
                  27 - (fits ? (int)vb_text_width(families[i].family) : 0),
                  vb_show_ratio(families[i].mean).text);
        vb_page_paragraph(page, VB_PLAIN, label, 29, "%s", vb_show_tally(&families[i]).text);
    }
    free(families);
}

static void add_unmatched(struct vb_page *page, const char *side, const struct vb_text *ids) {
    if (!ids->length)
        return;
    vb_page_newline(page);
    vb_page_paragraph(page, VB_BOLD, "", 0, "Only in %s", side);
    add_lines(page, "", 2, ids);
}

void vb_verdicts_table(struct vb_page *page, const struct vb_comparison *comparison) {
    vb_page_paragraph(page, VB_BOLD, vb_side_name(comparison, false), INDENT, "%s", comparison->old_name);
    vb_page_paragraph(page, VB_BOLD, vb_side_name(comparison, true), INDENT, "%s", comparison->new_name);
    add_lines(page, "Differs", INDENT, &comparison->differences);
    if (!comparison->differences.length)
        vb_page_paragraph(page, VB_PLAIN, "Differs", INDENT, "nothing that was recorded");
    json_t *shared = vb_shared_reasons(comparison), *cases;
    if (comparison->count) {
        add_cases(page, comparison, shared);
        add_families(page, comparison);
    }
    add_unmatched(page, vb_side_name(comparison, false), &comparison->only_old);
    add_unmatched(page, vb_side_name(comparison, true), &comparison->only_new);
    vb_page_newline(page);
    if (comparison->count)
        vb_page_paragraph(page, VB_DIM, "", 0, "%s", vb_show_legend(comparison).text);
    const char *reason;
    json_object_foreach (shared, reason, cases)
        vb_page_paragraph(page, VB_YELLOW, "", 0, "%lld inconclusive: %s",
                          (long long)json_integer_value(cases), reason);
    json_decref(shared);
    vb_page_paragraph(page, vb_comparison_regressions(comparison) ? VB_RED : VB_BOLD, "", 0, "%s",
                      vb_show_outcome(comparison).text);
}
