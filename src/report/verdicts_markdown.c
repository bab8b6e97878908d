// For a pull request: what changed is in view, the rest is folded away, and the whole fits one comment.
#include "report/escape.h"
#include "report/verdicts_parts.h"

#include <stdlib.h>

// GitHub refuses a comment of over 65,536 characters. This leaves room for a caller's own lines.
enum { COMMENT_SIZE = 64000, MOST_ROWS = 1024 };

struct comment {
    struct vb_text text;
    size_t vital_rows; // the most in a list of changes or differences
    size_t other_rows; // and in any other list
};

enum group { CHANGED, INCONCLUSIVE, SAME, INCOMPARABLE, GROUP_COUNT };

static enum group group_of(const struct vb_judgement *judgement) {
    static const enum group groups[VB_VERDICT_COUNT] = {
        [VB_SAME] = SAME, [VB_INCONCLUSIVE] = INCONCLUSIVE, [VB_INCOMPARABLE] = INCOMPARABLE};
    return judgement->regression ? CHANGED : groups[judgement->verdict];
}

static void add_rest(struct vb_text *out, size_t count, size_t shown) {
    if (count > shown)
        vb_text_add(out, "\n%zu more did not fit in a comment; `--format table` lists them.\n",
                    count - shown);
}

static void add_list(struct vb_text *out, const json_t *lines, size_t most) {
    vb_text_add(out, "\n");
    for (size_t i = 0; i < VB_MIN(json_array_size(lines), most); i++) {
        vb_text_add(out, "- ");
        vb_add_markdown(out, json_string_value(json_array_get(lines, i)));
        vb_text_add(out, "\n");
    }
    add_rest(out, json_array_size(lines), most);
}

static void add_row(struct vb_text *out, const struct vb_judgement *judgement, const char *reason) {
    struct vb_verdict_cells cells = vb_verdict_cells(judgement);
    const char *bold = judgement->regression ? "**" : "";
    vb_text_add(out, "| ");
    vb_add_markdown(out, vb_id_marked(judgement->id).text);
    vb_text_add(out, " | %s%s%s%s", bold, cells.verdict.text, bold, reason[0] ? ": " : "");
    vb_add_markdown(out, reason);
    vb_text_add(out, " | %s | %s | %s | %s | %s |\n", cells.ratio.text, cells.interval.text, cells.old.text,
                cells.new.text, cells.spread.text);
}

static void add_group(struct comment *comment, const struct vb_comparison *comparison, enum group group,
                      const json_t *shared) {
    static const char *const titles[GROUP_COUNT] = {"", "Inconclusive", "Same", "Incomparable"};
    struct vb_text *out = &comment->text;
    size_t count = 0, most = group == CHANGED ? comment->vital_rows : comment->other_rows;
    for (size_t i = 0; i < comparison->count; i++)
        count += group_of(&comparison->list[i]) == group;
    if (!count)
        return;
    if (group != CHANGED)
        vb_text_add(out, "\n<details><summary>%s (%zu)</summary>\n", titles[group], count);
    if (most)
        vb_text_add(
            out,
            "\n| Case | Verdict | Ratio | Interval | %s | %s | Spread |\n|---|---|--:|--:|--:|--:|--:|\n",
            vb_side_name(comparison, false), vb_side_name(comparison, true));
    for (size_t i = 0, shown = 0; i < comparison->count; i++)
        if (group_of(&comparison->list[i]) == group && shown++ < most)
            add_row(out, &comparison->list[i], vb_own_reason(&comparison->list[i], shared));
    add_rest(out, count, most);
    if (group != CHANGED)
        vb_text_add(out, "\n</details>\n");
}

