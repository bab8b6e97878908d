#include "custom/shared_ids.h"

const struct vb_spec_constant *vb_shared_id_conflict(const struct vb_reflection *reflection, size_t index) {
    const struct vb_spec_constant *first = &reflection->constants[index], *meant = first;
    bool differs = false;
    for (size_t i = 0; i < reflection->constant_count; i++) {
        const struct vb_spec_constant *other = &reflection->constants[i];
        if (other->id != first->id)
            continue;
        if (i < index)
            return NULL;
        differs |= other->bits != first->bits;
        // A workgroup's size has no name, and a default of 1 that nobody chose.
        if (!*meant->name && (*other->name || other->bits > meant->bits))
            meant = other;
    }
    return differs && first->type ? meant : NULL;
}
