#include "plan/program.h"

#include "base/random.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

const struct vb_layout_plan vb_kernel_layout = {
    .bindings = {{0, 0, VB_DESCRIPTOR_STORAGE_BUFFER},
                 {0, 1, VB_DESCRIPTOR_STORAGE_BUFFER},
                 {0, 2, VB_DESCRIPTOR_STORAGE_BUFFER},
                 {0, 3, VB_DESCRIPTOR_STORAGE_BUFFER}},
    .binding_count = VB_KERNEL_BINDINGS,
    .push_size = VB_KERNEL_PUSH_SIZE,
};

uint32_t vb_layout_element(const struct vb_layout_plan *layout, uint32_t slot) {
    const struct vb_layout_binding *bindings = layout->bindings;
    uint32_t first = slot;
    while (first && !memcmp(&bindings[first - 1], &bindings[slot], sizeof *bindings))
        first--;
    return slot - first;
}

// Hashes all that the pipeline is created from, except the shader's code.
static uint64_t hash_create_info(const struct vb_program *program) {
    uint64_t hash = vb_hash(program->subgroup_size, program->entry, strlen(program->entry));
    hash = vb_hash(hash, program->constants, sizeof program->constants);
    hash = vb_hash(hash, program->constant_map, program->constant_count * sizeof *program->constant_map);
    return vb_hash(hash, &program->layout, sizeof program->layout);
}

bool vb_program_equal(const struct vb_program *a, const struct vb_program *b) {
    return a->shader == b->shader && hash_create_info(a) == hash_create_info(b);
}

struct vb_program_key vb_program_key(const struct vb_program *program) {
    uint64_t hash = vb_hash(hash_create_info(program), program->shader->code, program->shader->size);
    struct vb_program_key key;
    VB_FORMAT(key.text, "%016" PRIx64 " %s", hash, program->shader->name);
    return key;
}
