#include "base/stats.h"
#include "report/escape.h"
#include "report/export.h"
#include "report/figures.h"
#include "result/ceiling.h"
#include "result/drift.h"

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

void vb_export_csv(struct vb_text *out, const struct vb_result *result) {
    vb_text_add(out, "id,family,revision,status,reason,primary,median,unit,spread,rounds,rate,rate_unit,"
                     "ceiling_share");
    for (size_t i = 0; i < VB_COUNT(times); i++)
        vb_text_add(out, ",%s_ns", times[i]);
    vb_text_add(out, ",device,device_type,driver,started,vendor_specific,clock,drifting\n");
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
        vb_text_add(out, ",%s,%s\n", clock, drifting);
    }
}
