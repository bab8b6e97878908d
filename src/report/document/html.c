// The back end for HTML. It makes one page that needs no other file, whose script only sorts and searches.
#include "report/document/document.h"
#include "report/escape.h"

#include <string.h>

// The build embeds page.css and page.js under these names.
extern const char vb_html_style[], vb_html_script[];

static void begin(struct vb_document *document, const struct vb_cover *cover) {
    vb_text_add(&document->text,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<style>\n%s</style>\n",
                vb_html_style);
    vb_document_markup(document, "<title>{}</title>\n</head>\n<body>\n<header>\n<h1>{}</h1>\n", cover->title,
                       cover->title);
    if (cover->summary)
        vb_document_markup(document, "<p>{}</p>\n", cover->summary);
    if (cover->links) {
        vb_document_markup(document, "<nav aria-label=\"Sections\">\n");
        for (const struct vb_link *link = cover->links; link->anchor; link++)
            vb_document_markup(document, "<a href=\"#{}\">{}</a>\n", link->anchor, link->text);
        vb_document_markup(document, "</nav>\n");
    }
    vb_document_markup(document, "</header>\n<main>\n");
}

static void block(struct vb_document *document, const struct vb_block *block) {
    // The markup is in two parts, so that an id can go between them.
    static const char *const markup[VB_BLOCK_KINDS][2] = {
        [VB_HEADING] = {"<h2", ">{}</h2>\n"},
        [VB_RULED_HEADING] = {"<h2", ">{}</h2>\n"},
        [VB_SUBHEADING] = {"<h3", ">{}</h3>\n"},
        [VB_PARAGRAPH] = {"<p", ">{}</p>\n"},
        [VB_LINE] = {"<pre", ">{}</pre>\n"},
        [VB_FOLD] = {"<details class=\"fold\"", "><summary>{}{}</summary>\n"},
        [VB_FOLD_END] = {"</details", ">\n"},
        [VB_CHARTS] = {"<div class=\"charts\"", ">\n"},
        [VB_CHART] = {"<div class=\"chart\"", ">"},
        [VB_WIDE_CHART] = {"<div class=\"chart wide\"", ">"},
        [VB_GROUP_END] = {"</div", ">\n"},
    };
    if (block->kind == VB_DOCUMENT_END)
        vb_text_add(&document->text, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", vb_html_script);
    if (!markup[block->kind][0])
        return;
    char count[32] = "";
    if (block->count)
        VB_FORMAT(count, " (%zu)", block->count);
    vb_document_markup(document, markup[block->kind][0]);
    if (block->anchor)
        vb_document_markup(document, " id=\"{}\"", block->anchor);
    vb_document_markup(document, markup[block->kind][1], block->text, count);
}

static void item(struct vb_document *document, const struct vb_item *item) {
    if (!item->label)
        vb_document_markup(document, "<div>{}</div>\n", item->text);
    else if (item->nested)
        vb_document_markup(document, "<div><b>{}</b>:</div>\n<div>{}</div>\n", item->label, item->text);
    else
        vb_document_markup(document, "<div><b>{}</b>: {}</div>\n", item->label, item->text);
}

// A narrow screen lists a record's cells without their titles, which will not do for bare figures.
static bool has_figures(const struct vb_table *table) {
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].number)
            return true;
    return false;
}

static void table_begin(struct vb_document *document) {
    static const char *const classes[] = {[VB_TABLE_RECORDS] = "devices",
                                          [VB_TABLE_TILES] = "tiles",
                                          [VB_TABLE_COLUMNS] = "columns",
                                          [VB_TABLE_ROWS] = "rows",
                                          [VB_TABLE_CASES] = "cases"};
    bool figures = document->table.kind == VB_TABLE_RECORDS && has_figures(&document->table);
    if (document->table.kind == VB_TABLE_CASES)
        vb_document_markup(document, "<div class=\"search\" role=\"search\" hidden><label>Search "
                                     "<input type=\"search\" placeholder=\"matmul f32\" autocomplete=\"off\" "
                                     "spellcheck=\"false\"></label> <output></output></div>\n");
    // The table may scroll, so a keyboard must be able to reach it.
    vb_document_markup(
        document, "<div class=\"table {}\" role=\"region\" tabindex=\"0\" aria-label=\"{}\"><table>\n<thead>",
        figures ? "figures" : classes[document->table.kind], document->table.label);
}

