#include "compare/gate.h"
#include "report/export.h"
#include "report/export_verdicts_csv.h"
#include "report/figures.h"
#include "report/views.h"

#include <jansson.h>
#include <stdlib.h>

// GitHub refuses a comment of over 65,536 characters. This size leaves room for a caller's own lines.
enum { COMMENT_SIZE = 64000 };

// No more rows than this can fit in a comment, and no more comparisons either.
enum { MOST_ROWS = 1024 };

const char *const vb_verdict_formats[] = {"table", "markdown", "json", "csv", "html", NULL};

// How much is shown, where the whole must fit a comment. The view says how many it left out.
struct verdict_limits {
    size_t comparisons;
    size_t vital_rows; // in a list of changes, differences or families
    size_t other_rows; // in a list that is folded
};

struct comparison_view {
    struct vb_document *document;
    const struct vb_comparison *comparison;
    const struct verdict_limits *limits;
    const char *old_side, *new_side; // "Old" and "New", or "A" and "B"
    json_t *reasons;                 // maps each reason for an inconclusive verdict to its number of cases
};

// The first group is in sight, and the others are folded.
enum verdict_group { IN_SIGHT, INCONCLUSIVE, SAME, INCOMPARABLE, GROUP_COUNT };

static enum verdict_group group_of(const struct comparison_view *view, const struct vb_judgement *judgement) {
    static const enum verdict_group groups[VB_VERDICT_COUNT] = {
        [VB_SAME] = SAME, [VB_INCONCLUSIVE] = INCONCLUSIVE, [VB_INCOMPARABLE] = INCOMPARABLE};
    bool needs_attention = judgement->regression || judgement->output_changed || judgement->output_differs ||
                           judgement->absence == VB_ABSENCE_LOST;
    if (needs_attention || view->document->backend->is_terminal)
        return IN_SIGHT;
    return groups[judgement->verdict];
}

// Returns words such as "2 slower, 371 same".
static struct vb_phrase show_tally(const struct vb_tally *tally) {
    struct vb_phrase words = {""};
    if (tally->broken)
        VB_FORMAT(words.text, "%zu broken", tally->broken);
    if (tally->changed)
        VB_EXTEND(words.text, "%s%zu with a changed output", *words.text ? ", " : "", tally->changed);
    for (size_t i = 0; i < VB_VERDICT_COUNT; i++)
        if (tally->verdicts[i])
            VB_EXTEND(words.text, "%s%zu %s", *words.text ? ", " : "", tally->verdicts[i],
                      vb_verdict_names[i]);
    return words;
}

static struct vb_phrase outcome_of(const struct vb_comparison *comparison) {
    struct vb_tally tally = vb_comparison_tally(comparison);
    struct vb_phrase counts = show_tally(&tally);
    size_t regressions = tally.regressions;
    if (regressions)
        return vb_phrase("%zu regression%s: %s.", regressions, regressions > 1 ? "s" : "", counts.text);
    if (tally.changed)
        return vb_phrase("Check the output before you trust these times: %s.", counts.text);
    if (tally.verdicts[VB_FASTER] || tally.verdicts[VB_SAME])
        return vb_phrase("No regression found: %s.", counts.text);
    if (comparison->count)
        return vb_phrase("Nothing could be decided: %s.", counts.text);
    return vb_phrase("No case is on both sides.");
}

static void add_unjudged(struct vb_document *document, const struct vb_comparison *comparisons,
                         size_t count) {
    struct vb_gate gate = vb_gate_of_comparisons(comparisons, count);
    if (gate.unjudged.text[0])
        vb_document_paragraph(document, gate.incomplete || gate.differing ? VB_YELLOW : VB_PLAIN,
                              "Not judged: %s.", gate.brief.text);
}

static void add_omitted(struct vb_document *document, size_t count, size_t shown) {
    if (count > shown)
        vb_document_paragraph(document, VB_PLAIN,
                              "%zu more did not fit in a comment; --format table lists them.", count - shown);
}

// Adds an item like `item` for each line, up to `most`, and ends the list.
static void add_lines(struct vb_document *document, struct vb_item item, const struct vb_string_list *lines,
                      size_t most) {
    for (size_t i = 0; i < VB_MIN(lines->count, most); i++) {
        struct vb_phrase line = vb_phrase("%s", lines->list[i]);
        item.text = line.text;
        vb_document_item(document, item);
        item.label = NULL;
    }
    add_omitted(document, lines->count, most);
}

