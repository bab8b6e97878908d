// The tables of the summary: the main figures, and what running a kernel costs.
#include "report/costs.h"
#include "report/roofs.h"
#include "report/summary/parts.h"
#include "report/variant_labels.h"

// This build has 16 headlines. A file may have more than a screen has room for.
enum { MOST_ROWS = 16 };

enum { LABEL_COLUMNS = 19, CASE_COLUMNS = 36, SIZE_COLUMNS = 12 };

struct summary_row {
    const struct vb_record *record;
    const struct vb_headline *headline; // NULL if the case stands for itself
    const char *label;                  // what varies in a user's shader; may be NULL or empty
};

struct summary_rows {
    struct summary_row list[MOST_ROWS];
    size_t count;
    size_t left_out; // measured cases, in a table that has no headlines
};

// A few cases are all listed. More are summed up by their headlines, if they have any.
static struct summary_rows find_rows(const struct vb_result *result, const struct vb_summary_layout *layout) {
    struct summary_rows rows = {0};
    struct vb_headlines headlines = vb_headlines_of(result);
    for (size_t i = 0; i < headlines.count && rows.count < MOST_ROWS; i++) {
        const struct vb_record *record = vb_headline_case(headlines.list[i], result);
        if (record && vb_record_rate(record) > 0)
            rows.list[rows.count++] = (struct summary_row){record, headlines.list[i]};
    }
    size_t measured = vb_result_count(result, VB_VERIFIED) + vb_result_count(result, VB_UNCHECKED);
    if (rows.count &&
        (result->header.selection.summary || rows.count >= measured || measured > layout->cases))
        return rows;
    rows.count = 0;
    for (size_t i = 0; i < result->record_count && rows.count < layout->cases; i++)
        if (vb_record_measured(&result->records[i]))
            rows.list[rows.count++] = (struct summary_row){&result->records[i]};
    rows.left_out = measured - rows.count;
    return rows;
}

static struct vb_cell label_cell(const struct summary_row *row) {
    if (row->headline)
        return vb_cell_text(vb_summary_clip(row->headline->label, LABEL_COLUMNS).text);
    // A label is never cut, since its end may be all that tells it from the next one.
    if (row->label && *row->label)
        return vb_cell_text(row->label);
    const char *id = row->record->id;
    struct vb_phrase words = vb_show_case(row->record);
    if (vb_text_width(words.text) <= CASE_COLUMNS)
        return vb_cell_text(words.text);
    struct vb_axis_words axes = vb_axis_words_parse(id);
    words = vb_phrase("%.*s", (int)vb_id_kernel_length(id), id);
    for (size_t i = 0; i < axes.count; i++)
        VB_EXTEND(words.text, " %s", axes.values[i].text);
    return vb_cell_text(vb_summary_clip(words.text, CASE_COLUMNS).text);
}

// The size of a case is its work, which needs no knowledge of the kernel's axes.
static struct vb_cell size_cell(const struct vb_record *record) {
    struct vb_word size = vb_show_si(record->work, record->work_unit);
    if (!strcmp(record->work_unit, "B"))
        size = vb_show_bytes((uint64_t)VB_MIN(record->work, 1e18));
    struct vb_cell cell = vb_cell_text(vb_summary_clip(size.text, SIZE_COLUMNS).text);
    cell.style = VB_DIM;
    return cell;
}

static struct vb_cell energy_cell(const struct vb_record *record) {
    struct vb_cell cell = vb_cell_efficiency(record);
    if (cell.gap)
        return cell;
    return vb_cell_text(vb_phrase("%s %4.0f W", cell.text, VB_MIN(record->details.energy.watts, 9999)).text);
}

static struct vb_cell share_cell(const struct vb_result *result, const struct summary_row *row) {
    struct vb_summary_share share = vb_summary_share_of(row->headline, result, row->record);
    if (share.share <= 0)
        return vb_cell_text("");
    const char *bound = strcmp(row->headline->limit, "link") ? "limit" : "link";
    bool low = share.share < share.lowest;
    struct vb_cell cell = vb_cell_text(vb_phrase("%4s of %s%s", vb_cell_share(share.share).text,
                                                 share.of_limit ? bound : "peak", low ? ", low" : "")
                                           .text);
    cell.style = low ? VB_YELLOW : VB_PLAIN;
    return cell;
}

static struct vb_cell rate_cell(const struct vb_record *record) {
    struct vb_cell cell = vb_cell_rate(record);
    cell.mark = vb_record_figure(record, NULL).by_host ? 'h' : 0;
    return cell;
}

static void add_headline_table(struct vb_document *document, const struct vb_result *result,
                               const struct summary_rows *rows) {
    // The energy takes the place of the work, since a line has no room for both.
    bool energy = vb_conditions_tally(result->records, result->record_count).with_energy;
    const struct vb_column columns[] = {
        {"Figure", .width = LABEL_COLUMNS},
        {"Rate", .number = true, .width = 13},
        {"Spread", .number = true, .width = 7},
        {energy ? "Energy" : "Work", .number = true, .width = SIZE_COLUMNS},
        {"Share"},
    };
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Main figures", columns, VB_COUNT(columns)});
    for (const struct summary_row *row = rows->list; row < rows->list + rows->count; row++) {
        vb_table_add(document, label_cell(row));
        vb_table_add(document, rate_cell(row->record));
        vb_table_add(document, vb_cell_spread(vb_record_figure(row->record, NULL)));
        vb_table_add(document, energy ? energy_cell(row->record) : size_cell(row->record));
        vb_table_add(document, share_cell(result, row));
    }
    document->backend->table_end(document);
}

