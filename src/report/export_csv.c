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

// A run of a user's shaders has more columns, and then one for each named value.
struct shader_columns {
    bool used;
    json_t *names; // maps the title of each named value's column to its index, in that order
};

static const struct vb_values *named_values(const struct vb_record *record, size_t kind) {
    return kind ? &record->details.values : &record->details.params;
}

// The prefix keeps a name apart from the other columns, and from what a spreadsheet would take for a formula.
static struct vb_phrase column_title(size_t kind, const struct vb_value *value) {
    return vb_phrase("%s.%s", kind ? "value" : "param", value->name);
}

static struct shader_columns find_shader_columns(struct vb_text *out, const struct vb_result *result) {
    struct shader_columns columns = {.names = json_object()};
    for (size_t kind = 0; kind < 2; kind++) {
        for (size_t r = 0; r < result->record_count; r++) {
            const struct vb_values *values = named_values(&result->records[r], kind);
            columns.used |= values->count || vb_id_matches(result->records[r].id, "shader");
            for (size_t i = 0; i < values->count; i++) {
                struct vb_phrase title = column_title(kind, &values->list[i]);
                size_t count = json_object_size(columns.names);
                if (count < VB_MAX_LABEL_NAMES && !json_object_get(columns.names, title.text))
                    out->failed |= json_object_set_new_nocheck(columns.names, title.text,
                                                               json_integer((json_int_t)count)) != 0;
            }
        }
    }
    return columns;
}

static void add_shader_cells(struct vb_text *out, const struct vb_result *result,
                             const struct vb_record *record, const json_t *names) {
    const struct vb_roofline *roofline = &record->details.roofline;
    double compute = vb_roof_share(result, record, &roofline->compute);
    double memory = vb_roof_share(result, record, &roofline->memory);
    add_text(out, vb_show_warnings(record).text);
    add_number(out, compute > 0, 5, compute);
    add_number(out, memory > 0, 5, memory);
    add_text(out, vb_roofline_bound(result, record));

    const struct vb_value *cells[VB_MAX_LABEL_NAMES] = {0};
    for (size_t kind = 0; kind < 2; kind++) {
        const struct vb_values *values = named_values(record, kind);
        for (size_t i = 0; i < values->count; i++) {
            const json_t *index = json_object_get(names, column_title(kind, &values->list[i]).text);
            if (index)
                cells[json_integer_value(index)] = &values->list[i];
        }
    }
    for (size_t i = 0; i < json_object_size(names); i++)
        if (cells[i] && cells[i]->text)
            add_text(out, cells[i]->text);
        else // A negative number is no formula, so it needs no escaping.
            vb_text_add(out, ",%s", cells[i] ? vb_show_value(cells[i]).text : "");
}

void vb_export_csv(struct vb_text *out, const struct vb_result *result) {
    vb_text_add(out, "id,family,revision,status,reason,primary,median,unit,spread,rounds,rate,rate_unit,"
                     "ceiling_share");
    for (size_t i = 0; i < VB_COUNT(times); i++)
        vb_text_add(out, ",%s_ns", times[i]);
    vb_text_add(out, ",device,device_type,driver,started,vendor_specific,clock,drifting,"
                     "cold_cache,host_timed,discarded_timestamps,memory_type,core_mhz,memory_mhz,celsius,"
                     "throttled,watts,watts_spread,idle_watts,work_per_joule,work_per_joule_unit,labels");
    struct shader_columns columns = find_shader_columns(out, result);
    if (columns.used)
        vb_text_add(out, ",warnings,compute_share,memory_share,bound");
    for (void *at = json_object_iter(columns.names); at; at = json_object_iter_next(columns.names, at))
        add_text(out, json_object_iter_key(at));
    vb_text_add(out, "\n");
    struct vb_text labels = {0};
    join_labels(&labels, &result->header.labels);
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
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
        add_text(out, vb_text_string(&labels));
        if (columns.used)
            add_shader_cells(out, result, record, columns.names);
        vb_text_add(out, "\n");
    }
    out->failed |= labels.failed;
    vb_text_free(&labels);
    json_decref(columns.names);
}
