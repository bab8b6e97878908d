// A report on a report model. What it says is written once, here; a form turns that into HTML or Markdown.
// All strings are plain text, which the form escapes.
#pragma once

#include "report/charts/charts.h"

// Up to this many devices are columns. More are rows.
enum { VB_FEW_DEVICES = 4 };

struct vb_cell {
    char text[VB_ID_SIZE + 64];
    struct vb_word noise;
    const char *tag;     // a word that stands out: "software", "best". May be NULL
    const char *note;    // a second, smaller line. May be NULL
    const char *case_id; // in place of a note: the case that gave the figure
    const char *unit;    // numbers sort within their unit. May be NULL
    double value;        // what a number sorts by
    double bar;          // its length, up to 1; 0 for none
    bool number;         // in a title: the column holds numbers
    bool folded;         // the note is shown on request
    bool unranked;       // in a row's first cell: sorting leaves the row at the end
    bool gap, fault, noisy;
};

enum vb_table_kind {
    VB_TABLE_DEVICES,
    VB_TABLE_TILES,   // short figures of a single device
    VB_TABLE_COLUMNS, // a column for each device
    VB_TABLE_ROWS,    // a row for each device
    VB_TABLE_CASES,
};

struct vb_figure_block {
    const struct vb_chart *chart;
    const struct vb_report_model_device *device; // NULL for a chart of all of them
    const char *svg;                             // NULL if there was nothing to draw
    const char *gap;
};

struct vb_document;

struct vb_form {
    void (*begin)(struct vb_document *, const char *title, const char *summary);
    void (*end)(struct vb_document *);
    void (*heading)(struct vb_document *, const char *anchor, const char *text);
    void (*paragraph)(struct vb_document *, const char *text);
    void (*fold_begin)(struct vb_document *, const char *summary);
    void (*fold_end)(struct vb_document *);
    // A table is its beginning, then its cells row by row, titles first, then its end.
    void (*table_begin)(struct vb_document *, enum vb_table_kind, const char *label);
    void (*cell)(struct vb_document *, const struct vb_cell *);
    void (*table_end)(struct vb_document *);
    // Charts come in the order of vb_charts. Each is its beginning, its figures and its end.
    void (*chart_begin)(struct vb_document *, const struct vb_chart *);
    void (*chart_end)(struct vb_document *, const struct vb_chart *); // may be NULL
    void (*figure)(struct vb_document *, const struct vb_figure_block *);
    // Places every device's cases, by vb_document_cases.
    void (*cases)(struct vb_document *);
};

// A file that the main one links to.
struct vb_attachment {
    char name[96];
    struct vb_text text;
};

// Set the first three, and leave the rest zero.
struct vb_document {
    const struct vb_form *form;
    const struct vb_report_model *model;
    const char *folder; // of the attachments, from the main file
    struct vb_text text;
    struct vb_attachment *attachments;
    size_t attachment_count;
    bool only_shaders;           // a user's, so the parts that describe a device are left out
    size_t columns, row, column; // of the next cell. Row 0 has the titles
};

extern const struct vb_form vb_html_form, vb_markdown_form;

// Fills `text` and the attachments. They depend on the report model alone. Free the document even if this
// fails.
bool vb_document_write(struct vb_document *document, struct vb_error *error);
void vb_document_free(struct vb_document *document);

// One table of the cases of these devices.
void vb_document_cases(struct vb_document *document, const struct vb_report_model_device *devices,
                       size_t count);
