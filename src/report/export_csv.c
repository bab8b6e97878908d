#include "report/export_csv.h"

#include "base/stats.h"
#include "report/conditions.h"
#include "report/escape.h"
#include "report/export.h"
#include "report/figures.h"
#include "report/variant_labels.h"
#include "result/ceiling.h"
#include "result/drift.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static const char *const times[] = {"pipeline", "pipeline_cached", "first_dispatch", "record",
                                    "submit",   "round_trip",      "execute"};

static void add_text(struct vb_text *out, const char *text) {
    vb_text_add(out, ",");
    if (*text)
        vb_add_csv(out, text);
}

static void add_number(struct vb_text *out, bool known, int digits, double value) {
    vb_text_add(out, ",");
    if (known && isfinite(value))
        vb_text_add(out, "%.*g", digits, fabs(value));
}

static void add_figures(struct vb_text *out, const struct vb_result *result, const struct vb_record *record) {
    struct vb_figure figure = vb_record_figure(record, NULL);
    add_text(out, record->primary);
    add_number(out, figure.rounds, 12, figure.median);
    add_text(out, figure.rounds ? vb_record_find(record, record->primary)->unit : "");
    add_number(out, figure.rounds > 1, 5, figure.spread);
    add_number(out, figure.rounds, 12, (double)figure.rounds);

    double rate = vb_record_rate(record), share = vb_ceiling_share(result, record);
    add_number(out, rate > 0, 15, vb_round5(rate));
    add_text(out, rate > 0 ? vb_phrase("%s/s", record->work_unit).text : "");
    add_number(out, share > 0, 5, share);
    for (size_t i = 0; i < VB_COUNT(times); i++) {
        figure = vb_record_figure(record, times[i]);
        add_number(out, figure.rounds && !strcmp(vb_record_find(record, times[i])->unit, "ns"), 12,
                   figure.median);
    }
}

static void add_flag(struct vb_text *out, bool known, bool value) {
    vb_text_add(out, ",");
    if (known)
        vb_text_add(out, "%s", value ? "true" : "false");
}

static void add_conditions(struct vb_text *out, const struct vb_result *result,
                           const struct vb_record *record) {
    bool measured = vb_record_measured(record);
    const struct vb_details *details = &record->details;
    struct vb_conditions conditions = measured ? details->conditions : (struct vb_conditions){0};
    add_flag(out, measured, vb_ran_cold(result, record));
    add_flag(out, measured, vb_record_figure(record, NULL).by_host);
    add_number(out, measured, 12, (double)vb_discarded_timestamps(record));
    add_number(out, measured && details->has_memory_type, 12, (double)details->memory_type);
    add_number(out, conditions.core_mhz > 0, 6, conditions.core_mhz);
    add_number(out, conditions.memory_mhz > 0, 6, conditions.memory_mhz);
    // This is the one figure that may be negative.
    vb_text_add(out, ",");
    if (conditions.celsius != 0)
        vb_text_add(out, "%.6g", conditions.celsius);
    add_text(out, conditions.throttled);
}

static void add_energy(struct vb_text *out, const struct vb_record *record) {
    struct vb_energy energy = vb_record_energy(record);
    add_number(out, energy.watts > 0, 6, energy.watts);
    add_number(out, energy.spread > 0, 5, energy.spread);
    add_number(out, energy.idle_watts > 0, 6, energy.idle_watts);
    add_number(out, energy.work_per_joule > 0, 15, energy.work_per_joule);
    add_text(out, energy.work_per_joule > 0 ? vb_phrase("%s/J", record->work_unit).text : "");
}

// A backslash goes before each sign that would otherwise end a key or a value.
static void add_label_part(struct vb_text *out, const char *text, const char *signs) {
    for (; *text; text++) {
        if (strchr(signs, *text))
            vb_text_append(out, "\\", 1);
        vb_text_append(out, text, 1);
    }
}

// The labels share one column, so that exports with different labels can be stacked.
static void join_labels(struct vb_text *out, const struct vb_values *labels) {
    for (size_t i = 0; i < labels->count; i++) {
        const struct vb_value *label = &labels->list[i];
        if (i > 0)
            vb_text_add(out, ";");
        add_label_part(out, label->name, "\\;=");
        vb_text_add(out, "=");
        add_label_part(out, label->text ? label->text : vb_show_label_value(label).text, "\\;");
    }
}

