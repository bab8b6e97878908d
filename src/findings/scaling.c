// resident_workgroups: how many are in flight, how many to launch, and the price of one dispatch each.
#include "findings/scaling.h"

#include <inttypes.h>
#include <math.h>

#define RESIDENT "scaling/resident/*"
#define SPREAD "scaling/spread/*"
#define SERIAL "scaling/serial/*"

// A round can miss a workgroup that starts late, but cannot count one too many. So the highest is the count.
static double count_in_flight(struct vb_finding_draft *finding, const struct vb_record *record) {
    if (!vb_finding_figure(finding, record, "in_flight").rounds)
        return 0;
    const struct vb_metric *metric = vb_record_find(record, "in_flight");
    double most = 0;
    for (size_t i = 0; i < metric->sample_count; i++)
        most = fmax(most, metric->samples[i]);
    return most;
}

static bool all_were_counted(const struct vb_record *record, double count) {
    return count >= vb_values_number(&record->details.config, "launched", INFINITY);
}

static void describe_shapes(struct vb_finding_draft *finding, bool with_shared) {
    bool any = false;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, RESIDENT, record));) {
        uint64_t shared = vb_id_number(record->id, "shared");
        double count = count_in_flight(finding, record);
        if (count < 1 || (shared > 0) != with_shared)
            continue;
        const char *title = with_shared ? " With shared memory:" : " By workgroup size:";
        vb_finding_write(finding, "%s %s%.0f of %" PRIu64, any ? "," : title,
                         all_were_counted(record, count) ? "at least " : "", count,
                         vb_id_number(record->id, "workgroup"));
        if (shared)
            vb_finding_write(finding, " with %s", vb_show_bytes(shared).text);
        any = true;
    }
    if (any)
        vb_finding_write(finding, ".");
}

static void answer_count(struct vb_finding_draft *finding) {
    double most = 0;
    bool all = false, steady = true;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, RESIDENT, record));) {
        double count = count_in_flight(finding, record);
        all = count > most ? all_were_counted(record, count) : all;
        steady &= vb_record_figure(record, "in_flight").median >= count;
        most = fmax(most, count);
    }
    if (most >= 1) {
        if (all)
            vb_finding_write(finding, "All that were launched are in flight at once: at least %s.",
                             vb_show_workgroups(most).text);
        else if (most > 1)
            vb_finding_write(
                finding, "Up to %.0f workgroups are in flight at once, so they do not run one after another.",
                most);
        else
            vb_finding_write(finding,
                             "Workgroups ran one after another: no two were seen in flight at once.");
        describe_shapes(finding, false);
        describe_shapes(finding, true);
        if (!steady)
            vb_finding_write(finding, " Most rounds of a case saw fewer, as happens on a busy machine.");
        vb_finding_value(finding, most, "workgroup");
    }
    vb_finding_gap(finding, "no workgroup was counted");
    // The finding is given whenever one of its details is.
    vb_finding_next(finding, SPREAD, NULL);
    vb_finding_next(finding, SERIAL, NULL);
}

// Returns how many workgroups of the sweep's size are in flight, or 0 if that was not measured.
static double sweep_in_flight(struct vb_finding_draft *finding, const struct vb_sweep *sweep) {
    double size = vb_values_number(&sweep->points[0].record->details.config, "workgroup", 0);
    const struct vb_record *record =
        vb_finding_case(finding, "scaling/resident/workgroup=%.0f,shared=0", size);
    double count = count_in_flight(finding, record);
    return count >= 1 && !all_were_counted(record, count) ? count : 0;
}

static void answer_launch(struct vb_finding_draft *finding) {
    struct vb_sweep sweep = {0}, longest = {0};
    while (vb_sweep_next(&sweep, finding, SPREAD))
        if (sweep.count >= longest.count)
            longest = sweep;
    if (vb_sweep_cite(&longest, finding, SPREAD)) {
        double in_flight = sweep_in_flight(finding, &longest);
        char job[80];
        VB_FORMAT(job, "Arithmetic on %s items", vb_show_count(longest.n).text);
        vb_sweep_describe(&longest, finding, job, in_flight);
        if (in_flight <= 0)
            vb_finding_write(finding, " How many of this size are in flight was not measured.");
        if (longest.enough + 1 < longest.count)
            vb_finding_value(finding, longest.points[longest.enough].groups, "workgroup");
    }
}

static const struct vb_record *in_one_dispatch(struct vb_finding_draft *finding,
                                               const struct vb_record *serial) {
    char id[VB_ID_SIZE];
    VB_FORMAT(id, "scaling/spread%s", serial->id + vb_id_kernel_length(serial->id));
    return vb_finding_next(finding, id, NULL);
}

static void answer_serial(struct vb_finding_draft *finding) {
    const struct vb_record *serial = NULL;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, SERIAL, record));)
        if (in_one_dispatch(finding, record) && (!serial || record->work >= serial->work))
            serial = record;
    struct vb_figure apart = vb_finding_figure(finding, serial, NULL);
    struct vb_figure together =
        vb_finding_figure(finding, serial ? in_one_dispatch(finding, serial) : NULL, NULL);
    if (serial && apart.median > 0 && together.median > 0) {
        vb_finding_write(
            finding,
            "With a dispatch each and barriers between them, %s take %s, against %s in one dispatch: %s.",
            vb_show_workgroups(vb_scaling_groups(serial)).text, vb_show_figure(apart).text,
            vb_show_figure(together).text, vb_show_change(apart, together).text);
        vb_finding_value(finding, apart.median / together.median, "x");
    } else {
        vb_finding_gap(finding, "a time is zero");
    }
}

const struct vb_question vb_scaling_questions[] = {
    {"resident_workgroups", answer_count},
    {"resident_workgroups/launch", answer_launch},
    {"resident_workgroups/serial", answer_serial},
    {0},
};
