// Each side first runs the cases once by itself. That applies its time budget, verifies its outputs, finds
// its batches and fills its caches. None of those times is judged.
#include "runner/paired/ab.h"

#include "compare/runs.h"
#include "runner/paired/sampler.h"

#include <stdlib.h>
#include <string.h>

enum { RECHECKS = 5 };

// Puts the side's name before the message, and returns false.
static bool blame_side(size_t side, struct vb_error *error) {
    if (error->code != VB_ERR_CANCELLED)
        vb_error_set(error, error->code, "side %c: %s", side ? 'B' : 'A', error->message);
    return false;
}

// A side has caches of its own, since a driver's key need not cover the option that is being compared.
static void give_caches(struct vb_ab *ab, struct vb_run *run) {
    struct vb_error error;
    vb_process_folder(run->disk_cache);
    if (vb_folder_create(run->disk_cache, &error)) {
        VB_FORMAT(run->settings.pipeline_cache, "%s/pipelines", run->disk_cache);
        return;
    }
    run->disk_cache[0] = 0;
    vb_text_add(&ab->notes, "every round will compile its shaders again: %s\n", error.message);
}

static void take_notes(struct vb_ab *ab, struct vb_run *run) {
    vb_text_add(&ab->notes, "%s", vb_text_string(&run->notes));
    vb_text_free(&run->notes);
}

bool vb_ab_open(struct vb_ab *ab, struct vb_error *error) {
    ab->sampling = ab->sides[0].settings.sampling;
    for (size_t side = 0; side < 2; side++) {
        struct vb_run *run = &ab->sides[side];
        run->settings.sampling.rounds = 1;
        run->rechecks = RECHECKS;
        give_caches(ab, run);
        if (!vb_run_open(run, error))
            return blame_side(side, error);
        take_notes(ab, run);
    }
    return true;
}

static bool run_alone(struct vb_ab *ab, size_t side, const struct vb_cases *cases, struct vb_error *error) {
    struct vb_run *run = &ab->sides[side];
    run->stage = side ? "checking side B" : "checking side A";
    bool ok = vb_run_cases(run, cases, error);
    vb_run_close(run);
    take_notes(ab, run);
    return ok || blame_side(side, error);
}

// Makes a case incomparable. `reasons` has NULL for a side that is sound.
static void exclude(struct vb_ab *ab, struct vb_judgement *judgement, const enum vb_status statuses[2],
                    const char *const reasons[2]) {
    struct vb_judgement excluded = {.verdict = VB_INCOMPARABLE};
    const char *a = vb_status_names[statuses[0]], *b = vb_status_names[statuses[1]];
    if (!reasons[0])
        VB_FORMAT(excluded.reason, "%s on side B: %s", b, reasons[1]);
    else if (!reasons[1])
        VB_FORMAT(excluded.reason, "%s on side A: %s", a, reasons[0]);
    else if (a == b && !strcmp(reasons[0], reasons[1]))
        VB_FORMAT(excluded.reason, "%s on both sides: %s", a, reasons[0]);
    else
        VB_FORMAT(excluded.reason, "%s on side A: %s; %s on side B: %s", a, reasons[0], b, reasons[1]);
    bool a_broken = reasons[0] && statuses[0] != VB_SKIPPED;
    bool b_broken = reasons[1] && statuses[1] != VB_SKIPPED;
    excluded.regression = b_broken && !reasons[0];
    VB_COPY(excluded.id, judgement->id);
    *judgement = excluded;
    ab->faults += a_broken || b_broken;
}

static void handle_fault(void *ab, struct vb_pairing *pairing, size_t side, const struct vb_error *fault) {
    enum vb_status status = vb_status_of(fault);
    const char *reasons[2] = {NULL, NULL};
    reasons[side] = fault->message;
    exclude(ab, pairing->judgement, (enum vb_status[]){status, status}, reasons);
}

// Makes the pairing of case `index` active, unless what the sides found by themselves rules it out.
static void admit(struct vb_ab *ab, struct vb_sampler *sampler, size_t index) {
    struct vb_judgement *judgement = sampler->pairings[index].judgement;
    const struct vb_record *a = &ab->sides[0].result.records[index], *b = &ab->sides[1].result.records[index];
    const enum vb_status statuses[2] = {a->status, b->status};
    const char *reasons[2] = {vb_record_measured(a) ? NULL : a->reason,
                              vb_record_measured(b) ? NULL : b->reason};
    struct vb_error skip;
    if (reasons[0] || reasons[1])
        exclude(ab, judgement, statuses, reasons);
    else if (!vb_sampler_admit(sampler, index, a, b, &skip))
        exclude(ab, judgement, (enum vb_status[]){VB_SKIPPED, VB_SKIPPED},
                (const char *[]){skip.message, skip.message});
}

static bool sample_sides(struct vb_ab *ab, struct vb_pairing *pairings, size_t count,
                         struct vb_error *error) {
    uint64_t random = ab->sides[0].settings.seed;
    struct vb_sampler sampler = {
        .runs = {&ab->sides[0], &ab->sides[1]},
        .pairings = pairings,
        .count = count,
        .rounds = ab->sampling.rounds,
        .rule = {.threshold = ab->threshold, .per_round = ab->sampling.samples},
        .repeat_flagged = true,
        .random = &random,
        .stages = {"round", "repeat, round"},
        .fault = handle_fault,
        .context = ab,
    };
    for (size_t i = 0; i < count; i++) {
        admit(ab, &sampler, i);
        sampler.rule.cases += pairings[i].active;
    }
    bool ok = vb_sampler_run(&sampler, error);
    for (size_t side = 0; side < 2; side++)
        if (sampler.unclean_exit[side].code) {
            blame_side(side, &sampler.unclean_exit[side]);
            vb_text_add(&ab->notes, "%s\n", sampler.unclean_exit[side].message);
        }
    if (!ok && error->code == VB_ERR_NO_DEVICE)
        blame_side(sampler.side, error);
    return ok;
}

bool vb_ab_compare(struct vb_ab *ab, const struct vb_cases *cases, struct vb_comparison *comparison,
                   struct vb_error *error) {
    comparison->live = true;
    comparison->threshold = ab->threshold;
    for (size_t side = 0; side < 2; side++)
        if (!run_alone(ab, side, cases, error))
            return false;
    vb_describe_differences(&comparison->differences, &ab->sides[0].result, &ab->sides[1].result);
    struct vb_pairing *pairings = calloc(cases->count, sizeof *pairings);
    bool ok = pairings;
    for (size_t i = 0; ok && i < cases->count; i++) {
        struct vb_judgement *judgement = vb_comparison_add(comparison, vb_case_id(&cases->list[i]).text);
        ok = judgement != NULL;
        if (ok)
            judgement->vendor_specific = cases->list[i].bench->vendor_specific;
    }
    if (!ok) {
        comparison->count = 0;
        free(pairings);
        return vb_fail_memory(error);
    }
    for (size_t i = 0; i < cases->count; i++)
        pairings[i] = (struct vb_pairing){{&cases->list[i], &cases->list[i]}, &comparison->list[i]};
    ok = sample_sides(ab, pairings, cases->count, error);
    free(pairings);
    vb_comparison_sort(comparison);
    return ok;
}

void vb_ab_free(struct vb_ab *ab) {
    for (size_t side = 0; side < 2; side++) {
        vb_run_free(&ab->sides[side]);
        if (ab->sides[side].disk_cache[0])
            vb_folder_remove(ab->sides[side].disk_cache);
    }
    vb_text_free(&ab->notes);
}
