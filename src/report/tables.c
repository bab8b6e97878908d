#include "findings/ceiling.h"
#include "report/labels.h"
#include "report/report.h"
#include "result/id.h"

#include <stdlib.h>
#include <string.h>

enum { TIME_WIDTH = 9, SPREAD_WIDTH = 7, RATE_WIDTH = 13, SHARE_WIDTH = 8, MAX_METRICS = 64, MAX_TITLE = 24 };
enum { LABEL_WIDTH = VB_COLUMNS - 5 * TIME_WIDTH - SPREAD_WIDTH - RATE_WIDTH };

// The cases of one kernel.
struct rows {
    const struct vb_result *result;
    const struct vb_record *first, *end;
};

static void add_cell(struct vb_page *page, enum vb_style style, size_t width, const char *text) {
    vb_page_pad(page, width - VB_MIN(vb_text_width(text), width - 1));
    vb_page_add(page, style, "%s", text);
}

static void add_time(struct vb_page *page, struct vb_figure figure) {
    add_cell(page, VB_PLAIN, TIME_WIDTH, figure.rounds ? vb_show_time(figure.median).text : "-");
}

static void add_spread(struct vb_page *page, size_t width, struct vb_figure figure) {
    struct vb_word word;
    VB_FORMAT(word.text, "%s%s", figure.drifting ? "*" : "", vb_show_spread(figure).text);
    add_cell(page, figure.drifting || figure.spread > VB_NOISY_SPREAD ? VB_YELLOW : VB_DIM, width, word.text);
}

static void add_costs(struct vb_page *page, const struct vb_record *record) {
    struct vb_figure primary = vb_record_figure(record, NULL), dispatch = vb_record_figure(record, "submit");
    dispatch.median += vb_record_figure(record, "record").median;
    add_time(page, vb_record_figure(record, "pipeline"));
    add_time(page, vb_record_figure(record, "first_dispatch"));
    add_time(page, dispatch);
    add_time(page, vb_record_figure(record, "round_trip"));
    add_time(page, primary);
    const struct vb_metric *execute = vb_record_find(record, "execute");
    vb_page_add(page, VB_YELLOW, execute && execute->clock == VB_CLOCK_HOST ? "h" : " ");
    add_spread(page, SPREAD_WIDTH - 1, primary);
    add_cell(page, VB_BOLD, RATE_WIDTH, vb_show_rate(record).text);
}

static void add_cost_table(struct vb_page *page, struct rows rows) {
    static const char *const times[] = {"pipeline", "1st run", "dispatch", "rnd trip", "execute"};
    bool shares = false;
    for (const struct vb_record *record = rows.first; record < rows.end && !shares; record++)
        shares = vb_ceiling_case(rows.result, record);
    struct vb_labels labels =
        vb_labels_lay_out(rows.first, rows.end, LABEL_WIDTH - (shares ? SHARE_WIDTH : 0));
    vb_labels_add_titles(page, &labels);
    for (size_t i = 0; i < VB_COUNT(times); i++)
        add_cell(page, VB_DIM, TIME_WIDTH, times[i]);
    add_cell(page, VB_DIM, SPREAD_WIDTH, "spread");
    add_cell(page, VB_DIM, RATE_WIDTH, "rate");
    if (shares)
        add_cell(page, VB_DIM, SHARE_WIDTH, "ceiling");
    vb_page_newline(page);
    for (const struct vb_record *record = rows.first; record < rows.end; record++) {
        if (!vb_record_measured(record))
            continue;
        vb_labels_add(page, &labels, record->id);
        add_costs(page, record);
        if (shares)
            add_cell(page, VB_PLAIN, SHARE_WIDTH, vb_show_share(vb_ceiling_share(rows.result, record)).text);
        vb_page_newline(page);
    }
}

struct names {
    const char *list[MAX_METRICS];
    size_t count;
};

static void add_name(struct names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->list[i], name))
            return;
    if (names->count < MAX_METRICS)
        names->list[names->count++] = name;
}

