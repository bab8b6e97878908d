// Each side first runs the cases once by itself. That applies its time budget, verifies its outputs, finds
// its batches and fills its caches. None of those times is judged.
#include "runner/paired/ab.h"

#include "compare/runs.h"
#include "runner/paired/rounds.h"

#include <stdlib.h>
#include <string.h>

enum { RECHECKS = 5 };

// A side has caches of its own, since a driver's key need not cover the option that is being compared.
static void give_caches(struct vb_run *run) {
    struct vb_error error;
    vb_process_folder(run->disk_cache);
    if (vb_folder_create(run->disk_cache, &error)) {
        VB_FORMAT(run->settings.pipeline_cache, "%s/pipelines", run->disk_cache);
        return;
    }
    run->disk_cache[0] = 0;
    vb_text_add(&run->notes, "every round will compile its shaders again: %s\n", error.message);
}

bool vb_ab_open(struct vb_ab *ab, struct vb_error *error) {
    ab->rounds = (uint32_t)ab->sides[0].settings.sampling.rounds;
    for (size_t side = 0; side < 2; side++) {
        struct vb_run *run = &ab->sides[side];
        run->settings.sampling.rounds = 1;
        run->predictor.rechecks = RECHECKS;
        give_caches(run);
        if (!vb_run_open(run, error))
            return vb_blame_side(side, error);
    }
    return true;
}

// Makes a case incomparable, because of what one side or both have recorded.
static void exclude(struct vb_ab *ab, struct vb_judgement *judgement, const struct vb_record *a,
                    const struct vb_record *b) {
    const char *a_status = vb_status_names[a->status], *b_status = vb_status_names[b->status];
    vb_judgement_reset(judgement, VB_INCOMPARABLE);
    judgement->absence = vb_absence_of(a, b);
    if (vb_record_measured(a))
        VB_FORMAT(judgement->reason, "%s on side B: %s", b_status, b->reason);
    else if (vb_record_measured(b))
        VB_FORMAT(judgement->reason, "%s on side A: %s", a_status, a->reason);
    else if (a->status == b->status && !strcmp(a->reason, b->reason))
        VB_FORMAT(judgement->reason, "%s on both sides: %s", a_status, a->reason);
    else
        VB_FORMAT(judgement->reason, "%s on side A: %s; %s on side B: %s", a_status, a->reason, b_status,
                  b->reason);
    judgement->regression = vb_record_measured(a) && vb_record_broken(b);
    ab->faults += vb_record_broken(a) || vb_record_broken(b);
}

static void handle_fault(void *ab, struct vb_pairing *pairing, size_t side, const struct vb_error *fault) {
    struct vb_record records[2] = {{.status = VB_VERIFIED}, {.status = VB_VERIFIED}};
    vb_record_set_fault(&records[side], fault);
    exclude(ab, pairing->judgement, &records[0], &records[1]);
}

// Makes the pairing of case `index` active, unless what the sides found by themselves rules it out.
static void admit(struct vb_ab *ab, struct vb_sampler *sampler, size_t index) {
    struct vb_record *a = &ab->sides[0].result.records[index], *b = &ab->sides[1].result.records[index];
    struct vb_error skip;
    if (vb_record_measured(a) && vb_record_measured(b)) {
        if (vb_sampler_admit(sampler, index, a, b, &skip))
            return;
        vb_record_set_fault(a, &skip);
        vb_record_set_fault(b, &skip);
    }
    exclude(ab, sampler->pairings[index].judgement, a, b);
}

static bool sample_sides(struct vb_ab *ab, const struct vb_ab_cases *cases, struct vb_comparison *comparison,
                         struct vb_error *error) {
    size_t count = cases->sides[0]->count;
    struct vb_sampler sampler = {
        .runs = {&ab->sides[0], &ab->sides[1]},
        .pairings = calloc(count, sizeof *sampler.pairings),
        .count = count,
        .rounds = ab->rounds,
        .rule = {.threshold = comparison->threshold, .per_round = ab->sides[0].settings.sampling.samples},
        .fault = handle_fault,
        .context = ab,
    };
    if (!sampler.pairings || !vb_comparison_add_all(comparison, &ab->sides[1].result)) {
        free(sampler.pairings);
        return vb_fail_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        sampler.pairings[i] =
            (struct vb_pairing){{&cases->sides[0]->list[i], &cases->sides[1]->list[i]}, &comparison->list[i]};
        admit(ab, &sampler, i);
        sampler.rule.cases += sampler.pairings[i].active;
    }
    bool ok = vb_rounds_run(&sampler, ab->budget_ns, error);
    free(sampler.pairings);
    for (size_t i = 0; cases->review && i < count; i++)
        cases->review(cases->context, i, &comparison->list[i]);
    vb_comparison_sort(comparison);
    if (!ok && error->code == VB_ERR_NO_DEVICE)
        vb_blame_side(sampler.side, error);
    return ok;
}

bool vb_ab_compare_sides(struct vb_ab *ab, const struct vb_ab_cases *cases, struct vb_comparison *comparison,
                         struct vb_error *error) {
    comparison->live = true;
    for (size_t side = 0; side < 2; side++) {
        ab->sides[side].stage = side ? "checking side B" : "checking side A";
        bool finished = vb_run_cases(&ab->sides[side], cases->sides[side], error);
        vb_run_close(&ab->sides[side]);
        if (!finished)
            return vb_blame_side(side, error);
    }
    vb_describe_differences(&comparison->differences, &ab->sides[0].result, &ab->sides[1].result);
    return sample_sides(ab, cases, comparison, error);
}

bool vb_ab_compare(struct vb_ab *ab, const struct vb_cases *cases, struct vb_comparison *comparison,
                   struct vb_error *error) {
    return vb_ab_compare_sides(ab, &(struct vb_ab_cases){{cases, cases}}, comparison, error);
}

void vb_ab_free(struct vb_ab *ab) {
    for (size_t side = 0; side < 2; side++) {
        vb_run_free(&ab->sides[side]);
        if (ab->sides[side].disk_cache[0])
            vb_folder_remove(ab->sides[side].disk_cache);
    }
}
