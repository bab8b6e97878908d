#include "runner/config.h"

#include "compare/comparison.h"

#include <inttypes.h>

struct vb_run_config vb_default_config(void) {
    struct vb_run_config config = {
        .settings.queue_family = VB_ANY_QUEUE_FAMILY,
        .settings.seed = 1,
        .settings.sampling.warm_up_ns = VB_DEFAULT_WARM_UP,
        .threshold = VB_DEFAULT_THRESHOLD,
        .budget = 60,
    };
    vb_sampling_set_rounds(&config.settings.sampling, VB_SAMPLING_FULL);
    return config;
}

void vb_sampling_set_rounds(struct vb_sampling *sampling, struct vb_sampling preset) {
    sampling->rounds = preset.rounds;
    sampling->warm_ups = preset.warm_ups;
    sampling->samples = preset.samples;
    sampling->sample_ns = preset.sample_ns;
}

bool vb_sampling_check_counts(const struct vb_sampling *sampling, struct vb_error *error) {
    if (!sampling->rounds || sampling->rounds > VB_MAX_ROUNDS)
        return vb_fail(error, VB_ERR_USAGE, "a run takes 1 to %d rounds, not %" PRIu64, VB_MAX_ROUNDS,
                       sampling->rounds);
    if (!sampling->samples || sampling->samples > VB_MAX_SAMPLES)
        return vb_fail(error, VB_ERR_USAGE, "a round takes 1 to %d samples, not %" PRIu64, VB_MAX_SAMPLES,
                       sampling->samples);
    if (sampling->rounds * sampling->samples > VB_MAX_CASE_SAMPLES)
        return vb_fail(error, VB_ERR_USAGE,
                       "%" PRIu64 " rounds of %" PRIu64 " samples are too many: a result keeps every sample, "
                       "and at most %d for a case",
                       sampling->rounds, sampling->samples, VB_MAX_CASE_SAMPLES);
    return true;
}
