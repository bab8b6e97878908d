// Turns a user's shaders, manifests and flags into shader jobs. docs/reference/shaders.md gives the syntax.
#pragma once

#include "base/process.h"
#include "plan/shader_job.h"

#define VB_MANIFEST_SIZE_LIMIT VB_MIB
#define VB_DATA_SIZE_LIMIT VB_GIB

enum {
    VB_MAX_VARIANTS = 32, // at one point of the parameters
    VB_MAX_POINTS = 256,
    VB_MAX_SHADER_JOBS = 1024,   // at all the points together
    VB_MAX_SPACE_SIZE = 1 << 20, // the variants at one point that --where or a search may choose from
};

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
    uint32_t point; // it is a dump of the first variant at this point
};

// What vb_custom_load makes. A zeroed struct is empty.
struct vb_custom {
    // The variants have distinct ids, and are in the order of their points. Within a point, a resource has
    // the same name, size and contents in each that has it, unless it is scratch that starts as zeros. Its
    // `tolerance` is set even if nothing is expected, for checking against the first.
    struct vb_shader_job *variants;
    size_t count;
    size_t *operands; // for each variant, the index of the file that it comes from
    uint32_t point_count;
    struct vb_dump *dumps;
    size_t dump_count;
    struct vb_strings inputs; // the path of every file that was read, includes among them
    struct vb_text notes;     // lines for the user; after a failure, the details that follow its message
    void **blocks;            // the memory that the shader jobs and the dumps point into
    size_t block_count;
};

// Reads, compiles, reflects and checks everything that needs no device. Free `custom` even if this fails.
bool vb_custom_load(struct vb_custom *custom, const struct vb_custom_words *words, struct vb_cancel cancel,
                    struct vb_error *error);
void vb_custom_free(struct vb_custom *custom);

// Fails if another output of the run, at `path`, is one of the inputs or dumps. `writer` names that output.
bool vb_custom_protect(const struct vb_custom *custom, const char *path, const char *writer,
                       struct vb_error *error);
