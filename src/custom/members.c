// Sets the members of push constants and uniform blocks, to numbers or to the addresses of buffers.
#include "custom/builder.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

struct member_target {
    struct vb_builder *builder;
    const struct vb_member *member;
    struct vb_address place; // says which block this is; its resource and offset are not set
    uint8_t *bytes;
};

// If `name` is the member's own, returns the index after it, such as "[2]" or "". Otherwise returns NULL. A
// member with no name goes by its offset.
static const char *after_own_name(const struct vb_member *member, const char *name) {
    size_t length = strlen(member->name);
    if (strncmp(name, member->name, length))
        return NULL;
    name += length;
    size_t digits = *name == '[' ? strspn(name + 1, "0123456789") : 0;
    bool is_index = digits && !strcmp(name + 1 + digits, "]");
    return !*name || is_index ? name : NULL;
}

static const char *after_prefix(const char *prefix, const struct vb_member *member, const char *name) {
    size_t length = strlen(prefix);
    if (!length || strncmp(name, prefix, length) || name[length] != '.')
        return NULL;
    return after_own_name(member, name + length + 1);
}

static bool has_member(struct vb_members members, const char *name) {
    for (size_t i = 0; i < members.count; i++)
        if (after_own_name(&members.list[i], name))
            return true;
    return false;
}

// Does the same as after_own_name, but the name may start with its block's name or binding, or with "push."
// for a push constant. A member's own name comes first: in HLSL's `cbuffer ubo { UBO ubo; }`, it starts with
// "ubo.".
static const char *after_name(const struct vb_builder *builder, const struct vb_binding *block,
                              const struct vb_member *member, const char *name) {
    const char *index = after_own_name(member, name);
    if (index)
        return index;
    index = after_prefix(block ? block->name : "push", member, name);
    if (!index && block)
        index = after_prefix(vb_binding_number(block).text, member, name);
    return index && !has_member(block ? block->members : builder->reflection->push, name) ? index : NULL;
}

struct vb_shader_option *vb_member_given(struct vb_builder *builder, const struct vb_binding *block) {
    struct vb_shader_option *option = NULL;
    while ((option = vb_option_next(builder, VB_OPTION_PUSH, option)))
        for (size_t i = 0; i < block->members.count; i++)
            if (after_name(builder, block, &block->members.list[i], option->name))
                return option;
    return NULL;
}

// Forgets an address that an earlier option put at `offset`.
static void clear_address(const struct member_target *target, uint32_t offset) {
    struct vb_step *step = &target->builder->step->dispatch;
    for (uint32_t i = 0; i < step->address_count; i++) {
        struct vb_address *at = &step->addresses[i];
        if (at->offset == offset && at->in_block == target->place.in_block && at->into == target->place.into)
            *at = step->addresses[--step->address_count];
    }
}

static void set_address(const struct member_target *target, const struct vb_shader_option *option,
                        uint32_t offset, const char *name) {
    struct vb_builder *builder = target->builder;
    struct vb_step *step = &builder->step->dispatch;
    memset(target->bytes + offset, 0, sizeof(uint64_t));
    if (!strcmp(name, "null"))
        return;
    name += *name == '&';
    struct vb_shader_option *buffer = vb_buffer_option(builder, name);
    struct vb_resource *resource =
        buffer ? vb_resource_of_option(builder, buffer) : vb_resource_find(builder, name);
    if (!resource) {
        if (!builder->loader->compile_only)
            vb_report_no_buffer(option, name);
    } else if (resource->width) {
        vb_option_error(option, "%s is an image, which has no address", resource->name);
    } else if (step->address_count == VB_MAX_ADDRESSES) {
        vb_option_error(option, "there are more addresses than the limit of %d", VB_MAX_ADDRESSES);
    } else {
        resource->written = true;
        struct vb_address *address = &step->addresses[step->address_count++];
        *address = target->place;
        address->resource = (uint32_t)(resource - builder->job->resources);
        address->offset = offset;
    }
}

// Shaders also take an address as a uint64_t or a uvec2, and cast it. For such a member, only a value that
// looks like a name, and is not an expression, is taken for a buffer.
static bool names_buffer(struct vb_builder *builder, const struct vb_shader_option *option,
                         const char *text) {
    if (*text != '_' && !isalpha((unsigned char)*text))
        return *text == '&';
    return vb_buffer_option(builder, text) || vb_resource_find(builder, text) ||
           !vb_option_is_expression(option, text);
}

