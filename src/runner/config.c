#include "runner/config.h"

#include "compare/comparison.h"

#include <string.h>

struct vb_run_config vb_default_config(void) {
    struct vb_run_config config = {
        .settings.queue_family = VB_ANY_QUEUE_FAMILY,
        .settings.seed = 1,
        .settings.sampling.warm_up_ns = VB_DEFAULT_WARM_UP,
        .threshold = VB_DEFAULT_THRESHOLD,
        .budget = 60 * VB_SECOND,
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

// A UUID is preferred unless two devices share it, because indices shift when an earlier device is lost.
struct vb_word vb_device_selector(const struct vb_device_list *devices, size_t index) {
    const char *uuid = devices->list[index].uuid;
    struct vb_word selector;
    size_t owners = 0;
    for (size_t i = 0; i < devices->count; i++)
        owners += !strcmp(uuid, devices->list[i].uuid);
    if (owners == 1 && uuid[0])
        VB_COPY(selector.text, uuid);
    else
        VB_FORMAT(selector.text, "%zu", index);
    return selector;
}
