#include "runner/config.h"

#include "compare/comparison.h"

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
