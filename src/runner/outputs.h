// Keeps the files that a run writes apart from those that it reads, for the command and the library alike.
#pragma once

#include "custom/custom.h"
#include "runner/config.h"

// Fails if saving the pipeline cache would replace a result, a tuning, or an input or a dump of the shaders.
// `custom` may be NULL.
bool vb_check_pipeline_cache(const struct vb_run_config *config, const struct vb_custom *custom,
                             struct vb_error *error);
