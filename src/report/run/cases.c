// The tables of a run's measured cases: one or two for each kernel.
#include "report/conditions.h"
#include "report/costs.h"
#include "report/run/parts.h"
#include "report/variant_labels.h"
#include "result/ceiling.h"
#include "result/legacy.h"

#include <stdlib.h>

enum { MAX_METRICS = 64 };

// The least widths on a terminal. They add up to its width, so the tables of different kernels line up.
enum { TIME_WIDTH = 8, SPREAD_WIDTH = 6, RATE_WIDTH = 12, SHARE_WIDTH = 7, AXES_WIDTH = 33 };

// The consecutive cases of one kernel. The first was measured.
struct kernel_cases {
    const struct vb_result *result;
    const struct vb_record *first, *end;
    uint32_t run_memory_types; // a bit for each that some case of the run used
    char *const *labels;       // for each of the result's records; NULL if the cases are shown by their ids
};

struct vb_cell vb_cell_status(const struct vb_record *record) {
    const char *remark = record->reason;
    if (vb_record_measured(record))
        remark = vb_record_find(record, record->primary)->note;
    const char *drifting = vb_record_figure(record, NULL).drifting ? ", drifting" : "";
    return vb_cell_text(
        vb_phrase("%s%s%s%s", vb_status_names[record->status], drifting, *remark ? ": " : "", remark).text);
}

struct vb_cell vb_cell_spread(struct vb_figure figure) {
    struct vb_phrase shown =
        vb_phrase("%s%s", figure.drifting ? "*" : "", vb_show_spread(figure.spread).text);
    struct vb_cell cell = vb_cell_figure(figure.rounds > 1, shown.text, figure.spread);
    cell.style = figure.drifting || figure.spread > VB_NOISY_SPREAD ? VB_YELLOW : VB_DIM;
    return cell;
}

static struct vb_column case_column(struct kernel_cases cases, size_t width) {
    return (struct vb_column){"case", .role = cases.labels ? VB_COLUMN_LABEL : VB_COLUMN_AXES,
                              .width = width};
}

static struct vb_cell id_cell(const struct vb_document *document, struct kernel_cases cases,
                              const struct vb_record *record) {
    if (cases.labels) {
        struct vb_cell label = vb_cell_text(cases.labels[record - cases.result->records]);
        label.note = document->backend->is_terminal ? NULL : record->id;
        return label;
    }
    struct vb_cell cell = vb_cell_text(vb_id_marked(record->id, record->vendor_specific).text);
    cell.brief = record->id;
    return cell;
}

// A terminal gives a case a line of its own only if it was disturbed. The kernel's line covers the others.
static void add_status(struct vb_document *document, const struct vb_result *result,
                       const struct vb_record *record) {
    struct vb_cell cell = vb_cell_status(record);
    struct vb_phrase conditions = vb_show_case_conditions(result, record);
    bool disturbed = *vb_show_disturbances(record).text;
    if (disturbed || (*conditions.text && !document->backend->is_terminal))
        cell.note = conditions.text;
    cell.style = disturbed ? VB_YELLOW : VB_PLAIN;
    vb_table_add(document, cell);
}

static struct vb_column figure_column(const char *title, size_t width) {
    return (struct vb_column){title, .number = true, .width = width};
}

static bool has_shares(struct kernel_cases cases) {
    for (const struct vb_record *record = cases.first; record < cases.end; record++)
        if (vb_ceiling_case(cases.result, record))
            return true;
    return false;
}

// Shows what a shader costs, from creating its pipeline to executing it.
static void add_cost_table(struct vb_document *document, struct kernel_cases cases) {
    bool shares = has_shares(cases);
    struct vb_column columns[VB_COST_COUNT + 5] = {
        case_column(cases, shares ? AXES_WIDTH - SHARE_WIDTH - 1 : AXES_WIDTH)};
    size_t count = 1;
    for (enum vb_cost cost = 0; cost < VB_COST_COUNT; cost++) {
        columns[count] = figure_column(vb_costs[cost].name, TIME_WIDTH);
        columns[count++].stacked = true;
    }
    // The last title is one character longer than the others, and the column before it makes the room.
    columns[1 + VB_COST_ROUND_TRIP].width--;
    // The time of execution stays beside its spread and its rate.
    columns[count - 1].starts_part = true;
    columns[count++] = figure_column("spread", SPREAD_WIDTH);
    columns[count++] = figure_column("rate", RATE_WIDTH);
    if (shares)
        columns[count++] = figure_column("ceiling", SHARE_WIDTH);
    columns[count++] = (struct vb_column){"status", .role = VB_COLUMN_DETAIL};

    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Cases", columns, count, .indent = 2});
    for (const struct vb_record *record = cases.first; record < cases.end; record++) {
        if (!vb_record_measured(record))
            continue;
        struct vb_cell execute = vb_cell_metric(record, NULL);
        execute.mark = vb_record_find(record, record->primary)->clock == VB_CLOCK_HOST ? 'h' : 0;
        vb_table_add(document, id_cell(document, cases, record));
        for (enum vb_cost cost = 0; cost < VB_COST_EXECUTION; cost++)
            vb_table_add(document, vb_cell_cost(record, cost));
        vb_table_add(document, execute);
        vb_table_add(document, vb_cell_spread(vb_record_figure(record, NULL)));
        vb_table_add(document, vb_cell_rate(record));
        if (shares)
            vb_table_add(document, vb_cell_share(vb_ceiling_share(cases.result, record)));
        add_status(document, cases.result, record);
    }
    document->backend->table_end(document);
}

