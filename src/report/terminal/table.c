#include "report/terminal/table.h"

#include "report/terminal/axes.h"

#include <stdlib.h>
#include <string.h>

// A cell that is wider than its limit does not widen its column, and gets a line to itself.
enum { WIDEST_CELL = 48, WIDEST_AXES = 33 };

// Text that has no room beside the other cells starts between these columns, on a line of its own.
enum { LEAST_INDENT = 9, MOST_INDENT = 50 };

// What a terminal needs of a cell.
struct vb_terminal_cell {
    char *text;
    char *note; // may be NULL
    enum vb_style style;
    char mark;
    bool gap;
};

struct table_layout {
    struct vb_page *page;
    const struct vb_table *table;
    struct vb_terminal_cell *cells; // row by row, starting with the titles
    size_t rows;
    size_t *widths;
    size_t *starts; // where each column of the part that is being printed starts; SIZE_MAX for the others
    size_t end;     // of the last column of that part
};

static char *keep_text(struct vb_document *document, const char *text) {
    char *copy = strdup(text);
    document->page->text.failed |= !copy;
    return copy;
}

void vb_terminal_table_add(struct vb_document *document, const struct vb_cell *cell) {
    struct vb_terminal_cell *kept = VB_LIST_ADD(document->kept);
    document->page->text.failed |= !kept;
    if (!kept)
        return;
    struct vb_text text = {0};
    const char *note = cell->note;
    if (document->table.columns[document->column].role != VB_COLUMN_DETAIL)
        vb_text_add(&text, "%s", cell->brief ? cell->brief : cell->text);
    else if (cell->brief)
        note = cell->brief;
    if (cell->noise.text[0])
        vb_text_add(&text, "%s%s", text.length ? " " : "", cell->noise.text);
    if (cell->tag)
        vb_text_add(&text, " (%s)", cell->tag);
    *kept = (struct vb_terminal_cell){.text = keep_text(document, vb_text_string(&text)),
                                      .style = cell->fault ? VB_RED : cell->style,
                                      .mark = cell->mark,
                                      .gap = cell->gap};
    if (note && *note)
        kept->note = keep_text(document, note);
    vb_document_discard(document, &text);
}

static struct vb_terminal_cell *cell_at(const struct table_layout *layout, size_t row, size_t column) {
    return &layout->cells[row * layout->table->column_count + column];
}

static bool is_aligned(const struct vb_column *column) {
    return column->role == VB_COLUMN_PLAIN || column->role == VB_COLUMN_AXES;
}

static size_t width_limit(const struct vb_column *column) {
    if (column->role != VB_COLUMN_AXES)
        return WIDEST_CELL;
    return column->width ? column->width : WIDEST_AXES;
}

// Replaces the ids in the first column with their axes, lined up under the axes' names.
static void show_axes(struct vb_document *document, const struct table_layout *layout) {
    size_t room = width_limit(&layout->table->columns[0]);
    struct vb_axis_layout axes = {0};
    for (size_t row = 1; row < layout->rows; row++)
        vb_axis_layout_add(&axes, cell_at(layout, row, 0)->text);
    for (size_t row = 1; row < layout->rows && !axes.abbreviated; row++)
        axes.abbreviated =
            vb_text_width(vb_axis_layout_label(&axes, cell_at(layout, row, 0)->text).text) > room;
    for (size_t row = 0; row < layout->rows; row++) {
        struct vb_terminal_cell *cell = cell_at(layout, row, 0);
        struct vb_axis_label label =
            row ? vb_axis_layout_label(&axes, cell->text) : vb_axis_layout_titles(&axes, room);
        free(cell->text);
        cell->text = keep_text(document, label.text);
    }
}

static void measure_columns(const struct table_layout *layout) {
    for (size_t i = 0; i < layout->table->column_count; i++) {
        const struct vb_column *column = &layout->table->columns[i];
        layout->widths[i] = column->width;
        for (size_t row = 0; row < layout->rows; row++) {
            size_t width = vb_text_width(cell_at(layout, row, i)->text);
            if (width <= width_limit(column))
                layout->widths[i] = VB_MAX(layout->widths[i], width);
        }
    }
}

// Places the first column, and as many from `from` on as fit beside it. Returns the first that does not fit.
static size_t place_columns(struct table_layout *layout, size_t from) {
    const struct vb_table *table = layout->table;
    size_t next = table->column_count, start = table->indent;
    for (size_t i = 0; i < table->column_count; i++) {
        layout->starts[i] = SIZE_MAX;
        if (!is_aligned(&table->columns[i]) || (i > 0 && i < from) || i > next)
            continue;
        if (i > from && start + layout->widths[i] > VB_COLUMNS) {
            next = i;
            continue;
        }
        layout->starts[i] = start;
        layout->end = start + layout->widths[i];
        start = layout->end + 1;
    }
    return next;
}

