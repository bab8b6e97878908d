#include "report/report.h"

#include "result/id.h"

#include <string.h>

enum { MAX_AXES = 16, TIME_WIDTH = 9, SPREAD_WIDTH = 7, RATE_WIDTH = 13, SHORT_TITLE = 5 };
enum { LABEL_WIDTH = VB_COLUMNS - 5 * TIME_WIDTH - SPREAD_WIDTH - RATE_WIDTH };

struct axes {
    struct vb_word names[MAX_AXES], values[MAX_AXES];
    size_t count;
};

static struct axes parse_axes(const char *id) {
    struct axes axes = {0};
    for (const char *at = id + vb_id_kernel_length(id); *at && axes.count < MAX_AXES; axes.count++) {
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
    struct axes axes = parse_axes(id);
    out[0] = '\0';
    for (size_t i = 0, used = 0; i < axes.count; i++, used = strlen(out))
        vb_format(out + used, size - used, "%s%s%s%s", i ? " " : "", names ? axes.names[i].text : "",
                  names ? "=" : "", axes.values[i].text);
}

struct vb_word vb_show_spread(struct vb_figure figure) {
    struct vb_word word = {"-"};
    if (figure.rounds > 1)
        VB_FORMAT(word.text, figure.spread < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * VB_MIN(figure.spread, 9.99));
    return word;
}

struct vb_word vb_show_rate(const struct vb_record *record) {
    struct vb_word unit;
    VB_FORMAT(unit.text, "%s/s", record->work_unit);
    return vb_record_rate(record) > 0 ? vb_show_si(vb_record_rate(record), unit.text) : (struct vb_word){"-"};
}

static void add_cell(struct vb_page *page, enum vb_style style, size_t width, const char *text) {
    vb_page_pad(page, width - VB_MIN(vb_text_width(text), width - 1));
    vb_page_add(page, style, "%s", text);
}

static void add_time(struct vb_page *page, struct vb_figure figure) {
    add_cell(page, VB_PLAIN, TIME_WIDTH, figure.rounds ? vb_show_time(figure.median).text : "-");
}

// A kernel's rows: a column for each axis that all of them have, and then the values of any others.
struct layout {
    struct axes columns;
    size_t widths[MAX_AXES];
    bool has_variants;
};

static size_t label_width(const struct layout *layout, const struct axes *axes) {
    size_t width = 1;
    for (size_t i = 0; i < axes->count; i++)
        width += 1 + (i < layout->columns.count ? layout->widths[i] : vb_text_width(axes->values[i].text));
    return width;
}

// Cuts titles short, "addresses" to "addr.", where that narrows a column.
static void abbreviate(struct layout *layout, const size_t *value_widths) {
    for (size_t i = 0; i < layout->columns.count; i++) {
        size_t width = VB_MAX(value_widths[i], SHORT_TITLE);
        if (layout->widths[i] < width + 2)
            continue;
        struct vb_word cut;
        vb_format(cut.text, VB_MIN(width, sizeof cut.text), "%s", layout->columns.names[i].text);
        VB_FORMAT(layout->columns.names[i].text, "%s.", cut.text);
        layout->widths[i] = width;
    }
}

static struct layout lay_out(const struct vb_record *first, const struct vb_record *end) {
    struct layout layout = {.columns = parse_axes(first->id)};
    size_t value_widths[MAX_AXES] = {0}, widest = 0;
    for (const struct vb_record *record = first; record < end; record++) {
        struct axes axes = parse_axes(record->id);
        size_t i = 0;
        for (; i < layout.columns.count && !strcmp(axes.names[i].text, layout.columns.names[i].text); i++)
            if (vb_record_measured(record))
                value_widths[i] = VB_MAX(value_widths[i], vb_text_width(axes.values[i].text));
        layout.columns.count = i;
    }
    for (size_t i = 0; i < layout.columns.count; i++)
        layout.widths[i] = VB_MAX(value_widths[i], vb_text_width(layout.columns.names[i].text));
    for (const struct vb_record *record = first; record < end; record++) {
        struct axes axes = parse_axes(record->id);
        if (!vb_record_measured(record))
            continue;
        widest = VB_MAX(widest, label_width(&layout, &axes));
        layout.has_variants |= axes.count > layout.columns.count;
    }
    if (widest > LABEL_WIDTH)
        abbreviate(&layout, value_widths);
    return layout;
}

// Fills the first LABEL_WIDTH columns; a label that needs more gets a line to itself.
static void add_label(struct vb_page *page, enum vb_style style, const struct layout *layout,
                      const struct vb_word *words, size_t count) {
    char label[2 * VB_ID_SIZE] = " ";
    for (size_t i = 0, used = 1; i < count; i++, used = strlen(label))
        vb_format(label + used, sizeof label - used, " %-*s",
                  i < layout->columns.count ? (int)layout->widths[i] : 0, words[i].text);
    size_t width = vb_text_width(label);
    if (width > LABEL_WIDTH)
        vb_page_paragraph(page, style, "", 0, "%s", label);
    else
        vb_page_add(page, style, "%s", label);
    vb_page_pad(page, width > LABEL_WIDTH ? LABEL_WIDTH : LABEL_WIDTH - width);
}

static void add_row(struct vb_page *page, const struct layout *layout, const struct vb_record *record) {
    struct axes axes = parse_axes(record->id);
    struct vb_figure primary = vb_record_figure(record, NULL), dispatch = vb_record_figure(record, "submit");
    dispatch.median += vb_record_figure(record, "record").median;
    add_label(page, VB_PLAIN, layout, axes.values, axes.count);
    add_time(page, vb_record_figure(record, "pipeline"));
    add_time(page, vb_record_figure(record, "first_dispatch"));
    add_time(page, dispatch);
    add_time(page, vb_record_figure(record, "round_trip"));
    add_time(page, primary);
    const struct vb_metric *execute = vb_record_find(record, "execute");
    bool by_host = execute && execute->clock == VB_CLOCK_HOST;
    vb_page_add(page, VB_YELLOW, by_host ? "h" : " ");
    add_cell(page, primary.spread > VB_NOISY_SPREAD ? VB_YELLOW : VB_DIM, SPREAD_WIDTH - 1,
             vb_show_spread(primary).text);
    add_cell(page, VB_BOLD, RATE_WIDTH, vb_show_rate(record).text);
    vb_page_newline(page);
}

static void add_kernel(struct vb_page *page, const struct vb_record *first, const struct vb_record *end) {
    static const char *const times[] = {"pipeline", "1st run", "dispatch", "rnd trip", "execute"};
    struct layout layout = lay_out(first, end);
    vb_page_paragraph(page, VB_BOLD, "", 1, "%.*s", (int)vb_id_kernel_length(first->id), first->id);
    struct axes titles = layout.columns;
    if (layout.has_variants && label_width(&layout, &titles) + strlen(" variant") <= LABEL_WIDTH)
        VB_COPY(titles.names[titles.count++].text, "variant");
    add_label(page, VB_DIM, &layout, titles.names, titles.count);
    for (size_t i = 0; i < VB_COUNT(times); i++)
        add_cell(page, VB_DIM, TIME_WIDTH, times[i]);
    add_cell(page, VB_DIM, SPREAD_WIDTH, "spread");
    add_cell(page, VB_DIM, RATE_WIDTH, "rate");
    vb_page_newline(page);
    for (const struct vb_record *record = first; record < end; record++)
        if (vb_record_measured(record))
            add_row(page, &layout, record);
}

static void add_family_title(struct vb_page *page, const char *id) {
    int length = (int)VB_MIN(vb_id_family_length(id), 40);
    vb_page_newline(page);
    vb_page_add(page, VB_BOLD, "%.*s ", length, id);
    vb_page_add(page, VB_DIM, "%.*s", VB_COLUMNS - 1 - length,
                "--------------------------------------------------------------------------------------------"
                "--------");
    vb_page_newline(page);
}

void vb_report_tables(struct vb_page *page, const struct vb_result *result) {
    const char *previous = NULL;
    for (size_t first = 0, end = 0; first < result->record_count; first = end) {
        const char *id = result->records[first].id;
        bool any = false;
        for (; end < result->record_count && vb_same_kernel(id, result->records[end].id); end++)
            any |= vb_record_measured(&result->records[end]);
        if (!any)
            continue;
        if (!previous || !vb_same_family(previous, id))
            add_family_title(page, id);
        add_kernel(page, &result->records[first], result->records + end);
        previous = id;
    }
    if (!previous)
        return;
    vb_page_newline(page);
    vb_page_paragraph(
        page, VB_DIM, "", 0,
        "pipeline: a cold compile. 1st run: the first submit, to completion. dispatch: recording plus "
        "the submit call. rnd trip: a submit, to completion. execute: device time, or host time if "
        "marked h. spread: of execute, as interquartile range over median. '-': not measured.");
}
