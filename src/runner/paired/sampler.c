// Neither side is always the first to start, to allocate or to run. One pairing is loaded at a time, and one
// worker is busy at a time.
#include "runner/paired/sampler.h"

#include "base/random.h"
#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>

// The batch that suits a fast side could keep a slow one busy for minutes.
#define LONGEST_SAMPLE (20 * VB_MS)

enum side_request { REVIVE, LOAD, TAKE, CHECK, RELEASE };

// One round of one pairing.
struct visit {
    struct vb_sampler *sampler;
    struct vb_pairing *pairing;
    uint32_t round;
    struct vb_elapsed samples[2]; // the latest pair
};

static bool shares_worker(const struct vb_sampler *sampler) {
    return sampler->runs[0] == sampler->runs[1];
}

static bool ask_side(struct visit *visit, enum side_request request, size_t side, struct vb_error *error) {
    struct vb_client *client = &visit->sampler->runs[side]->client;
    struct vb_pairing *pairing = visit->pairing;
    uint32_t slot = shares_worker(visit->sampler) ? (uint32_t)side : 0;
    visit->sampler->side = side;
    switch (request) {
    case REVIVE:
        return vb_client_revive(client, error);
    case LOAD:
        pairing->paces[side].batch = pairing->batch;
        return vb_client_prepare(client, slot, pairing->cases[side], &pairing->paces[side], error);
    case TAKE:
        return vb_client_take(client, slot, &visit->samples[side], &pairing->paces[side], error);
    case CHECK:
        return vb_client_check(client, slot, error);
    default:
        return vb_client_release(client, slot, NULL, error);
    }
}

// A coin decides which side goes first. Inside one worker that holds only for samples: there the sides take
// turns at being the first to be given memory.
static bool ask_both(struct visit *visit, enum side_request request, struct vb_error *error) {
    size_t first = visit->round % 2;
    if (request == TAKE || !shares_worker(visit->sampler))
        first = vb_random_below(&visit->sampler->random, 2);
    return ask_side(visit, request, first, error) && ask_side(visit, request, 1 - first, error);
}

static void store_pair(const struct visit *visit, struct vb_paired_samples *pairs) {
    const struct vb_elapsed *samples = visit->samples;
    // The host's time includes the submit, so a pair never mixes the two clocks.
    bool timestamped = samples[0].device > 0 && samples[1].device > 0;
    for (size_t side = 0; side < 2; side++)
        pairs->ns[side][pairs->count] = timestamped ? samples[side].device : samples[side].host;
    pairs->count++;
    pairs->host_timed += !timestamped && !visit->pairing->cases[0]->bench->host;
}

static bool take_round(struct visit *visit, struct vb_error *error) {
    struct vb_paired_samples unverified = visit->pairing->pairs;
    if (!ask_both(visit, REVIVE, error) || !ask_both(visit, LOAD, error))
        return false;
    for (size_t i = 0; i < visit->sampler->rule.per_round; i++) {
        if (!ask_both(visit, TAKE, error))
            return false;
        store_pair(visit, &unverified);
    }
    if (!ask_both(visit, CHECK, error))
        return false;
    visit->pairing->pairs = unverified;
    return ask_both(visit, RELEASE, error);
}

bool vb_blame_side(size_t side, struct vb_error *error) {
    if (error->code != VB_ERR_CANCELLED)
        vb_error_set(error, error->code, "side %c: %s", "AB"[side], error -> message);
    return false;
}

// A worker that fails to exit usually does so in every round, so each different failure is noted once.
void vb_sampler_close_workers(struct vb_sampler *sampler) {
    for (size_t side = 0; side < 2; side++) {
        struct vb_run *run = sampler->runs[side];
        struct vb_error error;
        if (vb_client_close(&run->client, &error))
            continue;
        vb_blame_side(side, &error);
        if (!strstr(vb_text_string(&run->notes), error.message))
            vb_text_add(&run->notes, "%s\n", error.message);
    }
}

bool vb_sampler_visit(struct vb_sampler *sampler, struct vb_pairing *pairing, uint32_t round,
                      struct vb_error *error) {
    struct visit visit = {sampler, pairing, round};
    struct vb_error ignored;
    if (take_round(&visit, error))
        return true;
    if (shares_worker(sampler)) {
        vb_client_release(&sampler->runs[0]->client, 0, NULL, &ignored);
        vb_client_release(&sampler->runs[0]->client, 1, NULL, &ignored);
    } else {
        vb_sampler_close_workers(sampler); // or one side would go on with an older process than the other
    }
    if (vb_ends_run(error) || !sampler->fault)
        return false;
    pairing->active = false;
    sampler->fault(sampler->context, pairing, sampler->side, error);
    return true;
}