static void add_attributes(struct vb_document *document, const struct vb_cell *cell) {
    if (cell->number)
        vb_document_markup(document, " class=\"n\"");
    else if (cell->style == VB_RED)
        vb_document_markup(document, " class=\"gap fault\"");
    else if (cell->gap)
        vb_document_markup(document, " class=\"gap\"");
    if (cell->number && document->row)
        vb_text_add(&document->text, " data-value=\"%.7g\"", cell->value);
    if (cell->number && cell->unit)
        vb_document_markup(document, " data-unit=\"{}\"", cell->unit);
    if (cell->unranked && !document->column)
        vb_document_markup(document, " data-unranked");
}

static void add_content(struct vb_document *document, const struct vb_cell *cell) {
    bool folded = cell->note && cell->folded;
    if (folded)
        vb_document_markup(document, "<details><summary>");
    vb_document_markup(document, cell->note || cell->style == VB_RED ? "<b>{}</b>" : "{}", cell->text);
    if (cell->mark)
        vb_text_add(&document->text, " %c", cell->mark);
    if (*cell->noise.text)
        vb_document_markup(document, " <span class=\"{}\">{}</span>",
                           cell->style == VB_YELLOW ? "noise noisy" : "noise", cell->noise.text);
    if (cell->tag)
        vb_document_markup(document, " <mark>{}</mark>", cell->tag);
    if (cell->bar > 0)
        vb_text_add(&document->text, "<span class=\"bar\"><span style=\"width:%.1f%%\"></span></span>",
                    100 * cell->bar);
    if (cell->note)
        vb_document_markup(document, folded ? "</summary> <small>{}</small></details>" : " <small>{}</small>",
                           cell->note);
}

static void add_cell(struct vb_document *document, const struct vb_cell *cell) {
    size_t row = document->row, column = document->column;
    const char *element = row && column ? "td" : "th";
    if (!row && !column)
        table_begin(document);
    vb_document_markup(document, column ? "<{}" : "<tr><{}", element);
    if (!row || !column)
        vb_document_markup(document, " scope=\"{}\"", row ? "row" : "col");
    add_attributes(document, cell);
    vb_document_markup(document, ">");
    add_content(document, cell);
    vb_document_markup(document, "</{}>", element);
    if (column + 1 == document->table.column_count)
        vb_document_markup(document, row ? "</tr>\n" : "</tr></thead>\n<tbody>\n");
}

static void table_end(struct vb_document *document) {
    vb_document_markup(document, "</tbody></table></div>\n");
}

static void drawing(struct vb_document *document, const struct vb_drawing *drawing) {
    enum { LONG_GAP = 240 };
    vb_text_add(&document->text, "<figure>%s", drawing->svg ? drawing->svg : "");
    // A drawing names its device itself, so only a missing one needs a caption.
    if (!drawing->svg && drawing->device)
        vb_document_markup(document, "<figcaption>{}</figcaption>", drawing->device);
    if (drawing->svg && strlen(drawing->gap) > LONG_GAP)
        vb_document_markup(document, "<details><summary>What is missing</summary><p>{}</p></details>",
                           drawing->gap);
    else if (*drawing->gap)
        vb_document_markup(document, drawing->svg ? "<p>{}</p>" : "<p><b>No chart.</b> {}</p>", drawing->gap);
    vb_document_markup(document, "</figure>\n");
}

const struct vb_backend vb_html_backend = {
    .begin = begin,
    .block = block,
    .item = item,
    .cell = add_cell,
    .table_end = table_end,
    .escape = vb_add_xml,
    .drawing = drawing,
};
