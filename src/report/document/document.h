// The interface between views and back ends. A view says what a reader sees, as headings, paragraphs, lists,
// tables and charts, and a back end renders that as terminal text, Markdown or HTML.
//
// Every string is plain text, which the back end escapes and does not keep. Running out of memory sets
// `failed` in the document's text, so the caller checks once, at the end.
#pragma once

#include "result/values.h"

// Text for a pipe or a file has the usual width. No terminal counts as narrower than the least.
enum { VB_COLUMNS = 100, VB_LEAST_COLUMNS = 80 };

enum vb_style { VB_PLAIN, VB_BOLD, VB_DIM, VB_RED, VB_YELLOW };

// Returns the number of characters, which is the number of columns for the text that vkbench prints.
size_t vb_text_width(const char *text);

struct vb_link {
    const char *anchor, *text;
};

// What opens a whole document. A fragment, such as a comment on a pull request, has none.
struct vb_cover {
    const char *title;
    const char *summary;         // may be NULL
    const struct vb_link *links; // to the sections, ending with a zeroed one; may be NULL
    bool generated;              // the file may be kept in a repository, where nobody should edit it
    bool invites_runs;           // it will end with a VB_INVITATION, which the summary points to
};

enum vb_block_kind {
    VB_HEADING,
    VB_RULED_HEADING, // a terminal extends it with a rule
    VB_SUBHEADING,
    VB_PARAGRAPH,
    VB_LINE,  // is never wrapped, because it holds a path or code
    VB_SPACE, // sets the next block apart, in a back end that does not do so for every block
    VB_FOLD,  // starts blocks of less interest, under a title
    VB_FOLD_END,
    VB_CHARTS,     // starts a group of charts, which may be placed side by side
    VB_CHART,      // starts a chart: a subheading, a paragraph and a drawing
    VB_WIDE_CHART, // starts one that has several drawings
    VB_GROUP_END,  // ends any of those three
    VB_INVITATION, // tells the readers of a file in a repository how to contribute a run
    VB_DOCUMENT_END,
    VB_BLOCK_KINDS,
};

struct vb_block {
    enum vb_block_kind kind;
    const char *text;    // of a heading, a paragraph or a fold
    const char *anchor;  // may be NULL
    enum vb_style style; // on a terminal, where a plain heading is bold
    size_t count;        // of the things in a fold; 0 to leave that unsaid
};

// Consecutive items make a list.
struct vb_item {
    const char *label; // may be NULL
    const char *text;
    bool field;  // the label is one short word, which a terminal puts beside the text and not above it
    bool nested; // the text is one of several under a label, which only the first of them has
    enum vb_style label_style, style; // on a terminal
};

// A terminal is narrow, so each column says how it can make room. Other back ends ignore the role.
enum vb_column_role {
    VB_COLUMN_PLAIN,    // those that do not fit continue in a second table, which repeats the first column
    VB_COLUMN_AXES,     // the first column, with the ids of one kernel's cases; only their axes are shown
    VB_COLUMN_LABEL,    // the first column, with a label for each case; a long one gets a line to itself
    VB_COLUMN_TRAILING, // long text, which is moved to the end of the row and wrapped; at most one column
    VB_COLUMN_DETAIL,   // left out, but a cell's `brief` or note is shown under the row
};

struct vb_column {
    const char *title;
    bool number;      // it is aligned to the right
    bool starts_part; // a table that is too wide for a terminal is split before this column
    bool stacked;     // a terminal puts the first word of a title of several words on a line above the rest
    enum vb_column_role role;
    size_t width;           // the least that it takes on a terminal that has room
    const char *note, *tag; // of the title, as in a cell
};

// This selects the table's style in HTML.
enum vb_table_kind {
    VB_TABLE_RECORDS, // a few rows that each describe one thing
    VB_TABLE_TILES,   // short figures of a single device
    VB_TABLE_COLUMNS, // a column for each device
    VB_TABLE_ROWS,    // a row for each device
    VB_TABLE_CASES,   // a long list that the reader can search
};

enum { VB_MAX_COLUMNS = 257 };

struct vb_table {
    enum vb_table_kind kind;
    const char *label; // for a screen reader
    const struct vb_column *columns;
    size_t column_count; // up to VB_MAX_COLUMNS
    size_t indent;       // on a terminal
};

