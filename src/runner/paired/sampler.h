// The paired sampler, which serves `ab`, `tune` and the ranking of variants. In each round it loads both
// sides of a comparison anew, samples them in turns, and verifies what they wrote.
#pragma once

#include "compare/paired.h"
#include "runner/schedule/run.h"

// One comparison of side B against side A. Set the fields down to `active`, and zero the rest.
struct vb_pairing {
    const struct vb_case *cases[2];
    struct vb_judgement *judgement; // receives the verdict
    uint32_t batch;
    bool active; // it is still to be sampled

    struct vb_paired_samples pairs; // of the rounds whose output was verified
    struct vb_pace paces[2];        // of each side; they shorten the warm-ups of later rounds
};

// Set the fields down to `context`, and zero the rest.
struct vb_sampler {
    // Sides that have a run each are sampled by rounds.h, and sides that share one by vb_sampler_run.
    struct vb_run *runs[2];
    struct vb_pairing *pairings;
    size_t count;
    uint32_t rounds;
    struct vb_paired_rule rule; // the sampler sets its `wanted`
    // What the progress of vb_sampler_run calls the first pass and the repeat. If the repeat has a name, a
    // verdict of slower or faster must come again in it.
    const char *stages[2];
    // This is told that a side was skipped, wrong or failed. The pairing is no longer active, and the others
    // go on. If this is NULL, such a fault ends the sampling.
    void (*fault)(void *context, struct vb_pairing *pairing, size_t side, const struct vb_error *error);
    void *context;

    uint64_t random; // decides the order, and starts from the first run's seed
    size_t side;     // of the last request, which is the one at fault if that failed
};

// Samples the active pairings of sides that share a run, and judges them by compare/paired.h. Each takes all
// its rounds in turn, in the worker's first two slots. If it fails, those that were not finished are
// inconclusive.
bool vb_sampler_run(struct vb_sampler *sampler, struct vb_error *error);

// Adds a round to the pairing's pairs, which must have room for it, and cleans up after a fault. Returns
// false if the sampling must end.
bool vb_sampler_visit(struct vb_sampler *sampler, struct vb_pairing *pairing, uint32_t round,
                      struct vb_error *error);

// Ends the workers of both sides, so that the next visit starts new ones.
void vb_sampler_close_workers(struct vb_sampler *sampler);

// Makes pairing `index` active, with a batch that suits both of the records that its sides gave by
// themselves. Fails with VB_ERR_SKIP if the sides do not fit in memory together.
bool vb_sampler_admit(struct vb_sampler *sampler, size_t index, const struct vb_record *a,
                      const struct vb_record *b, struct vb_error *error);

// Puts the side's name before the message, and returns false.
bool vb_blame_side(size_t side, struct vb_error *error);

// Chooses one batch for both sides from those that each chose for itself. It is the larger, unless that would
// make the slower side's sample long.
uint32_t vb_common_batch(const uint32_t batches[2], const double iteration_ns[2]);
