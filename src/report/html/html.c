// The back end for HTML. It makes one page that needs no other file, whose script only sorts and searches.
#include "report/document/document.h"
#include "report/escape.h"

#include <string.h>

// The build embeds page.css and page.js under these names.
extern const char vb_html_style[], vb_html_script[];

static void add_markup(struct vb_document *document, const char *markup) {
    vb_text_append(&document->page->text, markup, strlen(markup));
}

static void add_text(struct vb_document *document, const char *before, const char *text, const char *after) {
    add_markup(document, before);
    vb_add_xml(&document->page->text, text);
    add_markup(document, after);
}

static void begin(struct vb_document *document, const struct vb_cover *cover) {
    add_markup(document, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                         "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n");
    add_text(document, "<title>", cover->title, "</title>\n<style>\n");
    add_markup(document, vb_html_style);
    add_text(document, "</style>\n</head>\n<body>\n<header>\n<h1>", cover->title, "</h1>\n");
    if (cover->summary)
        add_text(document, "<p>", cover->summary, "</p>\n");
    if (cover->links) {
        add_markup(document, "<nav aria-label=\"Sections\">");
        for (const struct vb_link *link = cover->links; link->anchor; link++) {
            add_text(document, "<a href=\"#", link->anchor, "\">");
            add_text(document, "", link->text, link[1].anchor ? "</a> " : "</a>");
        }
        add_markup(document, "</nav>\n");
    }
    add_markup(document, "</header>\n<main>\n");
}

static void block(struct vb_document *document, const struct vb_block *block) {
    // An opening tag is left unfinished, so that it can take an id.
    static const struct {
        const char *opening, *closing;
    } markup[VB_BLOCK_KINDS] = {
        [VB_HEADING] = {"<h2", "</h2>\n"},
        [VB_RULED_HEADING] = {"<h2", "</h2>\n"},
        [VB_SUBHEADING] = {"<h3", "</h3>\n"},
        [VB_PARAGRAPH] = {"<p", "</p>\n"},
        [VB_FOLD] = {"<details class=\"fold\"><summary", "</summary>\n"},
        [VB_FOLD_END] = {NULL, "</details>\n"},
        [VB_CHARTS] = {"<div class=\"charts\"", "\n"},
        [VB_CHARTS_END] = {NULL, "</div>\n"},
        [VB_CHART] = {"<section class=\"chart\""},
        [VB_WIDE_CHART] = {"<section class=\"chart wide\""},
        [VB_CHART_END] = {NULL, "</section>\n"},
    };
    if (markup[block->kind].opening) {
        add_markup(document, markup[block->kind].opening);
        if (block->anchor)
            add_text(document, " id=\"", block->anchor, "\"");
        add_text(document, ">", block->text ? block->text : "", "");
    }
    if (block->count)
        vb_text_add(&document->page->text, " (%zu)", block->count);
    if (markup[block->kind].closing)
        add_markup(document, markup[block->kind].closing);
    if (block->kind == VB_DOCUMENT_END)
        vb_text_add(&document->page->text, "</main>\n<script>\n%s</script>\n</body>\n</html>\n",
                    vb_html_script);
}

static void item(struct vb_document *document, const struct vb_item *item) {
    if (item->label)
        add_text(document, "<div><b>", item->label, item->nested ? "</b>:</div>\n" : "</b>: ");
    add_text(document, item->label && !item->nested ? "" : "<div>", item->text, "</div>\n");
}

static void table_begin(struct vb_document *document) {
    static const char *const classes[] = {[VB_TABLE_RECORDS] = "devices",
                                          [VB_TABLE_TILES] = "tiles",
                                          [VB_TABLE_COLUMNS] = "columns",
                                          [VB_TABLE_ROWS] = "rows",
                                          [VB_TABLE_CASES] = "cases"};
    if (document->table.kind == VB_TABLE_CASES)
        add_markup(document,
                   "<div class=\"search\" role=\"search\" hidden><label for=\"search\">Search</label> "
                   "<input id=\"search\" type=\"search\" placeholder=\"matmul f32\" autocomplete=\"off\" "
                   "spellcheck=\"false\"> <output for=\"search\"></output></div>\n");
    // The table may scroll, so a keyboard must be able to reach it.
    add_text(document, "<div class=\"table ", classes[document->table.kind], "\" role=\"region\"");
    add_text(document, " tabindex=\"0\" aria-label=\"", document->table.label, "\"><table>\n");
}

