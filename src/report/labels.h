// The left side of a table: a column for each axis that all its cases have, then the values of any others.
#pragma once

#include "report/terminal.h"
#include "result/result.h"

enum { VB_LABEL_AXES = 16 };

struct vb_axis_words {
    struct vb_word names[VB_LABEL_AXES], values[VB_LABEL_AXES];
    size_t count;
};

struct vb_labels {
    struct vb_axis_words columns;
    size_t widths[VB_LABEL_AXES];
    bool has_variants;
    size_t needed; // by the widest label
    size_t room;   // a label fills this many columns; one that needs more gets a line to itself
};

// For the measured cases among these, which are of one kernel.
struct vb_labels vb_labels_lay_out(const struct vb_record *first, const struct vb_record *end, size_t room);

void vb_labels_add_titles(struct vb_page *page, const struct vb_labels *labels);
void vb_labels_add(struct vb_page *page, const struct vb_labels *labels, const char *id);
