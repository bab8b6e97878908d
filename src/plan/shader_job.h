// A shader job is one variant of a user's shaders as plain data, with every name resolved and every value
// typed. custom/ builds shader jobs. Each becomes a benchmark of one case, with an ordinary plan.
#pragma once

#include "plan/case.h"
#include "plan/contents.h"
#include "plan/plan.h"
#include "spirv/reflect.h"

// A buffer or an image. struct vb_image_plan says how an image's bytes are laid out.
struct vb_resource {
    // The name is a binding such as "0" or "1.2", or comes from a manifest. It seeds random contents.
    char name[VB_SPIRV_NAME_SIZE];
    uint64_t size;
    uint32_t width, height, channels; // 0 for a buffer, except that a texel buffer has channels
    uint32_t depth, layers, levels;   // of an image; each is 0 if it is not given
    bool normalised;                  // the image's format is UNORM or SNORM
    bool linear;                      // a combined image sampler filters it linearly
    bool written;                     // a step may write it
    enum vb_scalar type;              // of its elements or channels; NONE for plain bytes
    enum vb_contents contents;
    uint64_t constant;        // the bits of one element
    struct vb_bytes bytes;    // for VB_CONTENTS_BYTES and VB_CONTENTS_MEMBERS
    struct vb_bytes expected; // the contents after one iteration, if they are known
    struct vb_tolerance tolerance;
    char expected_from[VB_ID_SIZE]; // a file's name with no folder, or another variant's id
    struct vb_shape shape;          // for a .npy dump, which is flat if this does not match `size`
};

struct vb_shader_job_step {
    char name[VB_SPIRV_NAME_SIZE]; // the file's name, without its folder
    struct vb_bytes code;          // SPIR-V that vb_reflect accepts, aligned to 4 bytes
    char entry[VB_SPIRV_NAME_SIZE];
    uint32_t workgroup[3];  // its size after specialization
    uint32_t subgroup_size; // the required one; 0 leaves the choice to the driver
    struct vb_spec_value constants[VB_MAX_CONSTANTS];
    uint32_t constant_count;
    struct vb_layout_plan layout;
    struct vb_step dispatch; // its buffers are indices of resources; lowering gives it its program
};

// A name, and its value as text. Both are borrowed.
struct vb_named_value {
    const char *name, *text;
};

struct vb_named_values {
    const struct vb_named_value *list;
    size_t count;
};

struct vb_shader_job {
    char id[VB_ID_SIZE]; // "shader/NAME/axis=value,..."
    struct vb_resource resources[VB_MAX_BUFFERS];
    struct vb_shader_job_step steps[VB_MAX_STEPS]; // one iteration, with barriers between them
    uint32_t resource_count, step_count;
    uint32_t point;      // the index of its point of the parameters; the variants of one point are adjacent
    bool restore;        // every iteration starts from the initial contents
    double flops, bytes; // the work of one iteration, or 0; the rate uses `flops` if both are given
    struct vb_named_values params, values; // the parameters at that point, and every other named value
};

// Returns the resource's format and sides.
struct vb_image_plan vb_resource_image(const struct vb_resource *resource);

// Returns a benchmark without axes that runs the shader job, which it borrows.
struct vb_bench vb_shader_job_bench(const struct vb_shader_job *shader_job);

// Returns whether any resource has expected contents.
bool vb_shader_job_expects(const struct vb_shader_job *shader_job);

// Fills a record's "axes" and "config", and its "expected_from" if there is any.
void vb_shader_job_describe(const struct vb_shader_job *shader_job, struct vb_details *details);
