// What the driver's compiler made of a program (VK_KHR_pipeline_executable_properties).
#pragma once

#include "gpu/pipeline.h"

#include <jansson.h>

// Compiles the program, and returns an array that the caller owns, or NULL on failure. Each element is
// {"name", "subgroup", "statistics": {name: value}, "code": {name: text}, "summary"}, and has "code" only if
// that was asked for. The array is empty if the driver lacks the extension.
json_t *vb_executables_describe(struct vb_gpu *gpu, const struct vb_program *program, bool code,
                                struct vb_error *error);

// Returns a new "summary" of an executable: its main statistics, named alike for every driver.
json_t *vb_executable_summarise(const json_t *executable);
