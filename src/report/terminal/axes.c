#include "report/terminal/axes.h"

#include "report/terminal/page.h"

#include <string.h>

enum { SHORTEST_TITLE = 5 };

void vb_axis_layout_add(struct vb_axis_layout *layout, const char *id) {
    struct vb_axis_words axes = vb_axis_words_parse(id);
    if (layout->cases++ == 0)
        layout->common = axes;
    size_t i = 0;
    for (; i < layout->common.count && !strcmp(axes.names[i].text, layout->common.names[i].text); i++)
        layout->value_widths[i] = VB_MAX(layout->value_widths[i], vb_text_width(axes.values[i].text));
    layout->common.count = i;
    layout->most_axes = VB_MAX(layout->most_axes, axes.count);
}

// A name is abbreviated only if that saves two characters or more.
static struct vb_word column_title(const struct vb_axis_layout *layout, size_t column) {
    struct vb_word name = layout->common.names[column], cut;
    size_t width = VB_MAX(layout->value_widths[column], SHORTEST_TITLE);
    if (!layout->abbreviated || vb_text_width(name.text) < width + 2)
        return name;
    vb_format(cut.text, VB_MIN(width, sizeof cut.text), "%s", name.text);
    VB_FORMAT(name.text, "%s.", cut.text);
    return name;
}

static void add_word(struct vb_axis_label *label, const struct vb_axis_layout *layout, size_t column,
                     const char *word) {
    size_t width = 0, used = strlen(label->text);
    if (column < layout->common.count)
        width = VB_MAX(layout->value_widths[column], vb_text_width(column_title(layout, column).text));
    vb_format(label->text + used, sizeof label->text - used, "%s%-*s", column ? " " : "", (int)width, word);
}

struct vb_axis_label vb_axis_layout_label(const struct vb_axis_layout *layout, const char *id) {
    struct vb_axis_words axes = vb_axis_words_parse(id);
    struct vb_axis_label label = {""};
    for (size_t i = 0; i < axes.count; i++)
        add_word(&label, layout, i, axes.values[i].text);
    return label;
}

struct vb_axis_label vb_axis_layout_titles(const struct vb_axis_layout *layout, size_t room) {
    struct vb_axis_label label = {""};
    for (size_t i = 0; i < layout->common.count; i++)
        add_word(&label, layout, i, column_title(layout, i).text);
    if (layout->most_axes > layout->common.count && vb_text_width(label.text) + strlen(" variant") <= room)
        add_word(&label, layout, layout->common.count, "variant");
    return label;
}
