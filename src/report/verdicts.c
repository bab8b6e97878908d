#include "report/report.h"
#include "report/verdicts_parts.h"
#include "result/json.h"

#include <string.h>

const char *const vb_verdict_formats[] = {"table", "markdown", "json", NULL};

const char *vb_side_name(const struct vb_comparison *comparison, bool second) {
    static const char *const names[2][2] = {{"Old", "New"}, {"A", "B"}};
    return names[comparison->live][second];
}

struct vb_word vb_show_ratio(double ratio) {
    struct vb_word word = {"-"};
    if (ratio >= 0.0095 && ratio < 99999)
        VB_FORMAT(word.text, "%.*f", ratio < 9.9995 ? 3 : ratio < 99.995 ? 2 : ratio < 999.95, ratio);
    else if (ratio > 0)
        VB_FORMAT(word.text, "%.0e", ratio);
    return word;
}

static struct vb_word show_time(double ns) {
    return ns > 0 ? vb_show_time(ns) : (struct vb_word){"-"};
}

struct vb_verdict_cells vb_verdict_cells(const struct vb_judgement *judgement) {
    struct vb_verdict_cells cells = {
        .ratio = vb_show_ratio(judgement->ratio),
        .interval = {"-"},
        .old = show_time(judgement->old_ns),
        .new = show_time(judgement->new_ns),
        .spread = vb_show_spread(
            (struct vb_figure){.spread = judgement->spread, .rounds = judgement->has_spread ? 2 : 0}),
    };
    VB_COPY(cells.verdict.text,
            vb_judgement_broken(judgement) ? "broken" : vb_verdict_names[judgement->verdict]);
    if (judgement->low > 0 && judgement->high > 0)
        VB_FORMAT(cells.interval.text, "%s-%s", vb_show_ratio(judgement->low).text,
                  vb_show_ratio(judgement->high).text);
    return cells;
}

static void add_count(struct vb_sentence *sentence, size_t count, const char *what) {
    size_t used = strlen(sentence->text);
    if (count)
        vb_format(sentence->text + used, sizeof sentence->text - used, "%s%zu %s", used ? ", " : "", count,
                  what);
}

struct vb_sentence vb_show_tally(const struct vb_tally *tally) {
    struct vb_sentence sentence = {0};
    add_count(&sentence, tally->broken, "broken");
    for (size_t i = 0; i < VB_VERDICT_COUNT; i++)
        add_count(&sentence, tally->verdicts[i], vb_verdict_names[i]);
    return sentence;
}

struct vb_sentence vb_show_outcome(const struct vb_comparison *comparison) {
    struct vb_tally tally = vb_comparison_tally(comparison);
    struct vb_sentence counts = vb_show_tally(&tally), outcome = {"No case is on both sides."};
    size_t regressions = vb_comparison_regressions(comparison);
    size_t decided = tally.verdicts[VB_FASTER] + tally.verdicts[VB_SAME];
    if (regressions)
        VB_FORMAT(outcome.text, "%zu regression%s: %s.", regressions, regressions > 1 ? "s" : "",
                  counts.text);
    else if (comparison->count)
        VB_FORMAT(outcome.text, "%s: %s.", decided ? "No regression found" : "Nothing could be decided",
                  counts.text);
    return outcome;
}

struct vb_sentence vb_show_total(const struct vb_comparison *comparisons, size_t count) {
    size_t regressions = 0;
    for (size_t i = 0; i < count; i++)
        regressions += vb_comparison_regressions(&comparisons[i]);
    struct vb_sentence total;
    VB_FORMAT(total.text, "%zu devices compared, %zu regression%s in all.", count, regressions,
              regressions == 1 ? "" : "s");
    return total;
}

struct vb_sentence vb_show_legend(const struct vb_comparison *comparison) {
    struct vb_sentence legend;
    VB_FORMAT(legend.text,
              "A ratio is %s, so above 1 is slower. A change counts when its interval leaves out 1 and it "
              "exceeds %g%%. A family's mean is the geometric mean of its ratios.",
              comparison->live ? "B's time over A's" : "new time over old", 100 * comparison->threshold);
    return legend;
}

json_t *vb_shared_reasons(const struct vb_comparison *comparison) {
    json_t *counts = json_object(), *shared = json_object();
    for (size_t i = 0; i < comparison->count; i++) {
        const char *reason = comparison->list[i].reason;
        if (comparison->list[i].verdict != VB_INCONCLUSIVE || !reason[0])
            continue;
        json_int_t count = json_integer_value(json_object_get(counts, reason)) + 1;
        json_object_set_new(counts, reason, json_integer(count));
        if (count > 1)
            json_object_set_new(shared, reason, json_integer(count));
    }
    json_decref(counts);
    return shared;
}

const char *vb_own_reason(const struct vb_judgement *judgement, const json_t *shared) {
    return json_object_get(shared, judgement->reason) ? "" : judgement->reason;
}

json_t *vb_lines_split(const struct vb_text *lines) {
    json_t *list = json_array();
    for (const char *at = vb_text_string(lines); *at; at += strspn(at, "\n")) {
        char line[1024];
        int length = (int)strcspn(at, "\n");
        VB_FORMAT(line, "%.*s", length, at);
        json_array_append_new(list, vb_json_text(line));
        at += length;
    }
    return list;
}

void vb_report_verdicts(struct vb_page *page, enum vb_verdict_format format,
                        const struct vb_comparison *comparisons, size_t count) {
    if (format == VB_VERDICTS_JSON)
        vb_verdicts_json(&page->text, comparisons, count);
    else if (format == VB_VERDICTS_MARKDOWN)
        vb_verdicts_markdown(&page->text, comparisons, count);
    else
        for (size_t i = 0; i < count; i++) {
            vb_verdicts_table(page, &comparisons[i]);
            if (count > 1)
                vb_page_newline(page);
        }
    if (format == VB_VERDICTS_TABLE && count > 1)
        vb_page_paragraph(page, VB_BOLD, "", 0, "%s", vb_show_total(comparisons, count).text);
}
