#include "runner/schedule/ceilings.h"

#include "benches/peaks.h"
#include "findings/findings.h"
#include "plan/needs.h"
#include "result/ceiling.h"
#include "runner/selection/summary.h"

#include <stdlib.h>

_Static_assert((int)VB_PEAK_COUNT <= (int)VB_MAX_CEILINGS, "a result must be able to hold every peak");

struct peak_outcome {
    bool wanted;
    struct vb_id id;  // of the case that was chosen for it; empty if none was
    char reason[200]; // why it has no rate, unless its record says that
};

// Finds which peaks bound the shader job.
static bool find_peaks(bool applies[VB_PEAK_COUNT], const struct vb_shader_job *job, struct vb_error *error) {
    bool declared[VB_PEAK_COUNT] = {0};
    for (uint32_t step = 0; job->flops > 0 && step < job->step_count; step++) {
        struct vb_needs needs;
        if (!vb_needs_find(&needs, &job->steps[step], error))
            return false;
        for (size_t i = 0; i < VB_PEAK_COUNT; i++)
            declared[i] |= vb_peaks[i].feature != VB_NO_FEATURE && needs.features[vb_peaks[i].feature];
    }
    for (size_t i = 0; i < VB_PEAK_COUNT; i++) {
        const struct vb_peak *peak = &vb_peaks[i];
        double work = peak->memory ? job->bytes : job->flops;
        applies[i] = work > 0 && (peak->feature == VB_NO_FEATURE || declared[i] != peak->unless);
    }
    return true;
}

static bool choose_case(struct vb_case *chosen, struct vb_run *run, const struct vb_peak *peak,
                        struct vb_error *error) {
    for (const struct vb_sweep *sweep = peak->bench->summary_sweeps; sweep->sizes; sweep++) {
        struct vb_cases sizes = {0};
        bool ok = vb_sweep_expand(&sizes, peak->bench, sweep, error);
        bool found = ok && vb_id_selects(vb_case_id(&sizes.list[0]).text, peak->cases);
        vb_cases_free(&sizes);
        if (!ok)
            return false;
        if (found)
            return vb_sweep_choose(chosen, run, peak->bench, sweep, error);
    }
    return vb_fail(error, VB_ERR_SKIP, "the summary has no case for it");
}

// Runs the cases like any others, while the shaders' records are set aside.
static bool run_aside(struct vb_run *run, const struct vb_cases *cases, struct vb_error *error) {
    struct vb_result *result = &run->result;
    struct vb_record *records = result->records;
    size_t count = result->record_count;
    bool complete = result->complete;
    const char *stage = run->stage;
    result->records = NULL;
    result->record_count = 0;
    run->stage = "measuring a ceiling";
    bool ok = vb_run_cases(run, cases, error);
    run->stage = stage;
    result->ceilings.list = result->records;
    result->ceilings.count = result->record_count;
    result->records = records;
    result->record_count = count;
    result->complete = complete;
    return ok;
}

static bool measure_peaks(struct vb_run *run, struct peak_outcome *peaks, struct vb_error *error) {
    struct vb_cases cases = {0};
    // --max-time is meant for the user's shader, and would make the peaks' cases as slow as that.
    double max_time_ns = run->settings.sampling.max_time_ns;
    run->settings.sampling.max_time_ns = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < VB_PEAK_COUNT; i++) {
        struct vb_case chosen;
        if (!peaks[i].wanted)
            continue;
        ok = choose_case(&chosen, run, &vb_peaks[i], error);
        ok = ok && vb_cases_add(&cases, &chosen, error);
        if (ok)
            peaks[i].id = vb_case_id(&chosen);
    }
    if (ok && cases.count)
        ok = run_aside(run, &cases, error);
    run->settings.sampling.max_time_ns = max_time_ns;
    vb_cases_free(&cases);
    return ok;
}

// Gives the roof the fastest of its peaks. If one of them has no rate, the fastest is unknown.
static void fill_roof(struct vb_roof *roof, bool memory, const struct vb_result *result,
                      const struct peak_outcome *peaks, const bool *applies) {
    double fastest = 0;
    for (size_t i = 0; i < VB_PEAK_COUNT; i++) {
        if (!applies[i] || vb_peaks[i].memory != memory)
            continue;
        VB_COPY(roof->reason, peaks[i].reason);
        const struct vb_record *peak = vb_ceiling_named(result, peaks[i].id.text);
        double rate = peak ? vb_record_rate(peak) : 0;
        if (rate <= 0 || rate > fastest) {
            VB_COPY(roof->name, vb_peaks[i].name);
            VB_COPY(roof->id, peak ? peak->id : "");
        }
        if (peak && rate <= 0)
            VB_FORMAT(roof->reason, "its case is %s: %s", vb_status_names[peak->status], peak->reason);
        if (rate <= 0)
            return;
        roof->reason[0] = 0;
        fastest = VB_MAX(fastest, rate);
    }
}

bool vb_run_ceilings(struct vb_run *run, const struct vb_cases *cases, struct vb_error *error) {
    struct vb_result *result = &run->result;
    struct peak_outcome peaks[VB_PEAK_COUNT] = {0};
    bool(*applies)[VB_PEAK_COUNT] = calloc(result->record_count + 1, sizeof *applies);
    bool ok = applies || vb_fail_memory(error);
    for (size_t r = 0; ok && r < result->record_count; r++) {
        if (vb_record_rate(&result->records[r]) > 0)
            ok = find_peaks(applies[r], cases->list[r].bench->shader_job, error);
        for (size_t i = 0; i < VB_PEAK_COUNT; i++)
            peaks[i].wanted |= applies[r][i];
    }
    if (!ok) {
        free(applies);
        return false;
    }

    // A profiler that was promised one iteration must see nothing else.
    struct vb_phrase reason = vb_phrase("--once runs nothing but the shader");
    if (run->settings.sampling.sample_ns > 0) {
        bool measured = measure_peaks(run, peaks, error);
        reason =
            vb_phrase("its case did not finish%s%s", measured ? "" : ": ", measured ? "" : error->message);
        ok = measured || error->code != VB_ERR_CANCELLED;
    }
    for (size_t i = 0; i < VB_PEAK_COUNT; i++)
        VB_COPY(peaks[i].reason, reason.text);
    for (size_t r = 0; r < result->record_count; r++) {
        if (vb_record_rate(&result->records[r]) <= 0)
            continue;
        struct vb_roofline *roofline = &result->records[r].details.roofline;
        roofline->compute.work = cases->list[r].bench->shader_job->flops;
        roofline->memory.work = cases->list[r].bench->shader_job->bytes;
        fill_roof(&roofline->compute, false, result, peaks, applies[r]);
        fill_roof(&roofline->memory, true, result, peaks, applies[r]);
    }
    free(applies);
    return (vb_findings_derive(result) || vb_fail_memory(error)) && ok;
}
