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

static void begin(struct vb_document *document, const struct vb_cover *cover) {
    if (cover->generated)
        vb_document_markup(document, "<!-- Made by `vkbench report`. Do not edit. -->\n");
    vb_document_markup(document, "# {}\n\n", cover->title);
    if (cover->invites_runs)
        vb_document_markup(document, "{} See [how to contribute a run](#contribute-a-run).\n\n",
                           cover->summary);
    else if (cover->summary)
        vb_document_markup(document, "{}\n\n", cover->summary);
}

// Adds the blank line that ends a list or a table, unless there is one.
static void separate(struct vb_document *document) {
    const struct vb_text *out = &document->text;
    if (out->length > 1 && out->data[out->length - 2] != '\n')
        vb_document_markup(document, "\n");
}

static void block(struct vb_document *document, const struct vb_block *block) {
    static const char *const markup[VB_BLOCK_KINDS] = {
        [VB_HEADING] = "## {}\n\n",     [VB_RULED_HEADING] = "## {}\n\n",
        [VB_SUBHEADING] = "### {}\n\n", [VB_PARAGRAPH] = "{}\n\n",
        [VB_LINE] = "{}\n\n",           [VB_FOLD_END] = "</details>\n\n",
        [VB_INVITATION] = invitation};
    struct vb_text *out = &document->text;
    separate(document);
    if (markup[block->kind]) {
        vb_document_markup(document, markup[block->kind], block->text);
    } else if (block->kind == VB_FOLD) {
        // Markdown is not interpreted on the line of an HTML block, so the title is escaped as HTML.
        vb_text_add(out, "<details><summary>");
        vb_add_xml(out, block->text);
        if (block->count)
            vb_text_add(out, " (%zu)", block->count);
        vb_text_add(out, "</summary>\n\n");
    } else if (block->kind == VB_DOCUMENT_END && out->length) {
        out->data[--out->length] = '\0'; // No blank line follows the last block.
    }
}

static void item(struct vb_document *document, const struct vb_item *item) {
    if (item->label)
        vb_document_markup(document, item->nested ? "- **{}**:\n  - {}\n" : "- **{}**: {}\n", item->label,
                           item->text);
    else
        vb_document_markup(document, item->nested ? "  - {}\n" : "- {}\n", item->text);
}

static void end_row(struct vb_document *document) {
    vb_document_markup(document, "|\n");
    if (document->row > 0)
        return;
    for (size_t i = 0; i < document->table.column_count; i++)
        vb_document_markup(document, document->table.columns[i].number ? "|--:" : "|---");
    vb_document_markup(document, "|\n");
}

static void add_cell(struct vb_document *document, const struct vb_cell *cell) {
    bool folded = cell->note && cell->folded;
    if (document->row == 0 && document->column == 0)
        separate(document);
    vb_document_markup(document, folded ? "| <details><summary>" : "| ");
    if (cell->style == VB_RED && !cell->number)
        vb_document_markup(document, "**{}**", cell->text);
    else if (!strcmp(cell->text, "-")) // A cell cannot start a list, so the dash needs no escape.
        vb_document_markup(document, "-");
    else
        vb_document_markup(document, cell->gap && cell->note ? "*{}*" : "{}", cell->text);
    if (cell->mark)
        vb_text_add(&document->text, " %c", cell->mark);
    if (*cell->noise.text)
        vb_document_markup(document, *cell->text ? " {}" : "{}", cell->noise.text);
    if (cell->tag)
        vb_document_markup(document, " **({})**", cell->tag);
    if (cell->note)
        vb_document_markup(document, folded ? "</summary>{}</details>" : "<br><sub>{}</sub>", cell->note);
    vb_document_markup(document, " ");
    if (document->column + 1 == document->table.column_count)
        end_row(document);
}

// Takes the file's text, and adds a link to it. `markup` is the part of the link that holds the title.
static void add_link(struct vb_document *document, const char *markup, const char *title,
                     struct vb_attachment file) {
    struct vb_text *out = &document->text;
    vb_document_markup(document, markup, title);
    for (const char *at = document->folder; *at; at++)
        if ((*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') || strchr("0123456789-_.", *at))
            vb_text_append(out, at, 1);
        else
            vb_text_add(out, "%%%02X", (unsigned)(unsigned char)*at);
    vb_text_add(out, "/%s)\n", file.name);
    struct vb_attachment *added = VB_LIST_ADD(document->attachments);
    out->failed |= !added || file.text.failed;
    if (added)
        *added = file;
    else
        vb_text_free(&file.text);
}

static void attach(struct vb_document *document, const char *title, struct vb_attachment file) {
    add_link(document, "- [{}](", title, file);
}

static void drawing(struct vb_document *document, const struct vb_drawing *drawing) {
    if (drawing->one_of_several)
        vb_document_markup(document, "#### {}{}\n\n", drawing->device,
                           drawing->software ? " (software)" : "");
    if (drawing->svg) {
        struct vb_attachment file = {0};
        VB_COPY(file.name, drawing->file_name);
        vb_text_add(&file.text, "%s", drawing->svg);
        add_link(document, "![{}](", drawing->title, file);
        separate(document);
    }
    // The words in front keep the gap's text from starting a list.
    if (*drawing->gap)
        vb_document_markup(document, drawing->svg ? "*Note.* {}\n\n" : "*No chart.* {}\n\n", drawing->gap);
}

const struct vb_backend vb_markdown_backend = {
    .begin = begin,
    .block = block,
    .item = item,
    .cell = add_cell,
    .table_end = separate,
    .escape = vb_add_markdown,
    .drawing = drawing,
    .attach = attach,
};
