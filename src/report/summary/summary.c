// The summary of a run, which always fits one screen, and the ending of a run on a terminal.
#include "findings/findings.h"
#include "report/summary/parts.h"

// A run on a terminal adds two lines: where to find the full tables, and the file.
enum { SPARE_LINES = 2 };

// The first of these that fits is used. The last one fits any run.
static const struct vb_summary_layout layouts[] = {
    {.cases = 10,
     .costs = 5,
     .field_columns = 200,
     .warning_columns = 400,
     .warnings = SIZE_MAX,
     .ranking = true},
    {.cases = 5, .costs = 2, .field_columns = 130, .warning_columns = 220, .warnings = SIZE_MAX},
    {.cases = 3, .costs = 1, .field_columns = 71, .warning_columns = 145, .warnings = SIZE_MAX},
    {.cases = 3, .costs = 1, .field_columns = 71, .warning_columns = 78, .warnings = SIZE_MAX},
    {.cases = 1, .costs = 1, .field_columns = 71, .warning_columns = 78, .warnings = 10},
    {.cases = 1, .field_columns = 71, .warning_columns = 78, .warnings = 6},
};

static void add_parts(struct vb_document *document, const struct vb_result *result,
                      const struct vb_summary_layout *layout) {
    size_t width = document->width;
    document->width = VB_SUMMARY_COLUMNS;
    vb_summary_add_device(document, result, layout);
    vb_summary_add_figures(document, result, layout);
    if (layout->ranking)
        vb_view_ranking(document, result, NULL);
    vb_summary_add_warnings(document, result, layout);
    document->width = width;
}

static bool fits(const struct vb_result *result, const struct vb_summary_layout *layout) {
    struct vb_document trial = {&vb_terminal_backend};
    add_parts(&trial, result, layout);
    size_t lines = 0;
    for (size_t i = 0; i < trial.text.length; i++)
        lines += trial.text.data[i] == '\n';
    vb_document_free(&trial);
    return lines + SPARE_LINES <= VB_SUMMARY_LINES;
}

static const struct vb_summary_layout *choose_layout(const struct vb_result *result) {
    size_t chosen = 0;
    while (chosen + 1 < VB_COUNT(layouts) && !fits(result, &layouts[chosen]))
        chosen++;
    return &layouts[chosen];
}

void vb_view_summary(struct vb_document *document, const struct vb_result *result) {
    add_parts(document, result, choose_layout(result));
}

static void add_answers(struct vb_document *document, const struct vb_header *header) {
    struct vb_answer_line lines[VB_MAX_ANSWER_LINES];
    size_t count = vb_findings_lines(header, lines);
    if (count)
        vb_document_add(document, (struct vb_block){VB_HEADING, "Findings"});
    document->label_column = 2;
    document->text_column = document->label_column + VB_QUESTION_WIDTH + 2;
    for (size_t i = 0; i < count; i++)
        vb_document_field(document, lines[i].answered ? VB_PLAIN : VB_DIM, lines[i].question, "%s",
                          lines[i].answer);
    document->label_column = 0;
    document->text_column = 0;
}

void vb_view_run_ending(struct vb_document *document, const struct vb_result *result) {
    add_answers(document, &result->header);
    // A ranking is what its run was for, so one that is too long for the screen goes above it.
    const struct vb_summary_layout *layout = choose_layout(result);
    if (!layout->ranking)
        vb_view_ranking(document, result, NULL);
    vb_document_add(document, (struct vb_block){VB_SPACE});
    add_parts(document, result, layout);
}
