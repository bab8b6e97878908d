// The back end for GitHub's Markdown. GitHub strips inline SVG, so each drawing is an attachment.
#include "report/document/document.h"
#include "report/escape.h"

#include <string.h>

static void add_markup(struct vb_document *document, const char *markup) {
    vb_text_append(&document->page->text, markup, strlen(markup));
}

static void add_text(struct vb_document *document, const char *before, const char *text, const char *after) {
    add_markup(document, before);
    vb_add_markdown(&document->page->text, text);
    add_markup(document, after);
}

static void begin(struct vb_document *document, const struct vb_cover *cover) {
    if (cover->generated)
        add_markup(document, "<!-- Made by `vkbench report`. Do not edit. -->\n");
    add_text(document, "# ", cover->title, "\n\n");
    if (cover->summary)
        add_text(document, "", cover->summary,
                 cover->invites_runs ? " See [how to contribute a run](#contribute-a-run).\n\n" : "\n\n");
}

static void end(struct vb_document *document, const struct vb_cover *cover) {
    if (!cover->invites_runs)
        return;
    add_markup(
        document,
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

static void heading(struct vb_document *document, const struct vb_heading *heading) {
    add_text(document, heading->minor ? "### " : "## ", heading->text, "\n\n");
}

static void paragraph(struct vb_document *document, enum vb_style style, const char *text) {
    (void)style;
    add_text(document, "", text, "\n\n");
}

// Markdown is not interpreted on the line of an HTML block, so the title is escaped as HTML.
static void fold_begin(struct vb_document *document, const char *title, size_t count) {
    add_markup(document, "<details><summary>");
    vb_add_xml(&document->page->text, title);
    if (count)
        vb_text_add(&document->page->text, " (%zu)", count);
    add_markup(document, "</summary>\n\n");
}

static void fold_end(struct vb_document *document) {
    add_markup(document, "</details>\n\n");
}

static void item(struct vb_document *document, const struct vb_item *item) {
    if (item->label)
        add_text(document, "- **", item->label, item->nested ? "**:\n" : "**: ");
    if (item->nested)
        add_markup(document, "  - ");
    else if (!item->label)
        add_markup(document, "- ");
    add_text(document, "", item->text, "\n");
}

static void end_block(struct vb_document *document) {
    add_markup(document, "\n");
}

static void end_row(struct vb_document *document) {
    add_markup(document, "|\n");
    if (document->row > 0)
        return;
    for (size_t i = 0; i < document->table.column_count; i++)
        add_markup(document, document->table.columns[i].number ? "|--:" : "|---");
    add_markup(document, "|\n");
}

static void add_cell(struct vb_document *document, const struct vb_cell *cell) {
    bool folded = cell->note && cell->folded;
    const char *emphasis = "";
    if (cell->fault)
        emphasis = "**";
    else if (cell->gap && cell->note)
        emphasis = "*";
    add_markup(document, folded ? "| <details><summary>" : "| ");
    add_text(document, emphasis, cell->text, emphasis);
    if (cell->mark)
        vb_text_add(&document->page->text, " %c", cell->mark);
    if (*cell->noise.text)
        add_text(document, *cell->text ? " " : "", cell->noise.text, "");
    if (cell->tag)
        add_text(document, " **(", cell->tag, ")**");
    if (folded)
        add_text(document, "</summary>", cell->note, "</details>");
    else if (cell->note)
        add_text(document, "<br><sub>", cell->note, "</sub>");
    add_markup(document, " ");
    if (document->column + 1 == document->table.column_count)
        end_row(document);
}

// Takes the file's text, and adds a link to it.
static void add_link(struct vb_document *document, const char *title, struct vb_attachment file) {
    struct vb_text *out = &document->page->text;
    add_text(document, "[", title, "](");
    for (const char *at = document->folder; *at; at++)
        if ((*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || strchr("0123456789-_.", *at))
            vb_text_append(out, at, 1);
        else
            vb_text_add(out, "%%%02X", (unsigned)(unsigned char)*at);
    vb_text_add(out, "/%s)", file.name);
    struct vb_attachment *grown = vb_grow(document->attachments, document->attachment_count, sizeof *grown);
    out->failed |= !grown || file.text.failed;
    if (!grown) {
        vb_text_free(&file.text);
        return;
    }
    document->attachments = grown;
    grown[document->attachment_count++] = file;
}

static void attach(struct vb_document *document, const char *title, struct vb_attachment file) {
    add_markup(document, "- ");
    add_link(document, title, file);
    add_markup(document, "\n");
    document->items++;
}

static void drawing(struct vb_document *document, const struct vb_drawing *drawing) {
    if (drawing->chart->several)
        add_text(document, "#### ", drawing->device, drawing->software ? " (software)\n\n" : "\n\n");
    if (drawing->svg) {
        struct vb_attachment file = {0};
        VB_COPY(file.name, drawing->file_name);
        vb_text_add(&file.text, "%s", drawing->svg);
        add_markup(document, "!");
        add_link(document, drawing->chart->title, file);
        add_markup(document, "\n\n");
    }
    // The words in front keep the gap's text from starting a list.
    if (*drawing->gap)
        add_text(document, drawing->svg ? "*Note.* " : "*No chart.* ", drawing->gap, "\n\n");
}

const struct vb_backend vb_markdown_backend = {
    .can_fold = true,
    .begin = begin,
    .end = end,
    .heading = heading,
    .paragraph = paragraph,
    .fold_begin = fold_begin,
    .fold_end = fold_end,
    .item = item,
    .list_end = end_block,
    .cell = add_cell,
    .table_end = end_block,
    .drawing = drawing,
    .attach = attach,
};