static void add_sides(const struct comparison_view *view) {
    struct vb_document *document = view->document;
    const struct vb_comparison *comparison = view->comparison;
    vb_document_field(document, VB_BOLD, view->old_side, "%s", comparison->old_name);
    vb_document_field(document, VB_BOLD, view->new_side, "%s", comparison->new_name);
    if (!comparison->differences.count)
        vb_document_field(document, VB_PLAIN, "Differs", "nothing that was recorded");
    add_lines(document, (struct vb_item){"Differs", .field = true, .nested = true}, &comparison->differences,
              view->limits->vital_rows);
}

static void count_reasons(const struct comparison_view *view) {
    for (size_t i = 0; i < view->comparison->count; i++) {
        const struct vb_judgement *judgement = &view->comparison->list[i];
        if (judgement->verdict != VB_INCONCLUSIVE || judgement->output_changed || !judgement->reason[0])
            continue;
        json_int_t count = json_integer_value(json_object_get(view->reasons, judgement->reason));
        if (json_object_set_new_nocheck(view->reasons, judgement->reason, json_integer(count + 1)))
            view->document->text.failed = true;
    }
}

// A reason that several cases share is given once, and not in each of their rows.
static void add_shared_reasons(const struct comparison_view *view) {
    const char *reason;
    json_t *count;
    size_t shown = 0;
    json_object_foreach (view->reasons, reason, count) {
        if (json_integer_value(count) < 2 || shown == view->limits->vital_rows)
            continue;
        vb_document_paragraph(view->document, VB_YELLOW, "%lld inconclusive: %s",
                              (long long)json_integer_value(count), reason);
        shown++;
    }
}

static const char *verdict_word(const struct vb_judgement *judgement) {
    if (vb_judgement_broken(judgement))
        return "broken";
    return judgement->output_changed ? "changed" : vb_verdict_names[judgement->verdict];
}

static void add_case(const struct comparison_view *view, const struct vb_judgement *judgement) {
    struct vb_document *document = view->document;
    struct vb_cell verdict = vb_cell_text(verdict_word(judgement));
    struct vb_cell ratio = vb_cell_ratio(judgement->ratio), interval = vb_cell_interval(judgement);
    verdict.style =
        judgement->regression || judgement->output_changed ? VB_RED : vb_verdict_style(judgement->verdict);
    if (!interval.gap)
        ratio.style = interval.style = verdict.style;
    if (judgement->reason[0] && json_integer_value(json_object_get(view->reasons, judgement->reason)) < 2)
        verdict.note = judgement->reason;
    vb_table_add(document, vb_cell_text(vb_id_marked(judgement->id, judgement->vendor_specific).text));
    vb_table_add(document, verdict);
    vb_table_add(document, ratio);
    vb_table_add(document, interval);

    // A terminal gives the times and the spread on one line, and only for a case that changed.
    struct vb_cell old = vb_cell_time(judgement->old_ns), new = vb_cell_time(judgement->new_ns);
    struct vb_cell spread =
        vb_cell_figure(judgement->has_spread, vb_show_spread(judgement->spread).text, judgement->spread);
    struct vb_phrase change = vb_phrase("%s -> %s", old.text, new.text);
    if (!spread.gap)
        VB_EXTEND(change.text, ", spread %s", spread.text);
    bool changed = judgement->verdict == VB_SLOWER || judgement->verdict == VB_FASTER;
    old.brief = new.brief = NULL;
    spread.brief = changed ? change.text : NULL;
    spread.style = VB_DIM;
    vb_table_add(document, old);
    vb_table_add(document, new);
    vb_table_add(document, spread);
}

