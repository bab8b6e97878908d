// What the driver's compiler made of a program (VK_KHR_pipeline_executable_properties).
#pragma once

#include "gpu/pipeline.h"

#include <jansson.h>

// Compiles the program, and returns [{"name", "subgroup", "statistics": {name: value}, "code": {name: text}}]
// in the driver's own words. "code" is there only if asked for. The list is empty if the driver tells
// nothing.
json_t *vb_executables_describe(struct vb_gpu *gpu, const struct vb_program *program, bool code,
                                struct vb_error *error);

// The main figures of one of these, under names that are the same for every driver.
json_t *vb_executable_summarise(const json_t *executable);