// The pointers may be NULL.
struct vb_cell {
    char text[640];
    const char *brief;    // what a terminal shows in place of the text
    struct vb_word noise; // follows the text, less prominently
    const char *tag;      // a word that stands out, such as "software" or "best"
    const char *note;     // a second, smaller line
    const char *unit;     // numbers are sorted within their unit
    double value;         // what a number is sorted by
    double bar;           // the length of a bar, up to 1; 0 for none
    enum vb_style style;  // red means a fault and yellow a doubt, which other back ends show too
    char mark;            // a letter after the text, which a legend explains; 0 for none
    bool number;
    bool folded;   // the note is shown on request
    bool unranked; // in a row's first cell: sorting leaves the row at the end
    bool gap;      // the cell stands for a figure that is missing
};

struct vb_drawing {
    const char *title;
    const char *file_name; // for a back end that cannot hold SVG inline
    const char *device;    // NULL if it shows all devices
    bool software;
    bool one_of_several; // its chart has a drawing for other devices too
    const char *svg;     // NULL if there was nothing to draw
    const char *gap;     // what is missing, or ""
};

// A file that the main one links to.
struct vb_attachment {
    char name[96];
    struct vb_text text;
};

// Set `backend`, and `folder` if the view has charts. The rest may be zero.
struct vb_document {
    const struct vb_backend *backend;
    bool colour;         // on a terminal
    size_t width;        // of the terminal, or 0 for VB_COLUMNS
    const char *folder;  // of the attachments, relative to the main file
    struct vb_text text; // what has been written, which the caller may print and free at any time
    VB_LIST_OF(struct vb_attachment) attachments;
    size_t label_column, text_column; // of the next fields on a terminal; a view may set these

    struct vb_table table;                    // the one that is being written
    size_t row, column;                       // of its next cell; row 0 holds the titles
    VB_LIST_OF(struct vb_terminal_cell) kept; // its cells so far, in the terminal's back end
};

struct vb_backend {
    // A terminal is narrow and cannot fold, so a view should abbreviate long lists. Its last lines stay in
    // sight, so a view should end with what matters most.
    bool is_terminal;

    void (*begin)(struct vb_document *, const struct vb_cover *);
    void (*block)(struct vb_document *, const struct vb_block *);
    void (*item)(struct vb_document *, const struct vb_item *);
    void (*cell)(struct vb_document *, const struct vb_cell *);
    void (*table_end)(struct vb_document *);
    // These two are NULL for a terminal.
    void (*escape)(struct vb_text *, const char *);
    void (*drawing)(struct vb_document *, const struct vb_drawing *);
    // This takes the file's text and links to it. It is NULL if the back end keeps everything in one file.
    void (*attach)(struct vb_document *, const char *title, struct vb_attachment file);
};

extern const struct vb_backend vb_terminal_backend, vb_markdown_backend, vb_html_backend;

// Frees the text and the attachments.
void vb_document_free(struct vb_document *document);

// Frees a text that a view used while it wrote the document, and passes on its failure, if it had one.
void vb_document_discard(struct vb_document *document, struct vb_text *text);

void vb_document_add(struct vb_document *document, struct vb_block block);
void vb_document_item(struct vb_document *document, struct vb_item item);
void vb_document_paragraph(struct vb_document *document, enum vb_style style, const char *format, ...)
    VB_PRINTF(3, 4);
void vb_document_line(struct vb_document *document, const char *format, ...) VB_PRINTF(2, 3);

// Adds an item that is a field. A label of NULL continues the field before.
void vb_document_field(struct vb_document *document, enum vb_style style, const char *label,
                       const char *format, ...) VB_PRINTF(4, 5);

// Returns the cell that heads a column.
struct vb_cell vb_cell_title(const struct vb_column *column);

// Starts a table and adds its titles. The columns must last until the table ends.
void vb_table_begin(struct vb_document *document, struct vb_table table);

// Adds the next cell. Cells fill the table row by row, until the view calls the back end's `table_end`.
void vb_table_add(struct vb_document *document, struct vb_cell cell);

// For back ends. Adds `markup`, with each "{}" in it replaced by the next argument, a string that is escaped.
void vb_document_markup(struct vb_document *document, const char *markup, ...);
