// The back end for a terminal. It cannot show a drawing, and its folds are always open.
#include "report/figures.h"

#include <stdlib.h>
#include <string.h>

enum { FIELD_INDENT = 9, LABEL_INDENT = 2, TEXT_INDENT = 4 };

// A cell that is wider than its limit does not widen its column, and gets a line to itself.
enum { WIDEST_CELL = 48, WIDEST_AXES = 33 };

// Text that has no room beside the other cells starts between these columns, on a line of its own.
enum { LEAST_INDENT = 9, MOST_INDENT = 50 };

// What a terminal needs of a cell. Cells are kept until the table ends, since the widths depend on them all.
struct vb_terminal_cell {
    struct vb_text text, note;
    enum vb_style style;
    char mark;
};

static size_t table_width(const struct vb_document *document) {
    return document->width ? VB_MAX(document->width, VB_LEAST_COLUMNS) : VB_COLUMNS;
}

// Long lines of prose are hard to read, so only tables use all of a wide terminal.
static size_t prose_width(const struct vb_document *document) {
    return VB_MIN(table_width(document), VB_COLUMNS);
}

// The text may come from a file or a driver, so what vb_text_add_printable refuses becomes "?".
static void add_styled(struct vb_document *document, enum vb_style style, const char *text, size_t length) {
    static const char *const codes[] = {"", "1", "2", "31", "33"};
    bool styled = document->colour && style != VB_PLAIN;
    if (styled)
        vb_text_add(&document->text, "\033[%sm", codes[style]);
    for (const char *at = text; at < text + length;)
        at = vb_text_add_printable(&document->text, at);
    if (styled)
        vb_text_add(&document->text, "\033[0m");
}

// Fills a line that holds `used` columns with spaces, up to `column`.
static void pad(struct vb_document *document, size_t used, size_t column) {
    vb_text_add(&document->text, "%*s", (int)(column - VB_MIN(used, column)), "");
}

// Ends the line, without any spaces that it ended in.
static void newline(struct vb_document *document) {
    struct vb_text *out = &document->text;
    while (out->length && out->data[out->length - 1] == ' ')
        out->length--;
    vb_text_add(out, "\n");
}

// Returns how many bytes of `text` go on a line of `width` characters. It breaks at a space if there is one.
static size_t line_length(const char *text, size_t width) {
    size_t end = 0, space = 0;
    for (size_t used = 0; text[end] && (used < width || vb_continues_character(text[end])); end++) {
        used += !vb_continues_character(text[end]);
        if (text[end + 1] == ' ')
            space = end + 1;
    }
    return text[end] && space ? space : end;
}

// Finishes a line that holds `used` columns so far, with text that is wrapped from column `indent` on.
static void wrap(struct vb_document *document, enum vb_style style, size_t used, size_t indent,
                 const char *text) {
    size_t width = document->kept.count ? table_width(document) : prose_width(document);
    do {
        size_t length = line_length(text, width - indent);
        pad(document, used, indent);
        add_styled(document, style, text, length);
        newline(document);
        text += length + strspn(text + length, " ");
        used = 0;
    } while (*text);
}

// The reader has just typed the command, and needs no title.
static void begin(struct vb_document *document, const struct vb_cover *cover) {
    if (cover->summary)
        wrap(document, VB_PLAIN, 0, 0, cover->summary);
}

static void add_line(struct vb_document *document, const char *text) {
    while (*text)
        if (*text == '\t')
            vb_text_append(&document->text, text++, 1);
        else
            text = vb_text_add_printable(&document->text, text);
    newline(document);
}

static void block(struct vb_document *document, const struct vb_block *block) {
    enum vb_block_kind kind = block->kind;
    if (kind == VB_SPACE || kind == VB_HEADING || kind == VB_RULED_HEADING || kind == VB_FOLD)
        newline(document);
    if (!block->text)
        return;
    enum vb_style style = block->style || kind == VB_PARAGRAPH ? block->style : VB_BOLD;
    size_t width = vb_text_width(block->text) + 1;
    if (kind == VB_LINE) {
        add_line(document, block->text);
    } else if (kind == VB_RULED_HEADING && width < prose_width(document)) {
        char rule[VB_COLUMNS];
        memset(rule, '-', sizeof rule);
        add_styled(document, style, vb_phrase("%s ", block->text).text, strlen(block->text) + 1);
        add_styled(document, VB_DIM, rule, prose_width(document) - width);
        newline(document);
    } else {
        wrap(document, style, 0, kind == VB_SUBHEADING ? 1 : 0, block->text);
    }
}

