// A document as GitHub's Markdown. GitHub strips inline SVG, so each chart is an attachment.
#include "report/document/document.h"
#include "report/escape.h"

#include <string.h>

static void wrap(struct vb_document *document, const char *before, const char *text, const char *after) {
    vb_text_add(&document->text, "%s", before);
    vb_add_markdown(&document->text, text);
    vb_text_add(&document->text, "%s", after);
}

static void begin(struct vb_document *document, const char *title, const char *summary) {
    wrap(document, "<!-- Made by `vkbench report`. Do not edit. -->\n# ", title, "\n\n");
    wrap(document, "", summary,
         document->only_shaders ? "\n\n" : " See [how to contribute a run](#contribute-a-run).\n\n");
}

static void end(struct vb_document *document) {
    if (document->only_shaders)
        return;
    vb_text_add(
        &document->text,
        "## Contribute a run\n\n"
        "In a checkout of vkbench, on a machine that is otherwise idle:\n\n"
        "```sh\n"
        "scripts/run --all         # writes a new file under results/\n"
        "git add results\n"
        "scripts/update-results    # makes results/README.md again, from the files that git tracks\n"
        "git add results\n"
        "```\n\n"
        "Commit that, and open a pull request. The file names your device, driver, CPU and system, but "
        "holds no host name, user name or home path. Send only real runs, unedited.\n");
}

static void heading(struct vb_document *document, const char *anchor, const char *text) {
    (void)anchor;
    wrap(document, "## ", text, "\n\n");
}

static void paragraph(struct vb_document *document, const char *text) {
    wrap(document, "", text, "\n\n");
}

// Markdown is not read on the line of an HTML block.
static void fold_begin(struct vb_document *document, const char *summary) {
    vb_text_add(&document->text, "<details><summary>");
    vb_add_xml(&document->text, summary);
    vb_text_add(&document->text, "</summary>\n\n");
}

static void fold_end(struct vb_document *document) {
    vb_text_add(&document->text, "</details>\n\n");
}

static void table_begin(struct vb_document *document, enum vb_table_kind kind, const char *label) {
    (void)document, (void)kind, (void)label;
}

static void add_cell(struct vb_document *document, const struct vb_cell *cell) {
    bool folded = cell->note && cell->folded;
    vb_text_add(&document->text, "| %s", folded ? "<details><summary>" : "");
    const char *emphasis = cell->fault ? "**" : cell->gap && cell->note ? "*" : "";
    wrap(document, emphasis, cell->text, emphasis);
    if (*cell->noise.text)
        wrap(document, *cell->text ? " " : "", cell->noise.text, "");
    if (cell->tag)
        wrap(document, " **(", cell->tag, ")**");
    if (cell->note)
        wrap(document, folded ? "</summary>" : "<br><sub>", cell->note, folded ? "</details>" : "</sub>");
    bool last = document->column + 1 == document->columns;
    vb_text_add(&document->text, last ? " |\n" : " ");
    for (size_t i = 0; last && !document->row && i < document->columns; i++)
        vb_text_add(&document->text, i + 1 < document->columns ? "|---" : "|---|\n");
}

static void table_end(struct vb_document *document) {
    vb_text_add(&document->text, "\n");
}

// Takes the text, and adds the target of a link to it.
static void attach(struct vb_document *document, struct vb_attachment attachment) {
    vb_text_add(&document->text, "(");
    for (const char *at = document->folder; *at; at++)
        if ((*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || strchr("0123456789-_.", *at))
            vb_text_append(&document->text, at, 1);
        else
            vb_text_add(&document->text, "%%%02X", (unsigned)(unsigned char)*at);
    vb_text_add(&document->text, "/%s)", attachment.name);
    struct vb_attachment *grown = vb_grow(document->attachments, document->attachment_count, sizeof *grown);
    document->text.failed |= !grown || attachment.text.failed;
    if (!grown) {
        vb_text_free(&attachment.text);
        return;
    }
    document->attachments = grown;
    grown[document->attachment_count++] = attachment;
}

static void chart_begin(struct vb_document *document, const struct vb_chart *chart) {
    wrap(document, "### ", chart->title, "\n\n");
    paragraph(document, chart->caption);
}

static void figure(struct vb_document *document, const struct vb_figure_block *block) {
    struct vb_attachment file = {0};
    VB_FORMAT(file.name, "%s.svg", block->chart->name);
    if (block->device) {
        VB_FORMAT(file.name, "%s-%td.svg", block->chart->name, block->device - document->model->devices + 1);
        if (document->model->count > 1)
            wrap(document, "#### ", block->device->label,
                 block->device->software ? " (software)\n\n" : "\n\n");
    }
    if (block->svg) {
        vb_text_add(&file.text, "%s", block->svg);
        wrap(document, "![", block->chart->title, "]");
        attach(document, file);
        vb_text_add(&document->text, "\n\n");
    }
    // The words in front keep the gap's text from starting a list.
    if (*block->gap)
        wrap(document, block->svg ? "*Note.* " : "*No chart.* ", block->gap, "\n\n");
}

// GitHub shows only the first 500 KiB of a file, so with many devices each gets a file for its cases.
static void cases(struct vb_document *document) {
    const struct vb_report_model *model = document->model;
    for (size_t i = 0; i < model->count; i++) {
        const struct vb_report_model_device *device = &model->devices[i];
        char title[sizeof device->label + 16];
        VB_FORMAT(title, "%s%s", device->label, device->software ? " (software)" : "");
        if (model->count <= VB_FEW_DEVICES) {
            fold_begin(document, title);
            vb_document_cases(document, device, 1);
            fold_end(document);
            continue;
        }
        struct vb_document part = {.form = document->form, .model = model};
        wrap(&part, "# ", title, "\n\n");
        vb_document_cases(&part, device, 1);
        struct vb_attachment file = {.text = part.text};
        VB_FORMAT(file.name, "cases-%zu.md", i + 1);
        wrap(document, "- [", title, "]");
        attach(document, file);
        vb_text_add(&document->text, i + 1 < model->count ? "\n" : "\n\n");
    }
}

const struct vb_form vb_markdown_form = {
    .begin = begin,
    .end = end,
    .heading = heading,
    .paragraph = paragraph,
    .fold_begin = fold_begin,
    .fold_end = fold_end,
    .table_begin = table_begin,
    .cell = add_cell,
    .table_end = table_end,
    .chart_begin = chart_begin,
    .figure = figure,
    .cases = cases,
};