// Adds the cells that every table has, up to `labels`.
static void add_common_cells(struct vb_text *out, const struct vb_result *result,
                             const struct vb_record *record, const char *labels) {
    vb_add_csv(out, record->id);
    add_text(out, vb_phrase("%.*s", (int)vb_id_family_length(record->id), record->id).text);
    vb_text_add(out, ",%u,%s", record->revision, vb_status_names[record->status]);
    add_text(out, record->reason);
    add_figures(out, result, record);
    add_text(out, result->header.device.name);
    add_text(out, result->header.device.type);
    add_text(out, result->header.device.driver);
    add_text(out, result->header.started);
    vb_text_add(out, ",%s", record->vendor_specific ? "true" : "false");
    struct vb_figure figure = vb_record_figure(record, NULL);
    const char *clock = "", *drifting = "";
    if (figure.rounds)
        clock = vb_clock_names[vb_record_find(record, record->primary)->clock];
    if (figure.rounds >= VB_DRIFT_FEWEST)
        drifting = figure.drifting ? "true" : "false";
    vb_text_add(out, ",%s,%s", clock, drifting);
    add_conditions(out, result, record);
    add_energy(out, record);
    add_text(out, labels);
}

static void add_shader_cells(struct vb_text *out, const struct vb_result *result,
                             const struct vb_record *record) {
    const struct vb_roofline *roofline = &record->details.roofline;
    double compute = vb_roof_share(result, record, &roofline->compute);
    double memory = vb_roof_share(result, record, &roofline->memory);
    add_text(out, vb_show_warnings(record).text);
    add_number(out, compute > 0, 5, compute);
    add_number(out, memory > 0, 5, memory);
    add_text(out, vb_roofline_bound(result, record));
}

// Adds a cell for each column that the group has so far, after giving it one for each new name.
static void add_named_cells(struct vb_csv *csv, enum vb_csv_group group, const struct vb_values *values) {
    if (!csv->columns[group])
        csv->columns[group] = json_object();
    json_t *columns = csv->columns[group];
    csv->cells.failed |= !columns;
    const struct vb_value *cells[VB_MAX_LABEL_NAMES] = {0};
    for (size_t i = 0; i < values->count; i++) {
        const char *name = values->list[i].name;
        size_t count = json_object_size(columns);
        if (count < VB_MAX_LABEL_NAMES && !json_object_get(columns, name))
            csv->cells.failed |=
                json_object_set_new_nocheck(columns, name, json_integer((json_int_t)count)) != 0;
        const json_t *index = json_object_get(columns, name);
        if (index)
            cells[json_integer_value(index)] = &values->list[i];
    }
    for (size_t i = 0; i < json_object_size(columns); i++)
        if (cells[i] && cells[i]->text)
            add_text(&csv->cells, cells[i]->text);
        else // A negative number is no formula, so it needs no escaping.
            vb_text_add(&csv->cells, ",%s", cells[i] ? vb_show_value(cells[i]).text : "");
}

// A file lists a case's axes, even those that its id leaves out. If it does not, the id gives them.
static void add_axis_cells(struct vb_csv *csv, const struct vb_record *record) {
    enum { EXACT_DIGITS = 15 };
    if (record->details.axes.count) {
        add_named_cells(csv, VB_CSV_AXES, &record->details.axes);
        return;
    }
    struct vb_record parsed = {0};
    for (const char *at = record->id + vb_id_kernel_length(record->id); *at; at += strcspn(at, ",")) {
        at++; // Each axis follows a slash or a comma.
        size_t length = strcspn(at, ",=");
        if (at[length] != '=')
            continue;
        struct vb_phrase name = vb_phrase("%.*s", (int)length, at);
        at += length + 1;
        struct vb_phrase value = vb_phrase("%.*s", (int)strcspn(at, ","), at);
        size_t digits = strspn(value.text, "0123456789");
        if (digits && digits <= EXACT_DIGITS && !value.text[digits])
            csv->cells.failed |=
                !vb_values_set_number(&parsed.details.axes, name.text, strtod(value.text, NULL));
        else
            csv->cells.failed |= !vb_values_set_text(&parsed.details.axes, name.text, value.text);
    }
    add_named_cells(csv, VB_CSV_AXES, &parsed.details.axes);
    vb_record_free(&parsed);
}

// Where a row's cells are in the table's text. A later row may bring more columns, which this one lacks.
struct vb_csv_row {
    size_t start, end;
    size_t group_starts[VB_CSV_GROUPS], column_counts[VB_CSV_GROUPS];
};