static void add_field(struct vb_document *document, enum vb_style style, const char *label,
                      const char *text) {
    size_t indent = document->text_column ? document->text_column : FIELD_INDENT;
    size_t used = document->label_column + vb_text_width(label);
    pad(document, 0, document->label_column);
    add_styled(document, VB_PLAIN, label, strlen(label));
    // A label that reaches the text's column gets a line to itself.
    if (used >= indent) {
        newline(document);
        used = 0;
    }
    wrap(document, style, used, indent, text);
}

static void item(struct vb_document *document, const struct vb_item *item) {
    if (item->field) {
        add_field(document, item->style, item->label ? item->label : "", item->text);
        return;
    }
    if (item->label)
        wrap(document, item->label_style, 0, LABEL_INDENT, item->label);
    wrap(document, item->style, 0, item->label || item->nested ? TEXT_INDENT : LABEL_INDENT, item->text);
}

// Returns the length of the part of a column's title that goes on a line above the other titles.
static size_t raised_length(const struct vb_column *column) {
    const char *space = column->stacked ? strchr(column->title, ' ') : NULL;
    return space ? (size_t)(space - column->title) : 0;
}

static void keep_cell(struct vb_document *document, const struct vb_cell *cell) {
    struct vb_terminal_cell *kept = VB_LIST_ADD(document->kept);
    document->text.failed |= !kept;
    if (!kept)
        return;
    *kept = (struct vb_terminal_cell){.style = cell->style, .mark = cell->mark};
    const char *note = cell->note;
    const struct vb_column *column = &document->table.columns[document->column];
    if (document->row == 0 && raised_length(column))
        vb_text_add(&kept->text, "%s", column->title + raised_length(column) + 1);
    else if (column->role != VB_COLUMN_DETAIL)
        vb_text_add(&kept->text, "%s", cell->brief ? cell->brief : cell->text);
    else if (cell->brief)
        note = cell->brief;
    if (cell->noise.text[0])
        vb_text_add(&kept->text, "%s%s", kept->text.length ? " " : "", cell->noise.text);
    if (cell->tag)
        vb_text_add(&kept->text, " (%s)", cell->tag);
    if (note)
        vb_text_add(&kept->note, "%s", note);
}

static struct vb_terminal_cell *cell_at(const struct vb_document *document, size_t row, size_t column) {
    return &document->kept.list[row * document->table.column_count + column];
}

static const char *text_at(const struct vb_document *document, size_t row, size_t column) {
    return vb_text_string(&cell_at(document, row, column)->text);
}

static bool names_cases(const struct vb_column *column) {
    return column->role == VB_COLUMN_AXES || column->role == VB_COLUMN_LABEL;
}

static size_t width_limit(const struct vb_column *column) {
    if (!names_cases(column))
        return WIDEST_CELL;
    return column->width ? column->width : WIDEST_AXES;
}

// Replaces the text in the first column of a row with these words, each padded to its width.
static void line_up(struct vb_document *document, size_t row, const struct vb_word *words, size_t count,
                    const size_t *widths) {
    struct vb_text *text = &cell_at(document, row, 0)->text;
    vb_document_discard(document, text);
    for (size_t i = 0; i < count; i++)
        vb_text_add(text, "%s%-*s", i ? " " : "", (int)widths[i], words[i].text);
}

