#include "plan/halves.h"

#include "spirv/module.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { MESA_VENDOR = 0x10005 };

// The embedded shaders import no instructions but GLSL's.
static bool uses_halves(const struct vb_shader *shader) {
    struct vb_error error = {0};
    struct vb_module module = {
        .code = shader->code, .word_count = shader->size / sizeof *shader->code, .error = &error};
    for (struct vb_instruction at = {0}; vb_module_next(&module, &at);) {
        if (at.op == SpvOpTypeFloat && vb_operand(at, 2) == 16)
            return true;
        uint32_t function = at.op == SpvOpExtInst ? vb_operand(at, 4) : GLSLstd450Bad;
        if (function == GLSLstd450PackHalf2x16 || function == GLSLstd450UnpackHalf2x16)
            return true;
    }
    return false;
}

bool vb_halves_crash_driver(const struct vb_caps *caps, const struct vb_shader *shader) {
    // Such a lavapipe still offers 16-bit storage. One that lacks both has its features hidden by a layer.
    bool is_lavapipe = caps->type == VB_SOFTWARE && caps->vendor == MESA_VENDOR;
    bool is_faulty = is_lavapipe && caps->has[VB_STORAGE_16] && !caps->has[VB_FLOAT_16];
    return is_faulty && shader && shader->code && uses_halves(shader);
}
