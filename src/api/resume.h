// Finishing a run from its result: what a result records for that, and whether the rest would belong with it.
#pragma once

#include "api/call.h"

// Adds "selection" to the header of a run of built-in cases.
bool vb_resume_record(struct vb_header *header, const struct vkbench_cases *cases,
                      const struct vkbench_options *options, struct vb_error *error);

// What the options of a resumed run point to. Zero it, and free `cases` even after a failure.
struct vb_resume {
    struct vkbench_cases *cases;
    uint32_t seed, queue_family;
    double warm_up;
    struct vb_word device;
};

// Selects the cases of options->resume again, and gives `options` its settings and its device.
bool vb_resume_begin(struct vb_resume *resume, struct vkbench_options *options, struct vb_error *error);

// For a run that is open and tuned: fails unless it has the device, driver and tuning of `earlier`, whose
// header it then takes. What else differs goes to that header and to the run's notes.
bool vb_resume_join(struct vb_run *run, const struct vb_result *earlier, struct vb_error *error);