// Where a family's metrics have an order of their own, such as that of time. Others follow by name, so that
// the order of a file's keys makes no difference.
static const char *const orders[][2] = {
    {"startup", "loader instance device warmup allocation shader_module pipeline upload record first_submit "
                "download rest second_submit first_queue reused second_device its_creation its_pipeline"},
    {"pipeline", "cold disk memory file changed threads cold_create disk_create memory_create file_create "
                 "changed_create threads_create"},
    {"dispatch", "cpu each record submit queued execute wake to_start deviation"},
    {"offload", "allocate upload dispatch download free kernel warm resident c_loop pipeline first_job"},
    {"atomic", "lost kept"},
    {"scaling", "summed longest elapsed"},
};

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void add_metric_names(struct names *names, struct rows rows) {
    struct names found = {0};
    for (const struct vb_record *record = rows.first; record < rows.end; record++)
        for (size_t i = 0; vb_record_measured(record) && i < record->metric_count; i++)
            add_name(&found, record->metrics[i].name);
    qsort(found.list, found.count, sizeof *found.list, by_name);
    const char *order = "";
    for (size_t i = 0; i < VB_COUNT(orders); i++)
        order = vb_id_matches(rows.first->id, orders[i][0]) ? orders[i][1] : order;
    for (size_t length; *(order += strspn(order, " ")); order += length) {
        length = strcspn(order, " ");
        for (size_t i = 0; i < found.count; i++)
            if (strlen(found.list[i]) == length && !strncmp(found.list[i], order, length))
                add_name(names, found.list[i]);
    }
    for (size_t i = 0; i < found.count; i++)
        add_name(names, found.list[i]);
}

static size_t column_width(const char *name) {
    return VB_MAX(VB_MIN(vb_text_width(name), MAX_TITLE) + 2, TIME_WIDTH);
}

// The metrics from `from` on, as far as they fit; with `lead`, the first has its spread and any rate beside
// it. Returns where the next table starts.
static size_t add_metric_table(struct vb_page *page, struct rows rows, const struct names *names, size_t from,
                               bool lead) {
    struct vb_labels labels = vb_labels_lay_out(rows.first, rows.end, LABEL_WIDTH);
    labels.room = VB_MIN(labels.room, labels.needed);
    bool rate = lead && rows.first->work > 0;
    size_t to = from, used = labels.room + (lead ? SPREAD_WIDTH : 0U) + (rate ? RATE_WIDTH : 0U);
    for (; to < names->count && used + column_width(names->list[to]) <= VB_COLUMNS; to++)
        used += column_width(names->list[to]);
    vb_labels_add_titles(page, &labels);
    for (size_t i = from; i < to; i++) {
        char title[MAX_TITLE + 1];
        VB_COPY(title, names->list[i]);
        add_cell(page, VB_DIM, column_width(title), title);
        if (lead && i == from)
            vb_page_add(page, VB_DIM, "%*s%*s", SPREAD_WIDTH, "spread", rate * RATE_WIDTH,
                        rate ? "rate" : "");
    }
    vb_page_newline(page);
    for (const struct vb_record *record = rows.first; record < rows.end; record++) {
        if (!vb_record_measured(record))
            continue;
        vb_labels_add(page, &labels, record->id);
        for (size_t i = from; i < to; i++) {
            const char *name = names->list[i];
            add_cell(page, lead && i == from ? VB_BOLD : VB_PLAIN, column_width(name),
                     vb_show_metric(record, name).text);
            if (lead && i == from)
                add_spread(page, SPREAD_WIDTH, vb_record_figure(record, name));
            if (rate && i == from)
                add_cell(page, VB_BOLD, RATE_WIDTH, vb_show_rate(record).text);
        }
        vb_page_newline(page);
    }
    return to;
}

// A kernel's costs, then whatever else it measured. A host benchmark has only the second part.
static void add_kernel(struct vb_page *page, struct rows rows) {
    static const struct names costs = {
        {"pipeline", "pipeline_cached", "first_dispatch", "record", "submit", "round_trip", "execute"}, 7};
    bool kernel = !strcmp(rows.first->primary, "execute");
    struct names names = kernel ? costs : (struct names){{rows.first->primary}, 1};
    add_metric_names(&names, rows);
    vb_page_paragraph(page, VB_BOLD, "", 1, "%.*s%s", (int)vb_id_kernel_length(rows.first->id),
                      rows.first->id, vb_id_mark(rows.first->id));
    if (kernel)
        add_cost_table(page, rows);
    for (size_t from = kernel ? costs.count : 0; from < names.count;)
        from = add_metric_table(page, rows, &names, from, !from);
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
        add_kernel(page, (struct rows){result, &result->records[first], result->records + end});
        previous = id;
    }
    if (!previous)
        return;
    vb_page_newline(page);
    vb_page_paragraph(
        page, VB_DIM, "", 0,
        "pipeline: creating it cold, which is not confirmed for a shader of yours. 1st run: the first "
        "submit, to completion. dispatch: recording plus the submit call. rnd trip: a submit, to completion. "
        "execute: device time, or host time if "
        "marked h. spread: of the time before it, as interquartile range over median; * if the rounds drift. "
        "ceiling: the rate over "
        "this device's own multiply-add peak, or its read bandwidth at that size. '-': not measured.");
}
