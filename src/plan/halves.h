// A guard against one driver's fault with 16-bit floats.
#pragma once

#include "plan/caps.h"
#include "plan/shader.h"

// Returns whether compiling this embedded shader would crash the driver. That is so for any use of f16 on
// lavapipe where it lacks shaderFloat16: on x86 without F16C, and with Mesa 22 on Arm. It then holds an f16
// in an integer, and gives LLVM invalid code for each conversion, even for unpackHalf2x16, which needs no
// feature.
bool vb_halves_crash_driver(const struct vb_caps *caps, const struct vb_shader *shader);
