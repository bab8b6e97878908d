// A program is all that a compute pipeline is created from: a shader, its entry point, its specialization
// constants and its pipeline layout.
#pragma once

#include "base/shader_terms.h"
#include "plan/shader.h"

enum { VB_MAX_SETS = 8, VB_MAX_BINDINGS = 32, VB_MAX_CONSTANTS = 64, VB_MAX_PUSH_SIZE = 256 };

// Every embedded shader has the same interface: storage buffers or images at the first bindings of set 0,
// 32-bit specialization constants with ids from 0, the salt (gpu/pipeline.h), and a block of push constants.
enum { VB_KERNEL_BINDINGS = 4, VB_KERNEL_CONSTANTS = 13, VB_KERNEL_SALT_ID = 99, VB_KERNEL_PUSH_SIZE = 128 };

// A pipeline layout. Unused bindings are zero and there is no padding, so memcmp can compare two.
// It has an entry for each descriptor, so the elements of an array are equal entries in a row.
struct vb_layout_plan {
    struct vb_layout_binding {
        uint32_t set, binding;
        enum vb_descriptor_type type;
    } bindings[VB_MAX_BINDINGS];
    uint32_t binding_count;
    uint32_t push_size; // a multiple of 4
};

// Returns the index in its array of the layout's descriptor `slot`, or 0 if it is not in an array.
uint32_t vb_layout_element(const struct vb_layout_plan *layout, uint32_t slot);

// The layout of every embedded shader that has no image.
extern const struct vb_layout_plan vb_kernel_layout;

// The specialization constant `id` takes its `size` bytes from the program's constants[word] onwards.
struct vb_constant_entry {
    uint32_t id;
    uint16_t word, size;
};

struct vb_program {
    const struct vb_shader *shader;
    // The values of the specialization constants, which an embedded shader's ids index. The first word is
    // always the number of invocations in a workgroup.
    uint32_t constants[1 + 2 * VB_MAX_CONSTANTS];
    uint32_t subgroup_size; // the required one; 0 leaves the choice to the driver
    uint64_t shared_bytes;
    uint64_t loop_iterations; // the most that one invocation makes, if that is known and can be many

    // vb_plan_program sets the rest for an embedded shader.
    const char *entry;
    struct vb_constant_entry constant_map[VB_MAX_CONSTANTS];
    uint32_t constant_count;
    struct vb_layout_plan layout;
    uint32_t salt_id;    // the id of the specialization constant that carries the salt
    bool reads_salt;     // the shader's code depends on the salt, so a fresh one is sure to compile cold
    bool full_subgroups; // the pipeline is created with REQUIRE_FULL_SUBGROUPS
};

// Returns whether two programs point to the same shader and give the same pipeline.
bool vb_program_equal(const struct vb_program *a, const struct vb_program *b);

struct vb_program_key {
    char text[160];
};

// Returns a string that is equal for programs that give the same pipeline, even in different plans.
struct vb_program_key vb_program_key(const struct vb_program *program);
