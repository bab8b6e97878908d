// Turns a user's shaders, manifests and flags into shader jobs. docs/reference/shaders.md gives the syntax.
#pragma once

#include "base/process.h"
#include "plan/shader_job.h"

#define VB_MANIFEST_SIZE_LIMIT VB_MIB
#define VB_DATA_SIZE_LIMIT VB_GIB

enum { VB_MAX_VARIANTS = 32 };

// The operands and flags of `vkbench shader`, as they were typed. NULL means that a flag was not given.
struct vb_custom_words {
    struct vb_strings files; // GLSL, SPIR-V or manifests
    struct vb_strings defines, includes, specs, pushes, buffers, expects, dumps;
    struct vb_strings params, conditions, compile_options;
    const char *groups, *invocations, *entry, *subgroup_size, *flops, *bytes, *tolerance, *name;
    bool no_restore, optimise;
    bool compile_only; // nothing will run, so a binding that is not given gets the least that it needs
};

struct vb_dump {
    const char *resource, *path;
};

// What vb_custom_load makes. A zeroed struct is empty.
struct vb_custom {
    // The variants have distinct ids. A resource has the same name, size and contents in each that has it,
    // and its `tolerance` is set even if nothing is expected, for checking against the first.
    struct vb_shader_job *variants;
    size_t count;
    struct vb_dump *dumps; // of the first variant
    size_t dump_count;
    struct vb_text notes; // lines for the user; after a failure, the details that follow its message
    void **blocks;        // the memory that the shader jobs and the dumps point into
    size_t block_count;
};

// Reads, compiles, reflects and checks everything that needs no device. Free `custom` even if this fails.
bool vb_custom_load(struct vb_custom *custom, const struct vb_custom_words *words, struct vb_cancel cancel,
                    struct vb_error *error);
void vb_custom_free(struct vb_custom *custom);
