// Planted times of a tiled matmul on made-up devices. The grid is that of examples/shaders/matmul/tiled.json.
// Devices 0 to 99 served to choose the search's constants, so judge it only on others.
#pragma once

#include "base/random.h"
#include "runner/tuning/grid.h"

#include <math.h>

enum { BM, BN, BK, TM, TN, PAD, TILE_AXES, FIRST_UNSEEN_DEVICE = 100 };

static const char *tile_sides[] = {"8", "16", "32", "64", "128"}, *tile_depths[] = {"4", "8", "16", "32"};
static const char *tile_shares[] = {"1", "2", "4", "8"}, *tile_pads[] = {"0", "1"};

struct landscape {
    uint64_t device;
    size_t trials, allowed;
    uint64_t noise; // the state of its random numbers
};

static bool tile_admits(void *context, const struct vb_grid_choice *choice) {
    (void)context;
    const uint32_t *at = choice->index;
    uint32_t invocations = (64U << at[BM] << at[BN]) >> at[TM] >> at[TN];
    return invocations >= 32 && invocations <= 256;
}

static double between(uint64_t *state, double low, double high) {
    return low + (high - low) * (double)vb_random_below(state, 1000) / 1000;
}

// The time has the usual parts: traffic to memory and to shared memory, barriers, bank conflicts, occupancy,
// spills and a last wave that is not full. Each candidate also has up to 8 % of its own, which nothing
// predicts. It is 0 for a candidate that needs too much shared memory.
static double tile_time(uint64_t device, const struct vb_grid_choice *choice) {
    const uint32_t *at = choice->index;
    double bm = 8 << at[BM], bn = 8 << at[BN], bk = 4 << at[BK], tm = 1 << at[TM], tn = 1 << at[TN];
    double invocations = bm * bn / tm / tn, shared = 4 * bk * (bm + bn + at[PAD]);
    double registers = 16 + tm * tn + 2 * (tm + tn);
    uint64_t state = device, own = vb_hash(device, choice, TILE_AXES * sizeof *at);
    if (shared > between(&state, 16384, 49152))
        return 0;
    double memory = between(&state, 5, 40) * (1 / bm + 1 / bn) * (1 + between(&state, 0, 8) / bk);
    double conflicts = 1 + between(&state, 0, 0.6) * (at[PAD] ? 0.2 : bk / 16);
    double work = 1 + between(&state, 0.5, 3) * (conflicts / tn + between(&state, 0.5, 1.5) / tm);
    work += between(&state, 0.5, 4) / bk;
    double resident = floor(between(&state, 49152, 131072) / shared);
    resident = fmin(resident, floor(between(&state, 32768, 65536) / registers / invocations));
    double idle = fmax(1, between(&state, 256, 1024) / (resident * invocations));
    double spills = registers > between(&state, 56, 140) ? 3 : 1;
    double waves = 1024 * 1024 / (bm * bn) / floor(between(&state, 16, 128));
    double time = hypot(memory, work) * sqrt(idle) * spills * ceil(waves) / waves;
    return VB_MS * time * between(&own, 1, 1.08);
}

// A measurement adds up to 2 % of noise.
static bool tile_measure(void *context, const struct vb_grid_choice *choice, double *ns,
                         struct vb_error *error) {
    (void)error;
    struct landscape *landscape = context;
    landscape->trials++;
    *ns = tile_time(landscape->device, choice) * between(&landscape->noise, 1, 1.02);
    return true;
}

static bool tile_spent(void *context) {
    const struct landscape *landscape = context;
    return landscape->trials >= landscape->allowed;
}

// Searches with a tenth of the trials. Returns the winner's true time over the best of all, and counts the
// candidates that can run.
static double tenth_over_exhaustive(uint64_t device, size_t *valid) {
    struct landscape landscape = {device, .noise = device};
    struct vb_grid_search search = {
        .axes = {{tile_sides, 5},
                 {tile_sides, 5},
                 {tile_depths, 4},
                 {tile_shares, 4},
                 {tile_shares, 4},
                 {tile_pads, 2}},
        .axis_count = TILE_AXES,
        .seed = device,
        .admits = tile_admits,
        .time = tile_measure,
        .spent = tile_spent,
        .context = &landscape,
    };
    double best = INFINITY;
    *valid = 0;
    for (uint32_t i = 0; i < 3200; i++) {
        struct vb_grid_choice choice = {{i % 5, i / 5 % 5, i / 25 % 4, i / 100 % 4, i / 400 % 4, i / 1600}};
        double ns = tile_admits(NULL, &choice) ? tile_time(device, &choice) : 0;
        *valid += ns > 0;
        best = ns > 0 ? fmin(best, ns) : best;
    }
    landscape.allowed = *valid / 10;
    struct vb_error error;
    return vb_grid_search_run(&search, NULL, &error) ? tile_time(device, &search.best) / best : INFINITY;
}