static bool sample_by_pairing(struct vb_sampler *sampler, const char *stage, struct vb_error *error) {
    for (size_t i = 0; i < sampler->count; i++) {
        struct vb_pairing *pairing = &sampler->pairings[i];
        double fraction = (double)i / (double)sampler->count;
        if (pairing->active)
            vb_run_report(sampler->runs[0],
                          &(struct vb_progress){pairing->judgement->id, stage, i, sampler->count, fraction});
        for (uint32_t round = 0; pairing->active && round < sampler->rounds; round++) {
            if (!vb_run_begin_round(sampler->runs[0], error))
                return false;
            if (!vb_sampler_visit(sampler, pairing, round, error))
                return false;
        }
    }
    return true;
}

// Gives each pairing room for the pairs of one pass. Returns the block that holds them all, or NULL.
static double *make_room(struct vb_sampler *sampler) {
    size_t wanted = sampler->rule.wanted;
    double *times = calloc(2 * sampler->count + 1, wanted * sizeof *times);
    for (size_t i = 0; times && i < sampler->count; i++)
        sampler->pairings[i].pairs =
            (struct vb_paired_samples){.ns = {times + 2 * i * wanted, times + (2 * i + 1) * wanted}};
    return times;
}

// The repeats come after every first pass, so that one slow spell is less likely to cover both.
bool vb_sampler_run(struct vb_sampler *sampler, struct vb_error *error) {
    size_t passes = sampler->stages[1] ? 2 : 1;
    sampler->rule.wanted = sampler->rounds * sampler->rule.per_round;
    double *times = make_room(sampler);
    bool ok = times || vb_fail_memory(error);
    sampler->random = sampler->runs[0]->settings.seed;
    for (size_t pass = 0; pass < passes; pass++) {
        if (ok)
            ok = sample_by_pairing(sampler, sampler->stages[pass], error);
        for (size_t i = 0; i < sampler->count; i++) {
            struct vb_pairing *pairing = &sampler->pairings[i];
            if (!pairing->active)
                continue;
            if (!vb_judge_pairs(pairing->judgement, &pairing->pairs, sampler->rule, pass > 0) && ok)
                ok = vb_fail_memory(error);
            pairing->active = vb_is_flagged(pairing->judgement);
            pairing->pairs.count = pairing->pairs.host_timed = 0;
        }
    }
    for (size_t i = 0; i < sampler->count; i++)
        sampler->pairings[i].pairs = (struct vb_paired_samples){0};
    free(times);
    return ok;
}

uint32_t vb_common_batch(const uint32_t batches[2], const double iteration_ns[2]) {
    double most = LONGEST_SAMPLE / VB_MAX(iteration_ns[0], iteration_ns[1]);
    return (uint32_t)VB_MAX(VB_MIN(VB_MAX(batches[0], batches[1]), most), 1);
}

// Only a discrete device has memory of its own. Two cards of one model are taken to be the same card.
static bool share_memory(const struct vb_run *a, const struct vb_run *b) {
    if (a->caps.type != VB_DISCRETE || b->caps.type != VB_DISCRETE)
        return a->caps.type != VB_DISCRETE && b->caps.type != VB_DISCRETE;
    return a->result.header.device.device_id == b->result.header.device.device_id;
}

bool vb_sampler_admit(struct vb_sampler *sampler, size_t index, const struct vb_record *a,
                      const struct vb_record *b, struct vb_error *error) {
    struct vb_pairing *pairing = &sampler->pairings[index];
    uint64_t needed = 0, available = VB_MIN(sampler->runs[0]->caps.memory, sampler->runs[1]->caps.memory);
    for (size_t side = 0; side < 2; side++) {
        struct vb_plan plan;
        if (!vb_plan_build(&plan, pairing->cases[side], &sampler->runs[side]->caps, error))
            return false;
        needed += vb_plan_memory(&plan);
    }
    if (needed > available && shares_worker(sampler))
        return vb_fail(error, VB_ERR_SKIP, "the pair needs %s, and a run may use %s",
                       vb_show_bytes(needed).text, vb_show_bytes(available).text);
    if (needed > available && share_memory(sampler->runs[0], sampler->runs[1]))
        return vb_fail(error, VB_ERR_SKIP, "together they need %s of the %s that they share",
                       vb_show_bytes(needed).text, vb_show_bytes(available).text);
    const double iteration_ns[2] = {vb_record_figure(a, NULL).median, vb_record_figure(b, NULL).median};
    pairing->batch = vb_common_batch((uint32_t[]){a->batch, b->batch}, iteration_ns);
    pairing->active = true;
    return true;
}
