// Each side first runs the cases once by itself. That applies its time budget, verifies its outputs, finds
// its batches and fills its caches. None of those times is judged.
#include "runner/paired/ab.h"

#include "compare/runs.h"
#include "plan/plan.h"
#include "runner/paired/interleave.h"

#include <stdlib.h>

// The batch that suits a fast side could keep a slow one busy for minutes.
#define LONGEST_SAMPLE (20 * VB_MS)

enum { RECHECKS = 5 };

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
    for (size_t side = 0; side < 2; side++) {
        struct vb_run *run = &ab->sides[side];
        run->settings.sampling = ab->sampling;
        run->settings.sampling.rounds = 1;
        run->rechecks = RECHECKS;
        give_caches(ab, run);
        if (!vb_run_open(run, error))
            return vb_blame_side(side, error);
        take_notes(ab, run);
    }
    return true;
}

struct rehearsal {
    const struct vb_ab *ab;
    const char *stage;
};

static void report_rehearsal(void *context, const struct vb_progress *progress) {
    const struct rehearsal *rehearsal = context;
    struct vb_progress staged = *progress;
    staged.stage = rehearsal->stage;
    rehearsal->ab->progress(rehearsal->ab->context, &staged);
}

static bool rehearse(struct vb_ab *ab, size_t side, const struct vb_cases *cases, struct vb_error *error) {
    struct vb_run *run = &ab->sides[side];
    struct rehearsal rehearsal = {ab, side ? "checking side B" : "checking side A"};
    run->progress = ab->progress ? report_rehearsal : NULL;
    run->context = &rehearsal;
    bool ok = vb_run_cases(run, cases, error);
    run->progress = NULL;
    run->context = NULL;
    vb_run_close(run);
    take_notes(ab, run);
    return ok || vb_blame_side(side, error);
}

// Only a discrete device has memory of its own. Two of one model cannot be told from one.
static bool share_memory(const struct vb_run *a, const struct vb_run *b) {
    if (a->caps.type != VB_DISCRETE || b->caps.type != VB_DISCRETE)
        return a->caps.type != VB_DISCRETE && b->caps.type != VB_DISCRETE;
    return json_equal(vb_result_value(&a->result, "device", "device_id"),
                      vb_result_value(&b->result, "device", "device_id"));
}

static bool check_memory(const struct vb_ab *ab, const struct vb_case *bench_case, struct vb_error *error) {
    uint64_t needed = 0, available = VB_MIN(ab->sides[0].caps.memory, ab->sides[1].caps.memory);
    for (size_t side = 0; side < 2; side++) {
        struct vb_plan plan;
        if (!vb_plan_build(&plan, bench_case, &ab->sides[side].caps, error))
            return false;
        needed += vb_plan_memory(&plan);
    }
    return needed <= available || !share_memory(&ab->sides[0], &ab->sides[1]) ||
           vb_fail(error, VB_ERR_SKIP, "together they need %s of the %s that they share",
                   vb_show_bytes(needed).text, vb_show_bytes(available).text);
}

uint32_t vb_common_batch(const uint32_t batches[2], const double iteration_ns[2]) {
    double most = LONGEST_SAMPLE / VB_MAX(iteration_ns[0], iteration_ns[1]);
    return (uint32_t)VB_MAX(VB_MIN(VB_MAX(batches[0], batches[1]), most), 1);
}

// Opens the contest for case `index`, unless the rehearsal has ruled it out.
static void admit(struct vb_ab *ab, struct vb_contest *contest, size_t index) {
    enum vb_status statuses[2];
    const char *reasons[2];
    uint32_t batches[2];
    double iteration_ns[2];
    struct vb_error error;
    for (size_t side = 0; side < 2; side++) {
        const struct vb_record *record = &ab->sides[side].result.records[index];
        statuses[side] = record->status;
        reasons[side] = vb_record_measured(record) ? NULL : record->reason;
        batches[side] = record->batch;
        iteration_ns[side] = vb_record_figure(record, NULL).median;
    }
    if (reasons[0] || reasons[1]) {
        vb_contest_forfeit(ab, contest, statuses, reasons);
    } else if (!check_memory(ab, contest->bench_case, &error)) {
        vb_contest_forfeit(ab, contest, (enum vb_status[]){VB_SKIPPED, VB_SKIPPED},
                           (const char *[]){error.message, error.message});
    } else {
        contest->batch = vb_common_batch(batches, iteration_ns);
        contest->open = true;
    }
}

static bool decide(struct vb_ab *ab, struct vb_contest *contests, size_t count, struct vb_error *error) {
    struct vb_rule rule = {.threshold = ab->threshold, .per_round = ab->sampling.samples};
    size_t wanted = (size_t)ab->sampling.rounds * ab->sampling.samples;
    uint64_t random = ab->sides[0].settings.seed;
    for (size_t i = 0; i < count; i++) {
        admit(ab, &contests[i], i);
        rule.cases += contests[i].open;
    }
    bool ok = true;
    for (int repeated = 0; repeated < 2; repeated++) {
        for (size_t i = 0; i < count; i++)
            contests[i].pairs.count = contests[i].host_timed = 0;
        ok = ok && vb_interleave(ab, contests, count, repeated ? "repeat, round" : "round", &random, error);
        for (size_t i = 0; i < count; i++)
            if (contests[i].open)
                contests[i].open = vb_judge_pass(contests[i].judgement, &contests[i].pairs, rule,
                                                 (struct vb_pass){wanted, contests[i].host_timed, repeated});
    }
    return ok;
}

bool vb_ab_compare(struct vb_ab *ab, const struct vb_cases *cases, struct vb_comparison *comparison,
                   struct vb_error *error) {
    comparison->live = true;
    comparison->threshold = ab->threshold;
    if (!rehearse(ab, 0, cases, error) || !rehearse(ab, 1, cases, error))
        return false;
    vb_describe_differences(&comparison->differences, &ab->sides[0].result, &ab->sides[1].result);
    struct vb_contest *contests = calloc(cases->count, sizeof *contests);
    bool ok = contests;
    for (size_t i = 0; ok && i < cases->count; i++)
        ok = vb_comparison_add(comparison, vb_case_id(&cases->list[i]).text);
    if (!ok) {
        comparison->count = 0;
        free(contests);
        return vb_fail_memory(error);
    }
    for (size_t i = 0; i < cases->count; i++)
        contests[i] = (struct vb_contest){.bench_case = &cases->list[i], .judgement = &comparison->list[i]};
    ok = decide(ab, contests, cases->count, error);
    free(contests);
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
