#include "spirv/halves.h"

#include "spirv/module.h"

// These are numbers of the extended instructions in GLSL.std.450.
enum { PACK_HALF_2X16 = 58, UNPACK_HALF_2X16 = 62 };

bool vb_spirv_uses_halves(const uint32_t *code, size_t size) {
    struct vb_error error = {0};
    struct vb_module module = {.code = code, .word_count = size / sizeof *code, .error = &error};
    for (struct vb_instruction at = {0}; vb_module_next(&module, &at);) {
        if (at.op == SpvOpTypeFloat && vb_operand(at, 2) == 16)
            return true;
        uint32_t function = at.op == SpvOpExtInst ? vb_operand(at, 4) : 0;
        if (function == PACK_HALF_2X16 || function == UNPACK_HALF_2X16)
            return true;
    }
    return false;
}
