#include "report/charts/gap.h"

#include "report/charts/scale.h"

void vb_gap_add(struct vb_chart_gap *gap, const char *format, ...) {
    if (gap->count++)
        return;
    va_list args;
    va_start(args, format);
    vb_vformat(gap->first, sizeof gap->first, format, args);
    va_end(args);
}

struct vb_figure vb_gap_figure(struct vb_chart_gap *gap, const struct vb_record *record, const char *metric) {
    struct vb_figure figure = vb_record_figure(record, metric);
    if (figure.rounds && vb_drawable(figure.median))
        return figure;
    const char *name = metric ? metric : record->primary;
    const char *reason = vb_values_text(&record->details.unmeasured, name);
    if (!vb_record_measured(record))
        vb_gap_add(gap, "%s (%s%s%s)", record->id, vb_status_names[record->status],
                   record->reason[0] ? ": " : "", record->reason);
    else if (figure.rounds)
        vb_gap_add(gap, "%s (its %s time is off the scale)", record->id, name);
    else
        vb_gap_add(gap, "%s (no %s time%s%s)", record->id, name, reason ? ": " : "", reason ? reason : "");
    return (struct vb_figure){0};
}

double vb_gap_rate(struct vb_chart_gap *gap, const struct vb_record *record) {
    if (!vb_gap_figure(gap, record, NULL).rounds)
        return 0;
    double rate = vb_record_rate(record);
    if (vb_drawable(rate))
        return rate;
    vb_gap_add(gap, "%s (%s)", record->id, rate > 0 ? "its rate is off the scale" : "it has no rate");
    return 0;
}

const struct vb_record *vb_gap_case(struct vb_chart_gap *gap, const struct vb_result *result,
                                    const char *pattern) {
    const struct vb_record *record = vb_result_find(result, pattern, NULL);
    if (record && vb_record_measured(record))
        return record;
    if (record)
        vb_gap_figure(gap, record, NULL);
    else
        vb_gap_add(gap, "%s (not in the run)", pattern);
    return NULL;
}

void vb_gap_describe(const struct vb_chart_gap *gap, const char *device, struct vb_text *out) {
    if (!gap->count)
        return;
    vb_text_add(out, "%sNo figure%s%s for %s", out->length ? " " : "", device ? " on " : "",
                device ? device : "", gap->first);
    if (gap->count > 1)
        vb_text_add(out, ", and %zu more", gap->count - 1);
    vb_text_add(out, ".");
}