struct metric_names {
    const char *list[MAX_METRICS];
    size_t count;
};

static void add_name(struct metric_names *names, const char *name) {
    for (size_t i = 0; i < names->count; i++)
        if (!strcmp(names->list[i], name))
            return;
    if (names->count < MAX_METRICS)
        names->list[names->count++] = name;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Adds the metrics in the order that the result gives for them. Others follow by name, so that the order of a
// file's keys makes no difference.
static void add_metric_names(struct metric_names *names, struct kernel_cases cases) {
    struct metric_names found = {0};
    for (const struct vb_record *record = cases.first; record < cases.end; record++)
        for (size_t i = 0; vb_record_measured(record) && i < record->metric_count; i++)
            add_name(&found, record->metrics[i].name);
    qsort(found.list, found.count, sizeof *found.list, by_name);
    const char *order = "";
    struct vb_traits traits = vb_result_traits(cases.result);
    for (size_t i = 0; i < traits.metric_orders.count; i++)
        if (vb_id_selects(cases.first->id, traits.metric_orders.list[i].cases))
            order = traits.metric_orders.list[i].names;
    for (size_t length; *(order += strspn(order, " ")); order += length) {
        length = strcspn(order, " ");
        for (size_t i = 0; i < found.count; i++)
            if (strlen(found.list[i]) == length && !strncmp(found.list[i], order, length))
                add_name(names, found.list[i]);
    }
    for (size_t i = 0; i < found.count; i++)
        add_name(names, found.list[i]);
}

// Shows the metrics from index `from` on. Metric 0 is the primary one, and has its spread and rate beside it.
static void add_metric_table(struct vb_document *document, struct kernel_cases cases,
                             const struct metric_names *names, size_t from) {
    struct vb_column columns[MAX_METRICS + 5] = {case_column(cases, 0)};
    bool shares = from == 0 && has_shares(cases);
    size_t count = 1;
    for (size_t i = from; i < names->count; i++) {
        columns[count++] =
            figure_column(names->list[i], VB_MAX(vb_text_width(names->list[i]) + 1, TIME_WIDTH));
        if (i == 0)
            columns[count++] = figure_column("spread", SPREAD_WIDTH);
        if (i == 0 && cases.first->work > 0)
            columns[count++] = figure_column("rate", RATE_WIDTH);
        if (i == 0 && shares)
            columns[count++] = figure_column("ceiling", SHARE_WIDTH);
    }
    if (from == 0)
        columns[count++] = (struct vb_column){"status", .role = VB_COLUMN_DETAIL};

    vb_table_begin(document, (struct vb_table){VB_TABLE_RECORDS, "Cases", columns, count, .indent = 2});
    for (const struct vb_record *record = cases.first; record < cases.end; record++) {
        if (!vb_record_measured(record))
            continue;
        vb_table_add(document, id_cell(document, cases, record));
        for (size_t i = from; i < names->count; i++) {
            struct vb_cell cell = vb_cell_metric(record, names->list[i]);
            cell.style = i == 0 ? VB_BOLD : VB_PLAIN;
            vb_table_add(document, cell);
            if (i == 0)
                vb_table_add(document, vb_cell_spread(vb_record_figure(record, names->list[i])));
            if (i == 0 && cases.first->work > 0)
                vb_table_add(document, vb_cell_rate(record));
            if (i == 0 && shares)
                vb_table_add(document, vb_cell_share(vb_ceiling_share(cases.result, record)));
        }
        if (from == 0)
            add_status(document, cases.result, record);
    }
    document->backend->table_end(document);
}

static void add_energy_table(struct vb_document *document, struct kernel_cases cases) {
    const struct vb_column columns[] = {
        case_column(cases, 0),
        figure_column("power", TIME_WIDTH),
        figure_column("spread", SPREAD_WIDTH),
        figure_column("idle", TIME_WIDTH),
        figure_column("per joule", RATE_WIDTH),
    };
    vb_table_begin(document,
                   (struct vb_table){VB_TABLE_RECORDS, "Energy", columns, VB_COUNT(columns), .indent = 2});
    for (const struct vb_record *record = cases.first; record < cases.end; record++) {
        if (!vb_record_measured(record))
            continue;
        const struct vb_energy *energy = &record->details.energy;
        struct vb_cell power = vb_cell_watts(energy->watts), efficiency = vb_cell_efficiency(record);
        power.note = vb_values_text(&record->details.unmeasured, "energy");
        efficiency.style = VB_BOLD;
        struct vb_figure steadiness = {.spread = energy->spread, .rounds = energy->spread > 0 ? 2 : 1};
        vb_table_add(document, id_cell(document, cases, record));
        vb_table_add(document, power);
        vb_table_add(document, vb_cell_spread(steadiness));
        vb_table_add(document, vb_cell_watts(energy->idle_watts));
        vb_table_add(document, efficiency);
    }
    document->backend->table_end(document);
}

// On a terminal, one line gives the conditions of all the kernel's cases.
static void add_conditions(struct vb_document *document, struct kernel_cases cases,
                           const struct vb_conditions_tally *tally) {
    struct vb_phrase words = vb_phrase("%s", vb_ran_cold(cases.result, cases.first) ? "cold caches" : "");
    vb_phrase_join(&words, ", ", vb_show_readings(tally).text);
    bool run_has_several_types = cases.run_memory_types & (cases.run_memory_types - 1);
    if (run_has_several_types)
        vb_phrase_join(&words, ", ", vb_show_memory_types(tally).text);
    if (*words.text)
        vb_document_item(document, (struct vb_item){.text = words.text, .style = VB_DIM});
}

static void add_common_values(struct vb_document *document, const struct vb_result *result) {
    struct vb_text values = {0};
    struct vb_text line = {0};
    vb_add_common_values(&values, result);
    vb_text_add(&line, "Every case has %s.", vb_text_string(&values));
    if (values.length)
        vb_document_item(document, (struct vb_item){.text = vb_text_string(&line), .style = VB_DIM});
    vb_document_discard(document, &values);
    vb_document_discard(document, &line);
}

// A shader has a table of its costs, and one of anything else that it measured. A benchmark that the host
// times has only the second.
static void add_kernel(struct vb_document *document, struct kernel_cases cases) {
    static const struct metric_names costs = {
        {"pipeline", "pipeline_cached", "first_dispatch", "record", "submit", "round_trip", "execute"}, 7};
    const struct vb_record *first = cases.first;
    struct vb_phrase title = vb_kernel_marked(first->id, first->vendor_specific);
    bool one_kernel = true;
    for (const struct vb_record *record = first; record < cases.end; record++)
        one_kernel &= vb_same_kernel(first->id, record->id);
    if (one_kernel)
        vb_document_add(document, (struct vb_block){VB_SUBHEADING, title.text});
    if (cases.labels)
        add_common_values(document, cases.result);
    struct vb_conditions_tally tally = vb_conditions_tally(first, (size_t)(cases.end - first));
    if (document->backend->is_terminal)
        add_conditions(document, cases, &tally);

    struct metric_names names = {{first->primary}, 1};
    size_t shown = 0;
    if (vb_record_has_costs(first)) {
        add_cost_table(document, cases);
        names = costs;
        shown = costs.count;
    }
    add_metric_names(&names, cases);
    if (shown < names.count)
        add_metric_table(document, cases, &names, shown);
    if (tally.with_energy)
        add_energy_table(document, cases);
}

void vb_view_run_cases(struct vb_document *document, const struct vb_result *result) {
    const char *previous = NULL;
    struct vb_conditions_tally tally = vb_conditions_tally(result->records, result->record_count);
    struct vb_string_list labels = {0};
    document->text.failed |= !vb_variant_labels(&labels, result, VB_LABEL_POINT);
    // Labels name the shader if there are several, so all the cases that have them share one table.
    bool labelled = labels.count && *labels.list[0];
    for (size_t first = 0, end; first < result->record_count; first = end) {
        const char *id = result->records[first].id;
        end = first + 1;
        if (!vb_record_measured(&result->records[first]))
            continue;
        while (end < result->record_count && (labelled || vb_same_kernel(id, result->records[end].id)))
            end++;
        if (!previous || !vb_same_family(previous, id)) {
            struct vb_phrase family = vb_phrase("%.*s", (int)vb_id_family_length(id), id);
            vb_document_add(document, (struct vb_block){VB_RULED_HEADING, family.text});
        }
        add_kernel(document, (struct kernel_cases){result, &result->records[first], result->records + end,
                                                   tally.memory_types, labelled ? labels.list : NULL});
        previous = id;
    }
    vb_string_list_free(&labels);
    if (!previous)
        return;
    vb_document_add(document, (struct vb_block){VB_SPACE});
    vb_document_paragraph(document, VB_DIM, "%s", VB_COSTS_LEGEND);
    vb_document_paragraph(
        document, VB_DIM,
        "For a shader of yours, cold caches are not confirmed. h: host time, which includes any submit. "
        "spread: of the "
        "time before it, as interquartile range over median; * if the rounds drift. ceiling: the rate over "
        "this device's own multiply-add peak or its bandwidth%s, or a job's slowest stage over its time. "
        "'-': not measured.",
        result->ceilings.count ? "" : " at that size");
    if (tally.with_energy)
        vb_document_paragraph(document, VB_DIM,
                              "power: what the device's sensor reported while the case was held. idle: the "
                              "same at rest. per joule: the work done for each joule, idle power included.");
}
