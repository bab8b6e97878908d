// Any bytes give an error with a message, or a reflection that a caller can trust.
#include "target.h"

#include "spirv/instrument.h"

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

static struct vb_bound find_bound(const void *context, uint32_t set, uint32_t binding) {
    (void)context, (void)set, (void)binding;
    return (struct vb_bound){.count = 1, .smallest = 256};
}

// Only a module that has been reflected is ever given bounds checks.
static void check_instrumenting(struct vb_reflect_params module) {
    struct vb_instrument_params params = {module, .log_binding = 100, .addressed_sizes = {256},
                                          .addressed_count = 1, .find_bound = find_bound};
    struct vb_text code = {0};
    struct vb_bounds_sites sites = {0};
    struct vb_error error = {0};
    if (accepted(vb_instrument(&params, &code, &sites, &error), &error))
        REQUIRE(code.length % 4 == 0 && sites.count <= VB_BOUNDS_MAX_SITES);
    vb_text_free(&code);
    free(sites.list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Aligned, and with no slack in which a read past the end could hide.
    uint32_t *code = malloc(VB_MAX(size, 1));
    REQUIRE(code);
    memcpy(code, data, size);
    struct vb_reflection reflection;
    struct vb_error error = {0};
    struct vb_reflect_params module = {code, size};
    if (accepted(vb_reflect(&reflection, module, &error), &error)) {
        check(&reflection);
        check_instrumenting(module);
    }
    vb_reflection_free(&reflection);
    free(code);
    return 0;
}