static void add_cases(const struct comparison_view *view, enum verdict_group group, size_t most) {
    const struct vb_column columns[] = {
        {"Case", .role = VB_COLUMN_TRAILING},
        {"Verdict", .width = 12},
        {"Ratio", .number = true},
        {"Interval", .width = 11},
        {view->old_side, .number = true, .role = VB_COLUMN_DETAIL},
        {view->new_side, .number = true, .role = VB_COLUMN_DETAIL},
        {"Spread", .number = true, .role = VB_COLUMN_DETAIL},
    };
    vb_document_add(view->document, (struct vb_block){VB_SPACE});
    vb_table_begin(view->document,
                   (struct vb_table){VB_TABLE_RECORDS, "Verdicts", columns, VB_COUNT(columns)});
    for (size_t i = 0, shown = 0; i < view->comparison->count && shown < most; i++)
        if (group_of(view, &view->comparison->list[i]) == group) {
            add_case(view, &view->comparison->list[i]);
            shown++;
        }
    view->document->backend->table_end(view->document);
}

static void add_group(const struct comparison_view *view, enum verdict_group group) {
    static const char *const titles[GROUP_COUNT] = {NULL, "Inconclusive", "Same", "Incomparable"};
    size_t count = 0, most = group == IN_SIGHT ? view->limits->vital_rows : view->limits->other_rows;
    for (size_t i = 0; i < view->comparison->count; i++)
        count += group_of(view, &view->comparison->list[i]) == group;
    if (!count)
        return;
    if (group != IN_SIGHT)
        vb_document_add(view->document, (struct vb_block){VB_FOLD, titles[group], .count = count});
    if (most)
        add_cases(view, group, most);
    add_omitted(view->document, count, most);
    if (group != IN_SIGHT)
        vb_document_add(view->document, (struct vb_block){VB_FOLD_END});
}

static void add_families(const struct comparison_view *view) {
    static const struct vb_column columns[] = {
        {"Family", .width = 12}, {"Geometric mean", .number = true}, {"Cases", .role = VB_COLUMN_TRAILING}};
    struct vb_document *document = view->document;
    size_t count;
    struct vb_tally *families = vb_comparison_families(view->comparison, &count);
    document->text.failed |= !families;
    if (families && count) {
        vb_document_add(document, (struct vb_block){VB_SPACE});
        vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Families", columns, VB_COUNT(columns)});
        for (size_t i = 0; i < VB_MIN(count, view->limits->vital_rows); i++) {
            vb_table_add(document, vb_cell_text(families[i].family));
            vb_table_add(document, vb_cell_ratio(families[i].mean));
            vb_table_add(document, vb_cell_text(show_tally(&families[i]).text));
        }
        document->backend->table_end(document);
        add_omitted(document, count, view->limits->vital_rows);
    }
    free(families);
}

static void add_unmatched(const struct comparison_view *view, const char *side,
                          const struct vb_string_list *ids) {
    if (!ids->count)
        return;
    struct vb_phrase title = vb_phrase("Only in %s", side);
    vb_document_add(view->document, (struct vb_block){VB_FOLD, title.text, .count = ids->count});
    add_lines(view->document, (struct vb_item){0}, ids, view->limits->other_rows);
    vb_document_add(view->document, (struct vb_block){VB_FOLD_END});
}

static void add_legend(struct vb_document *document, const struct vb_comparison *comparison) {
    static const char means[] = "A family's mean is the geometric mean of its ratios.";
    double percent = 100 * comparison->threshold;
    if (comparison->live)
        vb_document_paragraph(document, VB_DIM,
                              "A ratio is B's time over A's, so above 1 is slower. A change counts when it "
                              "exceeds %g%% and chance cannot explain it among so many cases. Same means "
                              "that the interval rules out such a change, or the one that a note states. %s",
                              percent, means);
    else
        vb_document_paragraph(document, VB_DIM,
                              "A ratio is new time over old, so above 1 is slower. A change counts when its "
                              "interval leaves out 1 and it exceeds %g%%. %s",
                              percent, means);
}

