// Any bytes give an error with a message, or a reflection that a caller can trust.
#include "target.h"

#include "spirv/reflect.h"

#include <string.h>

static void check_name(const char name[VB_SPIRV_NAME_SIZE]) {
    REQUIRE(memchr(name, 0, VB_SPIRV_NAME_SIZE));
    for (; *name; name++)
        REQUIRE((unsigned char)*name >= ' ');
}

// The caller writes a value at each offset, in a block of `size` bytes.
static void check_members(struct vb_members members, uint64_t size) {
    for (size_t i = 0; i < members.count; i++) {
        const struct vb_member *member = &members.list[i];
        check_name(member->name);
        REQUIRE(member->name[0] && member->count && member->type < VB_SCALAR_COUNT);
        REQUIRE(member->length && member->count % member->length == 0);
        REQUIRE(!member->is_address || member->type == VB_SCALAR_U64);
        for (uint32_t j = 0; j < member->count; j++)
            REQUIRE(member->offsets[j] + (uint64_t)vb_scalars[member->type].size <= size);
    }
}

static void check(const struct vb_reflection *reflection) {
    check_name(reflection->entry);
    check_members(reflection->push, reflection->push_size);
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const struct vb_binding *at = &reflection->bindings[i];
        check_name(at->name);
        check_members(at->members, at->least_size);
        REQUIRE(!i || at[-1].set < at->set || (at[-1].set == at->set && at[-1].binding < at->binding));
    }
    for (size_t i = 0; i < reflection->constant_count; i++) {
        check_name(reflection->constants[i].name);
        REQUIRE(reflection->constants[i].id != VB_NO_SPEC_ID);
    }
    for (size_t i = 0; i < reflection->extension_count; i++)
        check_name(reflection->extensions[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Aligned, and with no slack in which a read past the end could hide.
    uint32_t *code = malloc(VB_MAX(size, 1));
    REQUIRE(code);
    memcpy(code, data, size);
    struct vb_reflection reflection;
    struct vb_error error = {0};
    if (accepted(vb_reflect(&reflection, (struct vb_reflect_params){code, size}, &error), &error))
        check(&reflection);
    vb_reflection_free(&reflection);
    free(code);
    return 0;
}
