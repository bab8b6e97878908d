#include "runner/paired/rounds.h"

#include "base/random.h"
#include "base/system.h"
#include "compare/sequential.h"

#include <math.h>
#include <stdlib.h>

// Without a budget, a case gets at most so many times its planned rounds. While it looks changed, it may go
// on to the second number, so that even --quick can show a regression in a large suite.
enum { MOST_PER_PLANNED = 4, MOST_IF_CHANGED = 120 };

struct round_schedule {
    struct vb_sampler *sampler;
    double budget_ns;
    double started;   // the planned rounds, and later the extra ones
    uint32_t round;   // counts from 0, through both
    uint32_t *order;  // the indices of this round's pairings
    size_t count;     // of those
    size_t undecided; // pairings that reached their last round, and would have needed more
};

static bool is_extra(const struct round_schedule *schedule) {
    return schedule->round >= schedule->sampler->rounds;
}

// Whether the budget leaves no time for work that would start after `wait_ns`.
static bool is_spent(const struct round_schedule *schedule, double wait_ns) {
    return is_extra(schedule) && schedule->budget_ns > 0 &&
           vb_now() + wait_ns >= schedule->started + schedule->budget_ns;
}

static uint32_t most_rounds(const struct round_schedule *schedule, enum vb_outlook outlook) {
    if (schedule->budget_ns > 0)
        return VB_MAX_ROUNDS;
    uint32_t most = MOST_PER_PLANNED * schedule->sampler->rounds;
    if (outlook == VB_LOOKS_CHANGED)
        most = VB_MAX(most, MOST_IF_CHANGED);
    return VB_MIN(most, VB_MAX_ROUNDS);
}

// Lists the active pairings in a new order. Returns false if there are none.
static bool draw_order(struct round_schedule *schedule) {
    struct vb_sampler *sampler = schedule->sampler;
    schedule->count = 0;
    for (uint32_t i = 0; i < sampler->count; i++)
        if (sampler->pairings[i].active)
            schedule->order[schedule->count++] = i;
    vb_shuffle(&sampler->random, schedule->order, schedule->count);
    return schedule->count > 0;
}

static void report_progress(const struct round_schedule *schedule, size_t position) {
    const struct vb_sampler *sampler = schedule->sampler;
    char stage[64];
    struct vb_progress progress = {.id = sampler->pairings[schedule->order[position]].judgement->id,
                                   .stage = stage,
                                   .total = schedule->count};
    uint32_t first = 0, rounds = sampler->rounds;
    if (is_extra(schedule)) {
        first = sampler->rounds;
        rounds = most_rounds(schedule, VB_UNDECIDED);
        if (schedule->round >= rounds)
            rounds = most_rounds(schedule, VB_LOOKS_CHANGED);
        VB_FORMAT(stage, "extra round %u", schedule->round - first + 1);
    } else {
        VB_FORMAT(stage, "round %u of %u", schedule->round + 1, rounds);
    }
    double elapsed = vb_now() - schedule->started;
    progress.fraction =
        (schedule->round - first + (double)position / (double)schedule->count) / (rounds - first);
    if (is_extra(schedule) && schedule->budget_ns > 0)
        progress.fraction = fmin(fmax(progress.fraction, elapsed / schedule->budget_ns), 1);
    if (schedule->round > first || position > 2)
        progress.left_ns = elapsed * (1 / progress.fraction - 1);
    vb_run_report(sampler->runs[0], &progress);
}

// Makes room for one more round. The room doubles whenever the rounds reach a power of two.
static bool make_room(struct vb_paired_samples *pairs, size_t per_round, struct vb_error *error) {
    size_t rounds = pairs->count / per_round;
    if (rounds & (rounds - 1))
        return true;
    for (size_t side = 0; side < 2; side++) {
        double *times = realloc(pairs->ns[side], VB_MAX(2 * rounds, 1) * per_round * sizeof *times);
        if (!times)
            return vb_fail_memory(error);
        pairs->ns[side] = times;
    }
    return true;
}