static void add_row(struct vb_csv *csv, const struct vb_result *result, const struct vb_record *record,
                    const char *labels) {
    const struct vb_details *details = &record->details;
    struct vb_csv_row *row = VB_LIST_ADD(csv->rows);
    csv->cells.failed |= !row;
    if (!row)
        return;
    csv->has_shaders |= details->params.count || details->values.count || vb_id_matches(record->id, "shader");
    row->start = csv->cells.length;
    add_common_cells(&csv->cells, result, record, labels);
    for (enum vb_csv_group group = 0; group < VB_CSV_GROUPS; group++) {
        row->group_starts[group] = csv->cells.length;
        if (group == VB_CSV_SHADER)
            add_shader_cells(&csv->cells, result, record);
        else if (group == VB_CSV_CARD)
            add_text(&csv->cells, result->header.device.card);
        else if (group == VB_CSV_AXES)
            add_axis_cells(csv, record);
        else
            add_named_cells(csv, group, group == VB_CSV_PARAMS ? &details->params : &details->values);
        row->column_counts[group] = json_object_size(csv->columns[group]);
    }
    row->end = csv->cells.length;
}

void vb_csv_add(struct vb_csv *csv, const struct vb_result *result) {
    struct vb_text labels = {0};
    join_labels(&labels, &result->header.labels);
    for (size_t i = 0; i < result->record_count; i++)
        add_row(csv, result, &result->records[i], vb_text_string(&labels));
    csv->cells.failed |= labels.failed;
    vb_text_free(&labels);
}

static void write_titles(struct vb_text *out, const struct vb_csv *csv) {
    // A prefix keeps a name apart from the other columns, and from what a spreadsheet would take for a
    // formula.
    static const char *const prefixes[VB_CSV_GROUPS] = {
        [VB_CSV_PARAMS] = "param", [VB_CSV_VALUES] = "value", [VB_CSV_AXES] = "axis"};
    vb_text_add(out, "id,family,revision,status,reason,primary,median,unit,spread,rounds,rate,rate_unit,"
                     "ceiling_share");
    for (size_t i = 0; i < VB_COUNT(times); i++)
        vb_text_add(out, ",%s_ns", times[i]);
    vb_text_add(out, ",device,device_type,driver,started,vendor_specific,clock,drifting,"
                     "cold_cache,host_timed,discarded_timestamps,memory_type,core_mhz,memory_mhz,celsius,"
                     "throttled,watts,watts_spread,idle_watts,work_per_joule,work_per_joule_unit,labels");
    if (csv->has_shaders)
        vb_text_add(out, ",warnings,compute_share,memory_share,bound");
    for (enum vb_csv_group group = 0; group < VB_CSV_GROUPS; group++) {
        if (group == VB_CSV_CARD)
            vb_text_add(out, ",card");
        json_t *columns = csv->columns[group];
        for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at))
            add_text(out, vb_phrase("%s.%s", prefixes[group], json_object_iter_key(at)).text);
    }
    vb_text_add(out, "\n");
}

static void write_row(struct vb_text *out, const struct vb_csv *csv, const struct vb_csv_row *row) {
    vb_text_append(out, csv->cells.data + row->start, row->group_starts[0] - row->start);
    for (enum vb_csv_group group = 0; group < VB_CSV_GROUPS; group++) {
        if (group == VB_CSV_SHADER && !csv->has_shaders)
            continue;
        size_t start = row->group_starts[group];
        size_t end = group + 1 < VB_CSV_GROUPS ? row->group_starts[group + 1] : row->end;
        vb_text_append(out, csv->cells.data + start, end - start);
        for (size_t i = row->column_counts[group]; i < json_object_size(csv->columns[group]); i++)
            vb_text_append(out, ",", 1);
    }
    vb_text_append(out, "\n", 1);
}

void vb_csv_write(struct vb_text *out, const struct vb_csv *csv) {
    out->failed |= csv->cells.failed;
    if (csv->cells.failed)
        return;
    write_titles(out, csv);
    for (size_t i = 0; i < csv->rows.count; i++)
        write_row(out, csv, &csv->rows.list[i]);
}

void vb_csv_free(struct vb_csv *csv) {
    vb_text_free(&csv->cells);
    free(csv->rows.list);
    for (enum vb_csv_group group = 0; group < VB_CSV_GROUPS; group++)
        json_decref(csv->columns[group]);
    *csv = (struct vb_csv){0};
}

void vb_export_csv(struct vb_text *out, const struct vb_result *result) {
    struct vb_csv csv = {0};
    vb_csv_add(&csv, result);
    vb_csv_write(out, &csv);
    vb_csv_free(&csv);
}
