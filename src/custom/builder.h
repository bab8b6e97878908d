// One variant, on its way from statements to a shader job. Private to custom/.
#pragma once

#include "custom/compile.h"
#include "custom/description.h"

// A shader, compiled with one set of defines.
struct vb_compiled {
    struct vb_compiled *next;
    struct vb_source source;
    const char *entry; // NULL if none was asked for
    struct vb_bytes code;
    struct vb_reflection reflection;
};

// In the order that an id has them.
enum vb_id_rank { VB_RANK_CANDIDATE, VB_RANK_DEFINE, VB_RANK_CONSTANT, VB_RANK_PUSH, VB_RANK_DISPATCH };

struct vb_id_part {
    enum vb_id_rank rank;
    const char *name;
    struct vb_strings values; // of each step that has it
};

struct vb_builder {
    struct vb_description *all;
    struct vb_shader_job *shader_job;
    uint32_t candidate, step;
    const struct vb_compiled *modules[VB_SHADER_JOB_STEPS];
    const struct vb_statement
        *origins[VB_SHADER_JOB_RESOURCES]; // NULL for a resource that no statement describes
    struct vb_id_part *parts;
    size_t part_count;
};

// modules.c
bool vb_is_glsl(const char *path);
bool vb_compile_step(struct vb_builder *builder); // for the current step
void vb_compiled_free(struct vb_description *all);

// bindings.c
struct vb_word vb_binding_number(const struct vb_binding *binding); // "0" or "1.2"
bool vb_binding_is_called(const struct vb_binding *binding, const char *name);
bool vb_binding_is_image(const struct vb_binding *binding);
bool vb_bind_step(struct vb_builder *builder);

// By its own name, or that of a binding so far. NULL if there is none.
struct vb_resource *vb_resource_find(struct vb_builder *builder, const char *name);

// The same, but it adds a described buffer that nothing has used yet. `*found` is NULL if there is none.
bool vb_resource_take(struct vb_builder *builder, const char *name, struct vb_resource **found);

// values.c
bool vb_set_constants(struct vb_builder *builder);
bool vb_set_dispatch(struct vb_builder *builder);

// members.c. `block` is NULL for the push constants, and else is held by the resource `into`.
bool vb_set_members(struct vb_builder *builder, const struct vb_binding *block, uint32_t into,
                    uint8_t *bytes);
struct vb_statement *vb_member_given(struct vb_builder *builder, const struct vb_binding *block);

// naming.c
struct vb_word vb_show_scalar(enum vb_scalar type, const void *at);
void vb_id_add(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value);
void vb_id_finish(struct vb_builder *builder);
void vb_candidates_tell_apart(struct vb_description *all);

// advice.c. These put what the shaders expect in the notes, and return false.
bool vb_fail_missing(struct vb_builder *builder, const char *what);
bool vb_fail_unknown(struct vb_description *all, const struct vb_statement *said);
bool vb_fail_no_buffer(struct vb_description *all, const struct vb_statement *said, const char *name);

// The least that suits a binding, or with `roomy` enough to start from: "f32[1Mi]".
const char *vb_contents_for(struct vb_description *all, const struct vb_binding *binding, bool roomy);