static void add_families(struct comment *comment, const struct vb_comparison *comparison) {
    struct vb_text *out = &comment->text;
    size_t count;
    struct vb_tally *families = vb_comparison_families(comparison, &count);
    out->failed |= !families;
    if (count)
        vb_text_add(out, "\n| Family | Geometric mean | Cases |\n|---|--:|---|\n");
    for (size_t i = 0; families && i < VB_MIN(count, comment->vital_rows); i++) {
        vb_text_add(out, "| ");
        vb_add_markdown(out, families[i].family);
        vb_text_add(out, " | %s | %s |\n", vb_show_ratio(families[i].mean).text,
                    vb_show_tally(&families[i]).text);
    }
    add_rest(out, count, comment->vital_rows);
    free(families);
}

static void add_unmatched(struct comment *comment, const char *side, const struct vb_text *lines) {
    json_t *ids = vb_lines_split(lines);
    if (json_array_size(ids)) {
        vb_text_add(&comment->text, "\n<details><summary>Only in %s (%zu)</summary>\n", side,
                    json_array_size(ids));
        add_list(&comment->text, ids, comment->other_rows);
        vb_text_add(&comment->text, "\n</details>\n");
    }
    json_decref(ids);
}

static void add_heading(struct comment *comment, const struct vb_comparison *comparison) {
    struct vb_text *out = &comment->text;
    vb_text_add(out, "%s### %s\n\n", out->length ? "\n" : "", vb_show_outcome(comparison).text);
    for (int second = 0; second < 2; second++) {
        vb_text_add(out, "- **%s:** ", vb_side_name(comparison, second));
        vb_add_markdown(out, second ? comparison->new_name : comparison->old_name);
        vb_text_add(out, "\n");
    }
    json_t *differences = vb_lines_split(&comparison->differences);
    vb_text_add(out, "\n**What differs:**%s\n",
                comparison->differences.length ? "" : " nothing that was recorded.");
    if (comparison->differences.length)
        add_list(out, differences, comment->vital_rows);
    json_decref(differences);
}

static void add_comparison(struct comment *comment, const struct vb_comparison *comparison) {
    struct vb_text *out = &comment->text;
    json_t *shared = vb_shared_reasons(comparison), *cases;
    add_heading(comment, comparison);
    add_group(comment, comparison, CHANGED, shared);
    add_families(comment, comparison);
    const char *reason;
    size_t shown = 0;
    json_object_foreach (shared, reason, cases)
        if (shown++ < comment->vital_rows) {
            vb_text_add(out, "\n**%lld inconclusive:** ", (long long)json_integer_value(cases));
            vb_add_markdown(out, reason);
            vb_text_add(out, "\n");
        }
    for (enum group group = INCONCLUSIVE; group < GROUP_COUNT; group++)
        add_group(comment, comparison, group, shared);
    add_unmatched(comment, vb_side_name(comparison, false), &comparison->only_old);
    add_unmatched(comment, vb_side_name(comparison, true), &comparison->only_new);
    json_decref(shared);
}

// The folded lists are shortened first, then the changes, and only then are comparisons left out.
void vb_verdicts_markdown(struct vb_text *out, const struct vb_comparison *comparisons, size_t count) {
    struct comment comment = {.vital_rows = MOST_ROWS, .other_rows = MOST_ROWS};
    for (size_t shown = count;;) {
        if (count > 1)
            vb_text_add(&comment.text, "## %s\n", vb_show_total(comparisons, count).text);
        for (size_t i = 0; i < shown && comment.text.length <= COMMENT_SIZE; i++)
            add_comparison(&comment, &comparisons[i]);
        add_rest(&comment.text, count, shown);
        if (count)
            vb_text_add(&comment.text, "\n%s\n", vb_show_legend(comparisons).text);
        if (comment.text.length <= COMMENT_SIZE)
            break;
        vb_text_free(&comment.text);
        size_t *cut = comment.other_rows       ? &comment.other_rows
                      : comment.vital_rows > 1 ? &comment.vital_rows
                                               : &shown;
        *cut = *cut * 3 / 4;
    }
    vb_text_append(out, vb_text_string(&comment.text), comment.text.length);
    out->failed |= comment.text.failed;
    vb_text_free(&comment.text);
}