// Replaces the ids in the first column with the values of their axes. The axes that all the cases have are
// lined up under their names, and the values of any others follow under "variant".
static void show_axes(struct vb_document *document) {
    enum { SHORTEST_TITLE = 5 };
    struct vb_axis_words common = vb_axis_words_parse(text_at(document, 1, 0));
    size_t value_widths[VB_SHOWN_AXES] = {0}, widths[VB_SHOWN_AXES] = {0}, longest = 0;
    for (size_t row = 1; row < document->row; row++) {
        struct vb_axis_words axes = vb_axis_words_parse(text_at(document, row, 0));
        size_t i = 0;
        for (; i < common.count && !strcmp(axes.names[i].text, common.names[i].text); i++)
            value_widths[i] = VB_MAX(value_widths[i], vb_text_width(axes.values[i].text));
        common.count = i;
    }
    for (size_t i = 0; i < common.count; i++)
        widths[i] = VB_MAX(value_widths[i], vb_text_width(common.names[i].text));
    bool has_variants = false;
    for (size_t row = 1; row < document->row; row++) {
        struct vb_axis_words axes = vb_axis_words_parse(text_at(document, row, 0));
        size_t width = 0;
        for (size_t i = 0; i < axes.count; i++)
            width += (i > 0) + VB_MAX(widths[i], vb_text_width(axes.values[i].text));
        longest = VB_MAX(longest, width);
        has_variants |= axes.count > common.count;
    }

    // If there is too little room, a name is cut short where that saves two characters, as in "addr.".
    size_t room = width_limit(&document->table.columns[0]);
    for (size_t i = 0; longest > room && i < common.count; i++) {
        size_t width = VB_MAX(value_widths[i], SHORTEST_TITLE);
        if (widths[i] < width + 2)
            continue;
        struct vb_word name = common.names[i];
        vb_format(common.names[i].text, width, "%s", name.text);
        VB_EXTEND(common.names[i].text, ".");
        widths[i] = width;
    }
    for (size_t row = 1; row < document->row; row++) {
        struct vb_axis_words axes = vb_axis_words_parse(text_at(document, row, 0));
        line_up(document, row, axes.values, axes.count, widths);
    }
    line_up(document, 0, common.names, common.count, widths);
    if (has_variants && vb_text_width(text_at(document, 0, 0)) + strlen(" variant") <= room)
        vb_text_add(&cell_at(document, 0, 0)->text, "%svariant", common.count ? " " : "");
}

// The columns of a table that are printed together, which is all of them unless the table is too wide.
struct table_part {
    size_t widths[VB_MAX_COLUMNS];
    size_t starts[VB_MAX_COLUMNS]; // SIZE_MAX for a column that has no place in this part
    size_t end;                    // of its last column
    size_t next;                   // the column that starts the next part, or the number of columns
    bool too_wide;                 // the table needs more than one part
};

static bool is_aligned(const struct vb_column *column) {
    return column->role == VB_COLUMN_PLAIN || names_cases(column);
}

// Moves on to the next part, which has the first column and as many more as fit beside it.
static void place_columns(struct table_part *part, const struct vb_table *table, size_t room) {
    size_t from = VB_MAX(part->next, 1), start = table->indent;
    part->next = table->column_count;
    for (size_t i = 0; i < table->column_count; i++) {
        part->starts[i] = SIZE_MAX;
        if (!is_aligned(&table->columns[i]) || (i > 0 && i < from) || i > part->next)
            continue;
        bool breaks_here = part->too_wide && table->columns[i].starts_part;
        if (i > from && (breaks_here || start + part->widths[i] > room)) {
            part->next = i;
            continue;
        }
        part->starts[i] = start;
        part->end = start + part->widths[i];
        start = part->end + 1;
    }
}

// Prints a row's cells in the columns that are placed, and returns how many columns the line then holds.
static size_t print_cells(struct vb_document *document, const struct table_part *part, size_t row) {
    size_t used = 0;
    for (size_t i = 0; i < document->table.column_count; i++) {
        const struct vb_terminal_cell *cell = cell_at(document, row, i);
        const char *text = text_at(document, row, i);
        size_t start = part->starts[i], width = vb_text_width(text);
        if (start == SIZE_MAX)
            continue;
        if (width > part->widths[i]) {
            wrap(document, cell->style, used, VB_MIN(start, table_width(document) - LEAST_INDENT), text);
            used = 0;
            continue;
        }
        if (document->table.columns[i].number)
            start += part->widths[i] - width;
        pad(document, used, start);
        add_styled(document, cell->style, text, strlen(text));
        if (cell->mark)
            add_styled(document, VB_YELLOW, &cell->mark, 1);
        used = VB_MAX(used, start) + width + (cell->mark != 0);
    }
    return used;
}

