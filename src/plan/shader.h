// The embedded SPIR-V. cmake/Shaders.cmake generates the tables.
#pragma once

#include "base/common.h"

struct vb_shader {
    const char *name; // the file under shaders/, then its variant: "reduce/shuffle TYPE=F32 FINISH=ADD"
    const uint32_t *code;
    size_t size;
    const char *missing; // if there is no code: the GLSL extension that the build's glslang did not know
};

// There is one table for each shader file. A zeroed entry ends a table, and NULL ends the list of tables.
extern const struct vb_shader *const vb_shader_tables[];
