#include "report/views.h"

#include "compare/ranking.h"
#include "report/figures.h"
#include "report/variant_labels.h"

enum { FULL_PAIRS = 60 };

struct ranking_view {
    struct vb_document *document;
    const struct vb_result *result;
    struct vb_string_list labels; // one for each of the result's records
};

// `axis` is "name=value", and is `length` bytes long.
static bool all_have(const struct vb_comparison *ranking, const char *axis, size_t length) {
    struct vb_phrase selector = vb_phrase("*/*/%.*s,*", (int)length, axis);
    for (size_t i = 0; i < ranking->count; i++)
        if (!vb_id_selects(ranking->list[i].id, selector.text))
            return false;
    return true;
}

// For a result with no named values, this gives the shader's name, and the axes that tell this variant from
// the others.
static struct vb_phrase short_name(const struct vb_comparison *ranking, const char *id) {
    size_t kernel = vb_id_kernel_length(id), start = VB_MIN(vb_id_family_length(id) + 1, kernel);
    struct vb_phrase name = vb_phrase("%.*s", (int)(kernel - start), id + start);
    for (const char *at = id + kernel; *at;) {
        at++; // Each axis follows a slash or a comma.
        size_t length = strcspn(at, ",");
        if (ranking->count == 1 || !all_have(ranking, at, length))
            VB_EXTEND(name.text, " %.*s", (int)length, at);
        at += length;
    }
    return name;
}

// A reason is cut short where the list of cases, or the warning about too few pairs, gives it anyway.
static const char *short_reason(const struct vb_record *record, const struct vb_judgement *variant,
                                size_t pairs) {
    if (!vb_record_measured(record))
        return vb_status_names[record->status];
    return pairs <= 1 && variant->verdict == VB_INCONCLUSIVE ? "" : variant->reason;
}

static void add_variant(const struct ranking_view *view, const struct vb_comparison *ranking,
                        const struct vb_judgement *variant) {
    struct vb_document *document = view->document;
    const struct vb_record *record = vb_result_case(view->result, variant->id);
    const char *label = view->labels.list[record - view->result->records];
    const char *reason = short_reason(record, variant, (size_t)view->result->header.ranking.pairs);
    const char *verdict = vb_verdict_names[variant->verdict];
    if (variant->is_baseline)
        verdict = "baseline";
    else if (variant->verdict == VB_INCOMPARABLE)
        verdict = "not ranked";
    struct vb_phrase name = *label ? vb_phrase("%s", label) : short_name(ranking, variant->id);
    struct vb_cell id = vb_cell_text(*label ? label : variant->id), judged = vb_cell_text(verdict);
    id.brief = name.text;
    id.style = vb_verdict_style(variant->verdict);
    judged.note = *reason ? reason : NULL;
    vb_table_add(document, id);
    vb_table_add(document, judged);
    vb_table_add(document, vb_cell_ratio(variant->ratio));
    vb_table_add(document, vb_cell_interval(variant));
    vb_table_add(document, vb_cell_time(variant->new_ns));
}

static void add_legend(struct vb_document *document, double threshold, size_t pairs) {
    vb_document_add(document, (struct vb_block){VB_SPACE});
    vb_document_paragraph(
        document, VB_DIM,
        "A ratio is the variant's time over the baseline's, from adjacent pairs of samples. A difference "
        "counts when its interval leaves out 1, it exceeds %g%%, and a repeat shows it again. Each "
        "verdict is against the baseline only.",
        100 * threshold);
    if (pairs <= 1)
        vb_document_paragraph(document, VB_YELLOW,
                              "--once times one iteration of each, which is too few pairs for a verdict.");
    else if (pairs < FULL_PAIRS)
        vb_document_paragraph(
            document, VB_YELLOW,
            "This run took %zu pairs, too few to show a small difference. A full run takes %d.", pairs,
            FULL_PAIRS);
}

// Adds the table of one point of the parameters.
static void add_point(const struct ranking_view *view, const struct vb_comparison *point) {
    static const struct vb_column columns[] = {
        {"Variant", .role = VB_COLUMN_TRAILING}, {"Verdict", .width = 12},
        {"Ratio", .number = true, .width = 7},   {"Interval", .width = 13},
        {"Time", .number = true, .width = 8},
    };
    struct vb_document *document = view->document;
    const struct vb_values *params = &vb_result_case(view->result, point->list[0].id)->details.params;
    struct vb_phrase values = vb_show_values(params), title = vb_phrase("Ranking");
    if (params->count) {
        vb_document_add(document, (struct vb_block){VB_SUBHEADING, values.text});
        VB_EXTEND(title.text, " at %s", values.text);
    }
    vb_table_begin(document,
                   (struct vb_table){VB_TABLE_RECORDS, title.text, columns, VB_COUNT(columns), .indent = 2});
    for (size_t i = 0; i < point->count; i++)
        add_variant(view, point, &point->list[i]);
    document->backend->table_end(document);
}

void vb_view_ranking(struct vb_document *document, const struct vb_result *result, const char *device) {
    struct ranking_view view = {document, result};
    struct vb_comparison ranking = {0};
    bool ok = vb_ranking_load(result, &ranking);
    if (ok && ranking.count)
        ok = vb_variant_labels(&view.labels, result, VB_LABEL_FEWEST);
    document->text.failed |= !ok;
    if (ok && ranking.count) {
        struct vb_phrase title =
            vb_phrase("Ranking%s%s, fastest first", device ? " on " : "", device ? device : "");
        vb_document_add(document, (struct vb_block){VB_HEADING, title.text});
        for (size_t first = 0, end = 0; first < ranking.count; first = end) {
            while (end < ranking.count && ranking.list[end].point == ranking.list[first].point)
                end++;
            add_point(&view, &(struct vb_comparison){.list = &ranking.list[first], .count = end - first});
        }
        add_legend(document, ranking.threshold, (size_t)result->header.ranking.pairs);
    }
    vb_string_list_free(&view.labels);
    vb_comparison_free(&ranking);
}