// Prints the line above the titles, if a column that is placed has a word for it.
static void print_raised_words(struct vb_document *document, const struct table_part *part) {
    size_t used = 0;
    for (size_t i = 0; i < document->table.column_count; i++) {
        const struct vb_column *column = &document->table.columns[i];
        size_t length = raised_length(column), start = part->starts[i];
        if (!length || start == SIZE_MAX)
            continue;
        if (column->number)
            start += part->widths[i] - length;
        pad(document, used, start);
        add_styled(document, VB_DIM, column->title, length);
        used = start + length;
    }
    if (used)
        newline(document);
}

// The trailing cell and the details go with the last part of a table that had to be split.
static void print_row(struct vb_document *document, const struct table_part *part, size_t row) {
    const struct vb_table *table = &document->table;
    bool last_part = part->next == table->column_count;
    size_t used = print_cells(document, part, row), trailing = 0, indent = part->end + 2;
    while (trailing < table->column_count && table->columns[trailing].role != VB_COLUMN_TRAILING)
        trailing++;
    if (last_part && trailing < table->column_count) {
        // A case's id is never broken if it can fit on a line, so that a reader can search for it.
        const char *text = text_at(document, row, trailing);
        size_t start = indent, room = table_width(document);
        if (indent > MOST_INDENT || indent + strcspn(text, " ") > room) {
            newline(document);
            used = 0;
            start = room - VB_MIN(vb_text_width(text), room - LEAST_INDENT);
        }
        wrap(document, cell_at(document, row, trailing)->style, used, VB_MIN(start, MOST_INDENT), text);
    } else {
        newline(document);
    }
    // A table of cases fills the width, so its notes start near the left.
    if (names_cases(&table->columns[0]))
        indent = table->indent + TEXT_INDENT;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct vb_terminal_cell *cell = cell_at(document, row, i);
        bool aligned = is_aligned(&table->columns[i]);
        bool shown = aligned ? part->starts[i] != SIZE_MAX : last_part;
        if (shown && cell->note.length)
            wrap(document, aligned ? VB_DIM : cell->style, 0, VB_MIN(indent, MOST_INDENT), cell->note.data);
    }
}

// Gives each column the width of its cells, or its least width if that is more and the table is `padded`.
static void measure_columns(struct table_part *part, const struct vb_document *document, bool padded) {
    const struct vb_table *table = &document->table;
    size_t end = table->indent;
    for (size_t i = 0; i < table->column_count; i++) {
        part->widths[i] = VB_MAX(padded ? table->columns[i].width : 0, raised_length(&table->columns[i]));
        for (size_t row = 0; row < document->row; row++) {
            size_t width = vb_text_width(text_at(document, row, i));
            if (width <= width_limit(&table->columns[i]))
                part->widths[i] = VB_MAX(part->widths[i], width);
        }
        if (is_aligned(&table->columns[i]))
            end += part->widths[i] + 1;
    }
    part->too_wide = end > table_width(document) + 1;
}

static void print_table(struct vb_document *document) {
    const struct vb_table *table = &document->table;
    struct table_part part = {0};
    if (table->columns[0].role == VB_COLUMN_AXES && document->row > 1)
        show_axes(document);

    // A narrow terminal gives up the padding that lines tables up, if that keeps this one in one piece.
    measure_columns(&part, document, true);
    if (part.too_wide && table_width(document) < VB_COLUMNS) {
        measure_columns(&part, document, false);
        if (part.too_wide)
            measure_columns(&part, document, true);
    }
    while (part.next < table->column_count) {
        place_columns(&part, table, table_width(document));
        print_raised_words(document, &part);
        for (size_t row = 0; row < document->row; row++)
            print_row(document, &part, row);
    }
}

static void table_end(struct vb_document *document) {
    if (!document->text.failed)
        print_table(document);
    for (size_t i = 0; i < document->kept.count; i++) {
        vb_document_discard(document, &document->kept.list[i].text);
        vb_document_discard(document, &document->kept.list[i].note);
    }
    free(document->kept.list);
    document->kept.list = NULL;
    document->kept.count = 0;
}

const struct vb_backend vb_terminal_backend = {
    .is_terminal = true,
    .begin = begin,
    .block = block,
    .item = item,
    .cell = keep_cell,
    .table_end = table_end,
};
