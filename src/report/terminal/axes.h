// Short labels for the cases of one kernel. The axes that all the cases have are lined up in columns, and the
// values of any others follow.
#pragma once

#include "report/figures.h"

// Start with zero, and add every case before asking for a label.
struct vb_axis_layout {
    struct vb_axis_words common; // the first case's axes, as far as every case has them
    size_t value_widths[VB_SHOWN_AXES];
    size_t cases, most_axes;
    bool abbreviated; // set this to cut long names short, such as "addresses" to "addr."
};

struct vb_axis_label {
    char text[2 * VB_ID_SIZE];
};

void vb_axis_layout_add(struct vb_axis_layout *layout, const char *id);
struct vb_axis_label vb_axis_layout_label(const struct vb_axis_layout *layout, const char *id);

// Returns the names of the columns. "variant" follows if some case has more axes, and `room` allows it.
struct vb_axis_label vb_axis_layout_titles(const struct vb_axis_layout *layout, size_t room);
