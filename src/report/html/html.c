// A document as one page that needs nothing else. Its script adds only sorting and searching.
#include "report/document/document.h"
#include "report/escape.h"

#include <string.h>

// page.css and page.js, embedded by the build.
extern const char vb_html_style[], vb_html_script[];

static void add(struct vb_document *document, const char *markup) {
    vb_text_append(&document->text, markup, strlen(markup));
}

static void wrap(struct vb_document *document, const char *before, const char *text, const char *after) {
    add(document, before);
    vb_add_xml(&document->text, text);
    add(document, after);
}

static void begin(struct vb_document *document, const char *title, const char *summary) {
    add(document, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    wrap(document, "<title>", title, "</title>\n<style>\n");
    add(document, vb_html_style);
    wrap(document, "</style>\n</head>\n<body>\n<header>\n<h1>", title, "</h1>\n");
    wrap(document, "<p>", summary, "</p>\n");
    if (!document->only_shaders)
        add(document, "<nav aria-label=\"Sections\"><a href=\"#devices\">Devices</a> <a "
                      "href=\"#headlines\">Headlines</a> "
                      "<a href=\"#ceilings\">Ceilings</a> <a href=\"#findings\">Findings</a> "
                      "<a href=\"#charts\">Charts</a> <a href=\"#cases\">All cases</a></nav>\n");
    add(document, "</header>\n<main>\n");
}

static void end(struct vb_document *document) {
    add(document, "</main>\n<script>\n");
    add(document, vb_html_script);
    add(document, "</script>\n</body>\n</html>\n");
}

static void heading(struct vb_document *document, const char *anchor, const char *text) {
    vb_text_add(&document->text, "<h2 id=\"%s\">", anchor);
    wrap(document, "", text, "</h2>\n");
}

static void paragraph(struct vb_document *document, const char *text) {
    wrap(document, "<p>", text, "</p>\n");
}

static void fold_begin(struct vb_document *document, const char *summary) {
    wrap(document, "<details class=\"fold\"><summary>", summary, "</summary>\n");
}

static void fold_end(struct vb_document *document) {
    add(document, "</details>\n");
}

static void table_begin(struct vb_document *document, enum vb_table_kind kind, const char *label) {
    static const char *const classes[] = {[VB_TABLE_DEVICES] = "devices",
                                          [VB_TABLE_TILES] = "tiles",
                                          [VB_TABLE_COLUMNS] = "columns",
                                          [VB_TABLE_ROWS] = "rows",
                                          [VB_TABLE_CASES] = "cases"};
    // It may scroll, so a keyboard must be able to reach it.
    vb_text_add(&document->text, "<div class=\"table %s\" role=\"region\" tabindex=\"0\"", classes[kind]);
    wrap(document, " aria-label=\"", label, "\"><table>\n");
}

static void add_attributes(struct vb_document *document, const struct vb_cell *cell) {
    if (cell->gap || cell->number)
        vb_text_add(&document->text, " class=\"%s\"", cell->fault ? "gap fault" : cell->gap ? "gap" : "n");
    if (!document->row)
        return;
    if (cell->number)
        vb_text_add(&document->text, " data-value=\"%.7g\"", cell->value);
    if (cell->unit)
        wrap(document, " data-unit=\"", cell->unit, "\"");
    if (cell->unranked && !document->column)
        add(document, " data-unranked");
}

static void add_content(struct vb_document *document, const struct vb_cell *cell) {
    bool folded = cell->note && cell->folded;
    add(document, folded ? "<details><summary>" : "");
    wrap(document, cell->note ? "<b>" : "", cell->text, cell->note ? "</b>" : "");
    if (*cell->noise.text)
        wrap(document, cell->noisy ? " <span class=\"noise noisy\">" : " <span class=\"noise\">",
             cell->noise.text, "</span>");
    if (cell->tag)
        wrap(document, " <mark>", cell->tag, "</mark>");
    if (cell->bar > 0)
        vb_text_add(&document->text, "<span class=\"bar\"><span style=\"width:%.1f%%\"></span></span>",
                    100 * cell->bar);
    add(document, folded ? "</summary>" : "");
    if (cell->note)
        wrap(document, " <small>", cell->note, "</small>");
    add(document, folded ? "</details>" : "");
}

static void add_cell(struct vb_document *document, const struct vb_cell *cell) {
    size_t row = document->row, column = document->column;
    if (!column)
        add(document, row ? "<tr>" : "<thead><tr>");
    add(document, !row ? "<th scope=\"col\"" : !column ? "<th scope=\"row\"" : "<td");
    add_attributes(document, cell);
    add(document, ">");
    add_content(document, cell);
    add(document, row && column ? "</td>" : "</th>");
    if (column + 1 == document->columns)
        add(document, row ? "</tr>\n" : "</tr></thead>\n<tbody>\n");
}

static void table_end(struct vb_document *document) {
    add(document, "</tbody></table></div>\n");
}

static void chart_begin(struct vb_document *document, const struct vb_chart *chart) {
    vb_text_add(&document->text, "%s<section class=\"chart%s\" id=\"chart-%s\">",
                chart == vb_charts ? "<div class=\"charts\">\n" : "",
                chart->draw_device && document->model->count > 1 ? " wide" : "", chart->name);
    wrap(document, "<h3>", chart->title, "</h3>\n");
    paragraph(document, chart->caption);
}

static void chart_end(struct vb_document *document, const struct vb_chart *chart) {
    add(document, chart[1].name ? "</section>\n" : "</section>\n</div>\n");
}

static void figure(struct vb_document *document, const struct vb_figure_block *block) {
    enum { LONG_GAP = 240 };
    add(document, "<figure>");
    // A drawing names its device itself.
    if (block->svg)
        add(document, block->svg);
    else if (block->device)
        wrap(document, "<figcaption>", block->device->label, "</figcaption>");
    if (block->svg && strlen(block->gap) > LONG_GAP)
        wrap(document, "<details><summary>What is missing</summary><p>", block->gap, "</p></details>");
    else if (*block->gap)
        wrap(document, block->svg ? "<p>" : "<p><b>No chart.</b> ", block->gap, "</p>");
    add(document, "</figure>\n");
}

static void cases(struct vb_document *document) {
    add(document, "<div class=\"search\" role=\"search\" hidden><label for=\"search\">Search</label> "
                  "<input id=\"search\" type=\"search\" placeholder=\"matmul f32\" autocomplete=\"off\" "
                  "spellcheck=\"false\"> <output for=\"search\"></output></div>\n");
    vb_document_cases(document, document->model->devices, document->model->count);
}

const struct vb_form vb_html_form = {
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
    .chart_end = chart_end,
    .figure = figure,
    .cases = cases,
};