static void add_attributes(struct vb_document *document, const struct vb_cell *cell) {
    if (cell->fault)
        add_markup(document, " class=\"gap fault\"");
    else if (cell->gap)
        add_markup(document, " class=\"gap\"");
    else if (cell->number)
        add_markup(document, " class=\"n\"");
    if (!document->row)
        return;
    if (cell->number)
        vb_text_add(&document->page->text, " data-value=\"%.7g\"", cell->value);
    if (cell->number && cell->unit)
        add_text(document, " data-unit=\"", cell->unit, "\"");
    if (cell->unranked && !document->column)
        add_markup(document, " data-unranked");
}

static void add_content(struct vb_document *document, const struct vb_cell *cell) {
    bool folded = cell->note && cell->folded;
    if (folded)
        add_markup(document, "<details><summary>");
    if (cell->note || cell->fault)
        add_text(document, "<b>", cell->text, "</b>");
    else
        add_text(document, "", cell->text, "");
    if (cell->mark)
        vb_text_add(&document->page->text, " %c", cell->mark);
    if (*cell->noise.text)
        add_text(document, cell->noisy ? " <span class=\"noise noisy\">" : " <span class=\"noise\">",
                 cell->noise.text, "</span>");
    if (cell->tag)
        add_text(document, " <mark>", cell->tag, "</mark>");
    if (cell->bar > 0)
        vb_text_add(&document->page->text, "<span class=\"bar\"><span style=\"width:%.1f%%\"></span></span>",
                    100 * cell->bar);
    if (folded)
        add_text(document, "</summary> <small>", cell->note, "</small></details>");
    else if (cell->note)
        add_text(document, " <small>", cell->note, "</small>");
}

static void add_cell(struct vb_document *document, const struct vb_cell *cell) {
    size_t row = document->row, column = document->column;
    if (!row && !column)
        table_begin(document);
    if (!row)
        add_markup(document, column ? "<th scope=\"col\"" : "<thead><tr><th scope=\"col\"");
    else
        add_markup(document, column ? "<td" : "<tr><th scope=\"row\"");
    add_attributes(document, cell);
    add_markup(document, ">");
    add_content(document, cell);
    add_markup(document, row && column ? "</td>" : "</th>");
    if (column + 1 == document->table.column_count)
        add_markup(document, row ? "</tr>\n" : "</tr></thead>\n<tbody>\n");
}

static void table_end(struct vb_document *document) {
    add_markup(document, "</tbody></table></div>\n");
}

static void drawing(struct vb_document *document, const struct vb_drawing *drawing) {
    enum { LONG_GAP = 240 };
    add_markup(document, "<figure>");
    // A drawing names its device itself, so only a missing one needs a caption.
    if (drawing->svg)
        add_markup(document, drawing->svg);
    else if (drawing->device)
        add_text(document, "<figcaption>", drawing->device, "</figcaption>");
    if (drawing->svg && strlen(drawing->gap) > LONG_GAP)
        add_text(document, "<details><summary>What is missing</summary><p>", drawing->gap, "</p></details>");
    else if (*drawing->gap)
        add_text(document, drawing->svg ? "<p>" : "<p><b>No chart.</b> ", drawing->gap, "</p>");
    add_markup(document, "</figure>\n");
}

const struct vb_backend vb_html_backend = {
    .can_fold = true,
    .begin = begin,
    .block = block,
    .item = item,
    .cell = add_cell,
    .table_end = table_end,
    .drawing = drawing,
};
