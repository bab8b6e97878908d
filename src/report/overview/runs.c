// The table of each device's runs, and the cases that changed in its newest one.
#include "report/conditions.h"
#include "report/overview/parts.h"

// Older runs than the first number are folded away. The others keep a page of many runs small enough to open.
enum { RUNS_IN_SIGHT = 10, MOST_RUNS = 500, MOST_CHANGES = 100 };

static struct vb_cell verdict_cell(const struct vb_assessment *assessment) {
    static const struct vb_outcome_words words = {"output changed", "regressed", "no regression"};
    struct vb_cell cell = vb_cell_outcome(assessment, words);
    bool is_clean = !cell.gap && cell.style != VB_RED;
    return is_clean && !assessment->compared ? vb_cell_gap("first run", NULL) : cell;
}

static void add_verdict(struct vb_document *document, const struct vb_report_model_run *run) {
    const struct vb_assessment *assessment = &run->assessment;
    struct vb_text note = {0};
    if (assessment->compared)
        vb_text_add(&note, "Against run %zu%s.", run->baseline + 1,
                    run->other_conditions ? ", which had other caches or another memory type" : "");
    if (assessment->compared && !run->shared_cases)
        vb_text_add(&note, " No case is in both.");
    vb_describe_assessment(&note, assessment);
    struct vb_cell cell = verdict_cell(assessment);
    cell.note = note.length ? vb_text_string(&note) : NULL;
    vb_table_add(document, cell);
    vb_document_discard(document, &note);
}

static void add_row(struct vb_document *document, const struct vb_report_model_device *device, size_t index) {
    const struct vb_report_model_run *run = &device->history[index];
    struct vb_cell number = vb_cell_text(vb_phrase("%zu", index + 1).text);
    number.tag = run->shown ? "shown" : NULL;
    vb_table_add(document, number);
    vb_table_add(document, vb_cell_started(run));
    struct vb_cell driver = vb_cell_text(*run->driver ? run->driver : "not stated");
    driver.tag = run->driver_changed ? "changed" : NULL;
    vb_table_add(document, driver);
    vb_table_add(document, vb_cell_text(*run->labels.text ? run->labels.text : "-"));
    vb_table_add(document, vb_cell_text(run->kind_name));
    vb_table_add(document, vb_cell_counts(&run->assessment));
    add_verdict(document, run);
}

// Adds the runs from `first` up to `end`, the newest first.
static void add_table(struct vb_document *document, const struct vb_report_model_device *device, size_t first,
                      size_t end) {
    static const struct vb_column columns[] = {{"Run"},
                                               {"Date"},
                                               {"Driver"},
                                               {"Labels"},
                                               {"Kind"},
                                               {"Cases"},
                                               {"Verdict", .role = VB_COLUMN_TRAILING}};
    struct vb_phrase label = vb_phrase("Runs %zu to %zu of %s", first + 1, end, device->name);
    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, label.text, columns, VB_COUNT(columns)});
    for (size_t i = end; i > first; i--)
        add_row(document, device, i - 1);
    document->backend->table_end(document);
}

static bool is_change(const struct vb_judgement *judgement) {
    return judgement->regression || judgement->output_changed || judgement->verdict == VB_FASTER ||
           (judgement->old_ns > 0) != (judgement->new_ns > 0);
}

static void add_change(struct vb_document *document, const struct vb_judgement *judgement) {
    struct vb_cell verdict = vb_cell_text(vb_verdict_names[judgement->verdict]);
    if (vb_judgement_broken(judgement))
        verdict = vb_cell_text("broken");
    else if (judgement->output_changed)
        verdict = vb_cell_text("output changed");
    verdict.style = judgement->regression || judgement->output_changed ? VB_RED : VB_PLAIN;
    verdict.note = *judgement->reason ? judgement->reason : NULL;
    vb_table_add(document, vb_cell_text(vb_id_marked(judgement->id, judgement->vendor_specific).text));
    vb_table_add(document, vb_cell_time(judgement->old_ns));
    vb_table_add(document, vb_cell_time(judgement->new_ns));
    vb_table_add(document, vb_cell_ratio(judgement->ratio));
    vb_table_add(document, verdict);
}

static void add_changes(struct vb_document *document, const struct vb_report_model_device *device) {
    static const struct vb_column columns[] = {{"Case", .role = VB_COLUMN_TRAILING},
                                               {"Old", .number = true},
                                               {"New", .number = true},
                                               {"Ratio", .number = true},
                                               {"Verdict"}};
    const struct vb_comparison *latest = &device->latest;
    size_t count = 0;
    for (size_t i = 0; i < latest->count; i++)
        count += is_change(&latest->list[i]);
    if (!count)
        return;
    size_t newest = device->history_count - 1;
    struct vb_phrase title = vb_phrase("Cases that changed from run %zu to run %zu",
                                       device->history[newest].baseline + 1, newest + 1);
    vb_document_add(document, (struct vb_block){VB_FOLD, title.text, .count = count});
    vb_table_begin(document, (struct vb_table){VB_TABLE_COLUMNS, title.text, columns, VB_COUNT(columns)});
    for (size_t i = 0, shown = 0; i < latest->count && shown < MOST_CHANGES; i++) {
        if (!is_change(&latest->list[i]))
            continue;
        add_change(document, &latest->list[i]);
        shown++;
    }
    document->backend->table_end(document);
    if (count > MOST_CHANGES)
        vb_document_paragraph(document, VB_PLAIN, "These are the worst %d. vkbench compare lists them all.",
                              MOST_CHANGES);
    vb_document_add(document, (struct vb_block){VB_FOLD_END});
}

static void add_device(struct vb_document *document, const struct vb_report_model_device *device) {
    size_t count = device->history_count;
    size_t folded = count - VB_MIN(count, (size_t)RUNS_IN_SIGHT);
    size_t left_out = count - VB_MIN(count, (size_t)MOST_RUNS);
    add_table(document, device, folded, count);
    if (folded) {
        vb_document_add(document, (struct vb_block){VB_FOLD, "Earlier runs", .count = folded - left_out});
        add_table(document, device, left_out, folded);
        if (left_out)
            vb_document_paragraph(document, VB_PLAIN, "The %zu before these are only in the history chart.",
                                  left_out);
        vb_document_add(document, (struct vb_block){VB_FOLD_END});
    }
    add_changes(document, device);
}

void vb_overview_runs(struct vb_document *document, const struct vb_report_model *model) {
    vb_document_add(document, (struct vb_block){VB_HEADING, "Runs", "runs"});
    vb_document_paragraph(
        document, VB_PLAIN,
        "Each run is judged as vkbench compare would judge it, against the last full run "
        "before it, or else against the run before. An undecided run may hide a regression.");
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        if (device->earlier_driver)
            continue;
        if (model->count <= VB_FEW_DEVICES) {
            vb_document_add(document, (struct vb_block){VB_SUBHEADING, device->name});
            add_device(document, device);
            continue;
        }
        const struct vb_report_model_run *newest = &device->history[device->history_count - 1];
        struct vb_phrase title = vb_phrase("%s: %s", device->name, verdict_cell(&newest->assessment).text);
        vb_document_add(document, (struct vb_block){VB_FOLD, title.text, .count = device->history_count});
        add_device(document, device);
        vb_document_add(document, (struct vb_block){VB_FOLD_END});
    }
}