static void add_comparison(struct vb_document *document, const struct vb_comparison *comparison,
                           const struct verdict_limits *limits, bool with_legend) {
    const struct comparison_view view = {.document = document,
                                         .comparison = comparison,
                                         .limits = limits,
                                         .old_side = comparison->live ? "A" : "Old",
                                         .new_side = comparison->live ? "B" : "New",
                                         .reasons = json_object()};
    struct vb_phrase outcome = outcome_of(comparison);
    bool outcome_last = document->backend->is_terminal;
    count_reasons(&view);

    if (!outcome_last) {
        vb_document_add(document, (struct vb_block){VB_SUBHEADING, outcome.text});
        add_unjudged(document, comparison, 1);
        add_shared_reasons(&view);
    }
    add_sides(&view);
    add_group(&view, IN_SIGHT);
    add_families(&view);
    for (enum verdict_group group = INCONCLUSIVE; group < GROUP_COUNT; group++)
        add_group(&view, group);
    add_unmatched(&view, view.old_side, &comparison->only_old);
    add_unmatched(&view, view.new_side, &comparison->only_new);
    vb_document_add(document, (struct vb_block){VB_SPACE});
    if (with_legend)
        add_legend(document, comparison);
    if (outcome_last) {
        add_shared_reasons(&view);
        struct vb_tally tally = vb_comparison_tally(comparison);
        enum vb_style style = tally.regressions || tally.changed ? VB_RED : VB_BOLD;
        vb_document_paragraph(document, style, "%s", outcome.text);
        add_unjudged(document, comparison, 1);
    }
    json_decref(view.reasons);
}

static void add_comparisons(struct vb_document *document, const struct vb_comparison *comparisons,
                            size_t count, const struct verdict_limits *limits) {
    size_t regressions = 0, cases = 0, shown = VB_MIN(count, limits->comparisons);
    for (size_t i = 0; i < count; i++) {
        regressions += vb_comparison_tally(&comparisons[i]).regressions;
        cases += comparisons[i].count;
    }
    struct vb_phrase total = vb_phrase("%zu devices compared, %zu regression%s in all.", count, regressions,
                                       regressions == 1 ? "" : "s");

    if (count > 1 && !document->backend->is_terminal)
        vb_document_add(document, (struct vb_block){VB_HEADING, total.text});
    for (size_t i = 0; i < shown; i++) {
        add_comparison(document, &comparisons[i], limits, cases && i + 1 == shown);
        if (count > 1)
            vb_document_add(document, (struct vb_block){VB_SPACE});
    }
    add_omitted(document, count, shown);
    if (count > 1 && document->backend->is_terminal) {
        vb_document_paragraph(document, VB_BOLD, "%s", total.text);
        add_unjudged(document, comparisons, count);
    }
}

// The folded lists are shortened first, then the changes, and only then are comparisons left out.
static void add_comment(struct vb_document *document, const struct vb_comparison *comparisons, size_t count) {
    document->backend = &vb_markdown_backend;
    struct verdict_limits limits = {VB_MIN(count, MOST_ROWS), MOST_ROWS, MOST_ROWS};
    do {
        document->text.length = 0;
        add_comparisons(document, comparisons, count, &limits);
        if (limits.other_rows > 0)
            limits.other_rows = limits.other_rows * 3 / 4;
        else if (limits.vital_rows > 1)
            limits.vital_rows = limits.vital_rows * 3 / 4;
        else
            limits.comparisons = limits.comparisons * 3 / 4;
    } while (document->text.length > COMMENT_SIZE);
    vb_document_add(document, (struct vb_block){VB_DOCUMENT_END});
}

static void add_page(struct vb_document *document, const struct vb_comparison *comparisons, size_t count) {
    document->backend = &vb_html_backend;
    document->backend->begin(document, &(struct vb_cover){.title = "vkbench verdicts"});
    add_comparisons(document, comparisons, count, &(struct verdict_limits){count, SIZE_MAX, SIZE_MAX});
    vb_document_add(document, (struct vb_block){VB_DOCUMENT_END});
}

void vb_report_verdicts(struct vb_document *document, enum vb_verdict_format format,
                        const struct vb_comparison *comparisons, size_t count) {
    if (format == VB_VERDICTS_JSON)
        vb_export_verdicts(&document->text, comparisons, count);
    else if (format == VB_VERDICTS_CSV)
        vb_export_verdicts_csv(&document->text, comparisons, count);
    else if (format == VB_VERDICTS_HTML)
        add_page(document, comparisons, count);
    else if (format == VB_VERDICTS_MARKDOWN)
        add_comment(document, comparisons, count);
    else
        add_comparisons(document, comparisons, count, &(struct verdict_limits){count, SIZE_MAX, SIZE_MAX});
}