static void add_case_table(struct vb_document *document, const struct vb_result *result,
                           const struct summary_rows *rows) {
    struct vb_column columns[] = {
        {"Case", .width = LABEL_COLUMNS},       {"Result", .number = true, .width = 9},
        {"Spread", .number = true, .width = 7}, {"Rate", .number = true, .width = 13},
        {"Power", .number = true, .width = 7},  {0},
    };
    bool energy = vb_conditions_tally(result->records, result->record_count).with_energy;
    size_t count = VB_COUNT(columns) - 1 - !energy;
    if (result->ceilings.count)
        columns[count++] = (struct vb_column){"Of ceiling", .number = true, .width = 13};
    if (rows->list[0].label && *rows->list[0].label)
        columns[0] = (struct vb_column){"Case", .role = VB_COLUMN_LABEL};
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Cases", columns, count});
    for (const struct summary_row *row = rows->list; row < rows->list + rows->count; row++) {
        vb_table_add(document, label_cell(row));
        vb_table_add(document, vb_cell_metric(row->record, NULL));
        vb_table_add(document, vb_cell_spread(vb_record_figure(row->record, NULL)));
        vb_table_add(document, rate_cell(row->record));
        double watts = row->record->details.energy.watts;
        if (energy)
            vb_table_add(document, vb_cell_figure(watts > 0, vb_phrase("%.3g W", watts).text, watts));
        if (result->ceilings.count)
            vb_table_add(document, vb_cell_ceiling(result, row->record));
    }
    document->backend->table_end(document);
    if (rows->left_out)
        vb_document_paragraph(document, VB_DIM, "The run has figures for %zu more.", rows->left_out);
    struct vb_string_list lines = {0};
    vb_describe_ceilings(&lines, result);
    for (size_t i = 0; i < lines.count; i++)
        vb_document_paragraph(document, VB_DIM, "%s", lines.list[i]);
    document->text.failed |= lines.failed;
    vb_string_list_free(&lines);
}

// Keeps the first kernel of each family, or the first few kernels if there are no headlines.
static struct summary_rows find_costs(const struct summary_rows *rows, size_t most) {
    struct summary_rows costs = {0};
    for (const struct summary_row *row = rows->list; row < rows->list + rows->count && costs.count < most;
         row++) {
        bool repeats = row->headline && costs.count &&
                       vb_same_family(row->record->id, costs.list[costs.count - 1].record->id);
        if (!repeats && vb_cost_figure(row->record, VB_COST_DISPATCH).rounds)
            costs.list[costs.count++] = *row;
    }
    return costs;
}

static void add_cost_table(struct vb_document *document, const struct summary_rows *rows) {
    // A line has no room for the round trip beside a long label.
    static const enum vb_cost shown[] = {VB_COST_PIPELINE, VB_COST_FIRST_DISPATCH, VB_COST_DISPATCH,
                                         VB_COST_EXECUTION};
    struct vb_column columns[1 + VB_COUNT(shown)] = {{"Cost", .width = LABEL_COLUMNS}};
    for (size_t i = 0; i < VB_COUNT(shown); i++) {
        const char *title = vb_costs[shown[i]].title;
        columns[1 + i] = (struct vb_column){title, .number = true, .width = VB_MAX(strlen(title), 9)};
    }
    vb_document_add(document, (struct vb_block){VB_SPACE});
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Costs", columns, VB_COUNT(columns)});
    for (const struct summary_row *row = rows->list; row < rows->list + rows->count; row++) {
        vb_table_add(document, label_cell(row));
        for (size_t i = 0; i < VB_COUNT(shown); i++)
            vb_table_add(document, vb_cell_cost(row->record, shown[i]));
    }
    document->backend->table_end(document);
}

void vb_summary_add_figures(struct vb_document *document, const struct vb_result *result,
                            const struct vb_summary_layout *layout) {
    struct summary_rows rows = find_rows(result, layout);
    if (!rows.count)
        return;
    struct vb_string_list labels = {0};
    document->text.failed |= !vb_variant_labels(&labels, result, VB_LABEL_POINT | VB_LABEL_FEWEST);
    for (size_t i = 0; labels.count && i < rows.count; i++)
        rows.list[i].label = labels.list[rows.list[i].record - result->records];
    vb_document_add(document, (struct vb_block){VB_SPACE});
    if (rows.list[0].headline)
        add_headline_table(document, result, &rows);
    else
        add_case_table(document, result, &rows);
    struct summary_rows costs = find_costs(&rows, layout->costs);
    if (costs.count)
        add_cost_table(document, &costs);
    vb_string_list_free(&labels);
}
