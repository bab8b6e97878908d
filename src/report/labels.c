#include "report/labels.h"

#include "report/report.h"
#include "result/id.h"

#include <string.h>

enum { SHORT_TITLE = 5 };

static struct vb_axis_words parse_axes(const char *id) {
    struct vb_axis_words axes = {0};
    for (const char *at = id + vb_id_kernel_length(id); *at && axes.count < VB_LABEL_AXES; axes.count++) {
        size_t length = strcspn(++at, ","), name = strcspn(at, ",="), value = VB_MIN(name + 1, length);
        struct vb_word *word = &axes.values[axes.count];
        VB_FORMAT(axes.names[axes.count].text, "%.*s", (int)name, at);
        VB_FORMAT(word->text, "%.*s", (int)(length - value), at + value);
        uint64_t count;
        if (vb_parse_count(word->text, &count))
            *word = vb_show_count(count);
        at += length;
    }
    return axes;
}

void vb_show_axes(const char *id, bool names, char *out, size_t size) {
    struct vb_axis_words axes = parse_axes(id);
    out[0] = '\0';
    for (size_t i = 0, used = 0; i < axes.count; i++, used = strlen(out))
        vb_format(out + used, size - used, "%s%s%s%s", i ? " " : "", names ? axes.names[i].text : "",
                  names ? "=" : "", axes.values[i].text);
}

static size_t label_width(const struct vb_labels *labels, const struct vb_axis_words *axes) {
    size_t width = 1;
    for (size_t i = 0; i < axes->count; i++)
        width += 1 + (i < labels->columns.count ? labels->widths[i] : vb_text_width(axes->values[i].text));
    return width;
}

// Cuts titles short, "addresses" to "addr.", where that narrows a column.
static void abbreviate(struct vb_labels *labels, const size_t *value_widths) {
    for (size_t i = 0; i < labels->columns.count; i++) {
        size_t width = VB_MAX(value_widths[i], SHORT_TITLE);
        if (labels->widths[i] < width + 2)
            continue;
        struct vb_word cut;
        vb_format(cut.text, VB_MIN(width, sizeof cut.text), "%s", labels->columns.names[i].text);
        VB_FORMAT(labels->columns.names[i].text, "%s.", cut.text);
        labels->widths[i] = width;
    }
}

struct vb_labels vb_labels_lay_out(const struct vb_record *first, const struct vb_record *end, size_t room) {
    struct vb_labels labels = {.columns = parse_axes(first->id), .room = room};
    size_t value_widths[VB_LABEL_AXES] = {0};
    for (const struct vb_record *record = first; record < end; record++) {
        struct vb_axis_words axes = parse_axes(record->id);
        size_t i = 0;
        for (; i < labels.columns.count && !strcmp(axes.names[i].text, labels.columns.names[i].text); i++)
            if (vb_record_measured(record))
                value_widths[i] = VB_MAX(value_widths[i], vb_text_width(axes.values[i].text));
        labels.columns.count = i;
    }
    for (size_t i = 0; i < labels.columns.count; i++)
        labels.widths[i] = VB_MAX(value_widths[i], vb_text_width(labels.columns.names[i].text));
    for (const struct vb_record *record = first; record < end; record++) {
        struct vb_axis_words axes = parse_axes(record->id);
        if (!vb_record_measured(record))
            continue;
        labels.needed = VB_MAX(labels.needed, label_width(&labels, &axes));
        labels.has_variants |= axes.count > labels.columns.count;
    }
    if (labels.needed > room)
        abbreviate(&labels, value_widths);
    return labels;
}

static void add_label(struct vb_page *page, enum vb_style style, const struct vb_labels *labels,
                      const struct vb_word *words, size_t count) {
    char label[2 * VB_ID_SIZE] = " ";
    for (size_t i = 0, used = 1; i < count; i++, used = strlen(label))
        vb_format(label + used, sizeof label - used, " %-*s",
                  i < labels->columns.count ? (int)labels->widths[i] : 0, words[i].text);
    size_t width = vb_text_width(label);
    if (width > labels->room)
        vb_page_paragraph(page, style, "", 0, "%s", label);
    else
        vb_page_add(page, style, "%s", label);
    vb_page_pad(page, width > labels->room ? labels->room : labels->room - width);
}

void vb_labels_add_titles(struct vb_page *page, const struct vb_labels *labels) {
    struct vb_axis_words titles = labels->columns;
    if (labels->has_variants && label_width(labels, &titles) + strlen(" variant") <= labels->room)
        VB_COPY(titles.names[titles.count++].text, "variant");
    add_label(page, VB_DIM, labels, titles.names, titles.count);
}

void vb_labels_add(struct vb_page *page, const struct vb_labels *labels, const char *id) {
    struct vb_axis_words axes = parse_axes(id);
    add_label(page, VB_PLAIN, labels, axes.values, axes.count);
}
