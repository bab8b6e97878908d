#include "runner/tuning/measure.h"

#include <math.h>

enum { SEARCH_SAMPLES = 3, PAIRS_PER_ROUND = 15 };

static bool read_warnings(struct vb_client *client, struct vb_text *warnings, struct vb_error *error) {
    struct vb_record record = {0};
    bool ok = vb_client_check(client, 0, error);
    ok = ok && vb_client_release(client, 0, &record, error);
    for (size_t i = 0; i < record.details.warnings.count; i++)
        vb_text_add(warnings, "%s%s", i ? "; " : "", record.details.warnings.list[i]);
    vb_record_free(&record);
    return ok;
}

bool vb_candidate_time(struct vb_run *run, const struct vb_case *candidate, double best_ns,
                       struct vb_pace *pace, struct vb_text *warnings, struct vb_error *error) {
    struct vb_client *client = &run->client;
    *pace = (struct vb_pace){0};
    if (!vb_client_prepare(client, 0, candidate, pace, error))
        return false;
    double ns = pace->iteration_ns;
    // A candidate that is twice as slow as the best is not worth more of the budget. But where there are
    // warm-ups, only a sample shows that: the time so far was taken before the device's clock had risen.
    int least_samples = run->settings.sampling.warm_up_ns > 0;
    bool ok = true;
    for (int i = 0; ok && i < SEARCH_SAMPLES; i++) {
        if (i >= least_samples && best_ns > 0 && ns >= 2 * best_ns)
            break;
        struct vb_elapsed sample;
        ok = vb_client_take(client, 0, &sample, pace, error);
        if (ok)
            ns = fmin(ns, vb_elapsed_best(sample));
    }
    pace->iteration_ns = ns;
    if (ok && warnings)
        ok = read_warnings(client, warnings, error);
    struct vb_error ignored;
    vb_client_release(client, 0, NULL, &ignored);
    return ok;
}

// There are two rounds, so that each side is once the first to be given memory.
bool vb_candidates_compare(struct vb_run *run, struct vb_pairing *pairing, size_t cases, size_t *side,
                           struct vb_error *error) {
    struct vb_sampler sampler = {
        .runs = {run, run},
        .pairings = pairing,
        .count = 1,
        .rounds = 2,
        .rule = {.cases = cases, .threshold = VB_DEFAULT_THRESHOLD, .per_round = PAIRS_PER_ROUND},
        .stages = {"confirming in pairs"},
    };
    pairing->active = true;
    bool ok = vb_sampler_run(&sampler, error);
    *side = sampler.side;
    return ok;
}
