#include "plan/halves.h"

#include "spirv/halves.h"

enum { MESA_VENDOR = 0x10005 };

bool vb_halves_crash_driver(const struct vb_caps *caps, const struct vb_shader *shader) {
    // Such a lavapipe still offers 16-bit storage. One that lacks both has its features hidden by a layer.
    bool is_lavapipe = caps->type == VB_SOFTWARE && caps->vendor == MESA_VENDOR;
    bool is_faulty = is_lavapipe && caps->has[VB_STORAGE_16] && !caps->has[VB_FLOAT_16];
    return is_faulty && shader && shader->code && vb_spirv_uses_halves(shader->code, shader->size);
}