static void set_scalar(const struct member_target *target, const struct vb_shader_option *option,
                       uint32_t offset, const char *text) {
    enum vb_scalar type = target->member->type;
    // A block holds a bool as a uint.
    bool is_bool = type == VB_SCALAR_U32 && (!strcmp(text, "true") || !strcmp(text, "false"));
    clear_address(target, offset);
    if (target->member->is_address || (type == VB_SCALAR_U64 && names_buffer(target->builder, option, text)))
        set_address(target, option, offset, text);
    else if (!vb_option_number(option, is_bool ? VB_SCALAR_BOOL : type, text, target->bytes + offset))
        vb_option_error(option, "\"%.100s\" is not a value of type %s", text, vb_scalars[type].name);
}

static void set_member(const struct member_target *target, const struct vb_shader_option *option,
                       const char *index) {
    const struct vb_member *member = target->member;
    size_t count = *index ? member->count / member->length : member->count;
    uint64_t element = *index ? strtoull(index + 1, NULL, 10) : 0;
    if (!member->type)
        vb_option_error(option, "vkbench cannot give a member of this type");
    if (element >= member->length) {
        vb_option_error(option, "the last index of %s is %" PRIu32, member->name, member->length - 1);
        return;
    }
    const uint32_t *offsets = member->offsets + element * count;
    bool is_uvec2 = member->type == VB_SCALAR_U32 && count == 2 && offsets[1] == offsets[0] + 4;
    if (is_uvec2 && option->values.count == 1 &&
        names_buffer(target->builder, option, option->values.list[0])) {
        clear_address(target, offsets[0]);
        set_address(target, option, offsets[0], option->values.list[0]);
    } else if (option->values.count != count) {
        vb_option_error(option, "it takes %zu %s of type %s, not %zu", count, count == 1 ? "value" : "values",
                        vb_scalars[member->type].name, option->values.count);
    } else {
        for (size_t i = 0; i < count; i++)
            set_scalar(target, option, offsets[i], option->values.list[i]);
    }
}

// A member that is all zeros is left out of the id, as it is when it is not given. The record still has it.
static void name_member(const struct member_target *target) {
    const struct vb_member *member = target->member;
    struct vb_text shown = {0};
    bool zero = true;
    for (size_t i = 0; i < member->count; i++) {
        struct vb_word value = vb_show_scalar(member->type, target->bytes + member->offsets[i]);
        zero &= !strcmp(value.text, "0");
        vb_text_add(&shown, "%s%s", i ? "_" : "", value.text);
    }
    struct vb_loader *loader = target->builder->loader;
    const char *value = vb_keep_text(loader, shown);
    const char *name = *member->name == '@' ? vb_keep_format(loader, "at%s", member->name + 1) : member->name;
    if (zero)
        vb_id_add_hidden(target->builder, VB_RANK_PUSH, name, value);
    else
        vb_id_add(target->builder, VB_RANK_PUSH, name, value);
}

void vb_set_members(struct vb_builder *builder, const struct vb_binding *block, uint32_t into,
                    uint8_t *bytes) {
    struct vb_loader *loader = builder->loader;
    struct vb_members members = block ? block->members : builder->reflection->push;
    struct member_target target = {builder, .place = {.in_block = block != NULL, .into = into}};
    target.bytes = bytes;
    char omitted[400] = "";
    for (size_t i = 0; i < members.count; i++) {
        target.member = &members.list[i];
        bool given = false;
        struct vb_shader_option *option = NULL;
        while ((option = vb_option_next(builder, VB_OPTION_PUSH, option))) {
            const char *index = after_name(builder, block, target.member, option->name);
            if (!index)
                continue;
            set_member(&target, option, index);
            option->used = given = true;
        }
        size_t length = strlen(omitted);
        if (given)
            name_member(&target);
        else if (target.member->is_address && !loader->compile_only)
            vb_report_missing(builder, vb_keep_format(loader, "the address %s", target.member->name));
        else if (length + VB_SPIRV_NAME_SIZE + 8 < sizeof omitted)
            VB_EXTEND(omitted, "%s%s", length ? ", " : "", target.member->name);
        else if (omitted[length - 1] != '.')
            VB_EXTEND(omitted, ", ...");
    }
    if (*omitted && !loader->compile_only && !vb_loader_failed(loader))
        vb_note(loader, "%s: %s that are not given are 0: %s", builder->step->name,
                block ? "members of a uniform block" : "push constants", omitted);
}