// Whether a cell's note can take the place of the cells to its right, because they have no figures.
static bool note_fills_gaps(const struct table_layout *layout, size_t row, size_t column) {
    const char *note = cell_at(layout, row, column)->note;
    if (!note || layout->starts[column] == SIZE_MAX)
        return false;
    for (size_t i = column + 1; i < layout->table->column_count; i++)
        if (layout->starts[i] != SIZE_MAX && !cell_at(layout, row, i)->gap)
            return false;
    return layout->starts[column] + layout->widths[column] + vb_text_width(note) <= layout->end;
}

// Adds text at column `start` of a line that holds `used` columns, and returns how many it then holds.
static size_t add_at(struct vb_page *page, size_t used, size_t start, enum vb_style style, const char *text) {
    vb_page_pad(page, start - VB_MIN(used, start));
    vb_page_add(page, style, "%s", text);
    return VB_MAX(used, start) + vb_text_width(text);
}

// Prints a row's cells in the columns that are placed, and returns how many columns the line then holds.
static size_t print_cells(const struct table_layout *layout, size_t row) {
    struct vb_page *page = layout->page;
    size_t used = 0;
    for (size_t i = 0; i < layout->table->column_count; i++) {
        const struct vb_terminal_cell *cell = cell_at(layout, row, i);
        size_t start = layout->starts[i], width = vb_text_width(cell->text);
        if (start == SIZE_MAX)
            continue;
        size_t end = start + layout->widths[i];
        if (width > layout->widths[i]) {
            vb_page_wrap(page, cell->style, used, VB_MIN(start, VB_COLUMNS - LEAST_INDENT), cell->text);
            used = 0;
            continue;
        }
        used = add_at(page, used, layout->table->columns[i].number ? end - width : start, cell->style,
                      cell->text);
        if (cell->mark)
            used = add_at(page, used, used, VB_YELLOW, (const char[]){cell->mark, '\0'});
        if (note_fills_gaps(layout, row, i))
            return add_at(page, used, end + 1, cell->style, cell->note);
    }
    return used;
}

// A case's id is never broken if it can fit on a line, so that a reader can search for it.
static void print_trailing(const struct table_layout *layout, const struct vb_terminal_cell *cell,
                           size_t used) {
    size_t indent = layout->end + 2, word = strcspn(cell->text, " ");
    if (indent > MOST_INDENT || indent + word > VB_COLUMNS) {
        vb_page_newline(layout->page);
        used = 0;
        indent = VB_COLUMNS - VB_MIN(vb_text_width(cell->text), VB_COLUMNS - LEAST_INDENT);
        indent = VB_MIN(indent, MOST_INDENT);
    }
    vb_page_wrap(layout->page, cell->style, used, indent, cell->text);
}

// The trailing cell and the details go with the last part of a table that had to be split.
static void print_row(const struct table_layout *layout, size_t row, bool last_part) {
    const struct vb_table *table = layout->table;
    size_t used = print_cells(layout, row), trailing = 0;
    while (trailing < table->column_count && table->columns[trailing].role != VB_COLUMN_TRAILING)
        trailing++;
    if (last_part && trailing < table->column_count)
        print_trailing(layout, cell_at(layout, row, trailing), used);
    else
        vb_page_newline(layout->page);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct vb_terminal_cell *cell = cell_at(layout, row, i);
        bool aligned = is_aligned(&table->columns[i]);
        bool shown = aligned ? layout->starts[i] != SIZE_MAX : last_part;
        if (shown && cell->note && !note_fills_gaps(layout, row, i))
            vb_page_wrap(layout->page, aligned ? VB_DIM : cell->style, 0,
                         VB_MIN(layout->end + 2, MOST_INDENT), cell->note);
    }
}

void vb_terminal_table_end(struct vb_document *document) {
    size_t count = document->table.column_count;
    struct table_layout layout = {document->page,
                                  &document->table,
                                  document->kept.list,
                                  document->row,
                                  .widths = calloc(count, sizeof *layout.widths),
                                  .starts = calloc(count, sizeof *layout.starts)};
    const bool *failed = &document->page->text.failed;
    document->page->text.failed |= !layout.widths || !layout.starts;
    if (!*failed && layout.table->columns[0].role == VB_COLUMN_AXES)
        show_axes(document, &layout);
    if (!*failed)
        measure_columns(&layout);
    for (size_t next = 0; !*failed && next < count;) {
        next = place_columns(&layout, VB_MAX(next, 1));
        for (size_t row = 0; row < layout.rows; row++)
            print_row(&layout, row, next == count);
    }
    for (size_t i = 0; i < document->kept.count; i++) {
        free(layout.cells[i].text);
        free(layout.cells[i].note);
    }
    free(layout.cells);
    free(layout.widths);
    free(layout.starts);
    document->kept.list = NULL;
    document->kept.count = 0;
}