// Judges a pairing, and leaves it active only if it is to have another round.
static bool judge(struct round_schedule *schedule, struct vb_pairing *pairing, struct vb_error *error) {
    enum vb_outlook outlook;
    if (!vb_judge_rounds(pairing->judgement, &outlook, &pairing->pairs, schedule->sampler->rule))
        return vb_fail_memory(error);
    pairing->active = outlook != VB_DECIDED && schedule->round + 1 < most_rounds(schedule, outlook);
    schedule->undecided += !pairing->active && pairing->judgement->verdict == VB_INCONCLUSIVE;
    return true;
}

static bool take_round(struct round_schedule *schedule, struct vb_error *error) {
    struct vb_sampler *sampler = schedule->sampler;
    bool ok = vb_run_begin_round(sampler->runs[0], error);
    for (size_t i = 0; ok && i < schedule->count && !is_spent(schedule, 0); i++) {
        struct vb_pairing *pairing = &sampler->pairings[schedule->order[i]];
        report_progress(schedule, i);
        ok = make_room(&pairing->pairs, sampler->rule.per_round, error);
        ok = ok && vb_sampler_visit(sampler, pairing, schedule->round, error);
        if (ok && pairing->active && schedule->round + 1 >= sampler->rounds)
            ok = judge(schedule, pairing, error);
    }
    vb_sampler_close_workers(sampler);
    return ok;
}

// Gives a pairing what figures it has, if the sampling failed before it was decided.
static void abandon(const struct vb_sampler *sampler, struct vb_pairing *pairing) {
    enum vb_outlook outlook;
    if (!vb_judge_rounds(pairing->judgement, &outlook, &pairing->pairs, sampler->rule))
        return;
    pairing->judgement->verdict = VB_INCONCLUSIVE;
    if (pairing->pairs.count >= sampler->rule.wanted)
        VB_FORMAT(pairing->judgement->reason, "stopped after %zu rounds, while it was still undecided",
                  pairing->pairs.count / sampler->rule.per_round);
}

static void note_undecided(const struct round_schedule *schedule, bool ran_out_of_time) {
    const char *advice = "--budget SECONDS allows more rounds, and a higher --threshold needs fewer";
    if (ran_out_of_time)
        advice = "the budget ran out, so raise --budget or --threshold";
    else if (schedule->round >= VB_MAX_ROUNDS)
        advice = "no case can have more rounds, so raise --samples or --threshold";
    vb_text_add(&schedule->sampler->runs[0]->notes, "%zu case%s still undecided: %s\n", schedule->undecided,
                schedule->undecided == 1 ? " is" : "s are", advice);
}

bool vb_rounds_run(struct vb_sampler *sampler, double budget_ns, struct vb_error *error) {
    struct round_schedule schedule = {sampler, budget_ns, .started = vb_now(),
                                      .order = calloc(sampler->count + 1, sizeof *schedule.order)};
    double pause_ns = sampler->runs[0]->settings.sampling.pause_ns;
    sampler->rule.wanted = sampler->rounds * sampler->rule.per_round;
    sampler->random = sampler->runs[0]->settings.seed;
    bool ok = schedule.order || vb_fail_memory(error);
    while (ok && !is_spent(&schedule, pause_ns) && draw_order(&schedule)) {
        ok = take_round(&schedule, error);
        schedule.round++;
        if (schedule.round == sampler->rounds)
            schedule.started = vb_now();
    }
    bool ran_out_of_time = false;
    for (size_t i = 0; i < sampler->count; i++) {
        struct vb_pairing *pairing = &sampler->pairings[i];
        if (pairing->active && !ok)
            abandon(sampler, pairing);
        ran_out_of_time |= pairing->active;
        schedule.undecided += pairing->active && pairing->judgement->verdict == VB_INCONCLUSIVE;
        free(pairing->pairs.ns[0]);
        free(pairing->pairs.ns[1]);
        pairing->pairs = (struct vb_paired_samples){0};
    }
    if (ok && schedule.undecided)
        note_undecided(&schedule, ran_out_of_time);
    free(schedule.order);
    return ok;
}
