// The back end for GitHub's Markdown. GitHub strips inline SVG, so each drawing is an attachment.
#include "report/document/document.h"
#include "report/escape.h"

#include <string.h>

static const char invitation[] =
    "## Contribute a run\n\n"
    "In a checkout of vkbench, on a machine that is otherwise idle:\n\n"
    "```sh\n"
    "scripts/run --all         # writes a new file under results/\n"
    "git add results\n"
    "scripts/update-results    # makes results/README.md again, from the files that git tracks\n"
    "git add results\n"
    "```\n\n"
    "Commit that, and open a pull request. The file names your device, driver, CPU and system, but "
    "holds no host name, user name or home path. Send only real runs, unedited.\n";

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

// Adds the blank line that ends a list or a table, unless there is one.
static void separate(struct vb_document *document) {
    const struct vb_text *out = &document->page->text;
    if (out->length > 1 && out->data[out->length - 2] != '\n')
        add_markup(document, "\n");
}

static void block(struct vb_document *document, const struct vb_block *block) {
    static const char *const openings[VB_BLOCK_KINDS] = {
        [VB_HEADING] = "## ", [VB_RULED_HEADING] = "## ", [VB_SUBHEADING] = "### ", [VB_PARAGRAPH] = ""};
    if (block->kind != VB_DOCUMENT_END)
        separate(document);
    if (openings[block->kind]) {
        add_text(document, openings[block->kind], block->text, "\n\n");
    } else if (block->kind == VB_FOLD) {
        // Markdown is not interpreted on the line of an HTML block, so the title is escaped as HTML.
        add_markup(document, "<details><summary>");
        vb_add_xml(&document->page->text, block->text);
        if (block->count)
            vb_text_add(&document->page->text, " (%zu)", block->count);
        add_markup(document, "</summary>\n\n");
    } else if (block->kind == VB_FOLD_END) {
        add_markup(document, "</details>\n\n");
    } else if (block->kind == VB_INVITATION) {
        add_markup(document, invitation);
    }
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
    if (document->row == 0 && document->column == 0)
        separate(document);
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
    struct vb_attachment *added = VB_LIST_ADD(document->attachments);
    out->failed |= !added || file.text.failed;
    if (added)
        *added = file;
    else
        vb_text_free(&file.text);
}

static void attach(struct vb_document *document, const char *title, struct vb_attachment file) {
    add_markup(document, "- ");
    add_link(document, title, file);
    add_markup(document, "\n");
}

static void drawing(struct vb_document *document, const struct vb_drawing *drawing) {
    if (drawing->one_of_several)
        add_text(document, "#### ", drawing->device, drawing->software ? " (software)\n\n" : "\n\n");
    if (drawing->svg) {
        struct vb_attachment file = {0};
        VB_COPY(file.name, drawing->file_name);
        vb_text_add(&file.text, "%s", drawing->svg);
        add_markup(document, "!");
        add_link(document, drawing->title, file);
        add_markup(document, "\n\n");
    }
    // The words in front keep the gap's text from starting a list.
    if (*drawing->gap)
        add_text(document, drawing->svg ? "*Note.* " : "*No chart.* ", drawing->gap, "\n\n");
}

const struct vb_backend vb_markdown_backend = {
    .can_fold = true,
    .begin = begin,
    .block = block,
    .item = item,
    .cell = add_cell,
    .table_end = separate,
    .drawing = drawing,
    .attach = attach,
};
