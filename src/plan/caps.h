// What a device can do, as plain data.
#pragma once

#include "base/common.h"

enum vb_feature {
    VB_STORAGE_16,
    VB_FLOAT_64,
    VB_INT_64,
    VB_SUBGROUP_BALLOT,
    VB_SUBGROUP_SHUFFLE,
    VB_SUBGROUP_ARITHMETIC,
    VB_SUBGROUP_EXTENDED_TYPES,
    VB_SUBGROUP_SIZE_CONTROL,
    VB_FULL_SUBGROUPS,
    VB_BUFFER_ATOMIC_U64,
    VB_BUFFER_ATOMIC_F32,
    VB_BUFFER_ATOMIC_F32_ADD,
    VB_BUFFER_ATOMIC_F32_MIN,
    VB_BUFFER_ATOMIC_F64_ADD,
    VB_SHARED_ATOMIC_U64,
    VB_SHARED_ATOMIC_F32,
    VB_SHARED_ATOMIC_F32_ADD,
    VB_SHARED_ATOMIC_F32_MIN,
    VB_FLOAT_16,
    VB_INTEGER_DOT,
    VB_SUBGROUP_CLOCK,
    VB_DEVICE_CLOCK,
    VB_TIMELINE_SEMAPHORE,
    VB_CALIBRATED_TIMESTAMPS,
    VB_EXECUTABLE_INFO,
    VB_STORAGE_8,
    VB_INT_8,
    VB_MEMORY_MODEL,
    VB_MEMORY_MODEL_DEVICE_SCOPE,
    VB_SPIRV_1_6,
    VB_COOPERATIVE_MATRIX,
    VB_MATRIX_WORKGROUP_SCOPE,
    VB_MATRIX_FLEXIBLE,
    VB_MATRIX_TENSORS,
    VB_BFLOAT_16,
    VB_BFLOAT_16_MATRIX,
    VB_FLOAT_8,
    VB_FLOAT_8_MATRIX,
    // Only a user's shader needs the rest, and they are enabled only for one.
    VB_DEVICE_ADDRESS,
    VB_INT_16,
    VB_UNIFORM_16,
    VB_PUSH_16,
    VB_UNIFORM_8,
    VB_PUSH_8,
    VB_READ_WITHOUT_FORMAT,
    VB_WRITE_WITHOUT_FORMAT,
    VB_EXTENDED_FORMATS,
    VB_GATHER_EXTENDED,
    VB_BUFFER_POINTERS,
    VB_VARIABLE_POINTERS,
    VB_SHARED_LAYOUT,
    VB_SHARED_LAYOUT_8,
    VB_SHARED_LAYOUT_16,
    VB_UNIFORM_CONTROL_FLOW,
    VB_BUFFER_ATOMIC_F16_ADD,
    VB_BUFFER_ATOMIC_F16_MIN,
    VB_BUFFER_ATOMIC_F64_MIN,
    VB_BUFFER_ATOMIC_F16,
    VB_BUFFER_ATOMIC_F64,
    VB_SHARED_ATOMIC_F16,
    VB_SHARED_ATOMIC_F16_ADD,
    VB_SHARED_ATOMIC_F16_MIN,
    VB_SHARED_ATOMIC_F64,
    VB_SHARED_ATOMIC_F64_ADD,
    VB_SHARED_ATOMIC_F64_MIN,
    VB_IMAGE_ATOMIC_F32,
    VB_IMAGE_ATOMIC_F32_ADD,
    VB_IMAGE_ATOMIC_F32_MIN,
    VB_MATRIX_REDUCTIONS,
    VB_MATRIX_CONVERSIONS,
    VB_MATRIX_PER_ELEMENT,
    VB_MATRIX_BLOCK_LOADS,
    VB_BFLOAT_16_DOT,
    VB_SUBGROUP_ROTATE,
    VB_EXPECT_ASSUME,
    VB_FLOAT_CONTROLS_2,
    VB_RECONVERGENCE,
    VB_SUBGROUP_VOTE,
    VB_SUBGROUP_RELATIVE,
    VB_SUBGROUP_CLUSTERED,
    VB_SUBGROUP_QUAD,
    VB_SPIRV_1_4,
    VB_SPIRV_1_5,
    VB_FLOAT_CONTROLS,
    VB_NON_SEMANTIC,
    VB_OLD_BALLOT,
    VB_OLD_VOTE,
    VB_SUBGROUP_PARTITIONED,
    VB_NON_UNIFORM,
    VB_DECORATE_STRING,
    VB_HLSL_FUNCTIONALITY,
    VB_USER_TYPE,
    // No capability tells of these, so any shader job enables those that the device has.
    VB_SCALAR_LAYOUT,
    VB_UNIFORM_LAYOUT,
    VB_ZEROED_SHARED,
    VB_FEATURE_COUNT
};

#define VB_FIRST_SHADER_JOB_FEATURE VB_DEVICE_ADDRESS
#define VB_FIRST_UNDECLARED_FEATURE VB_SCALAR_LAYOUT

// What a shader may bind. Each has a limit.
enum vb_descriptor {
    VB_STORAGE_BUFFERS,
    VB_UNIFORM_BUFFERS,
    VB_STORAGE_IMAGES,
    VB_SAMPLED_IMAGES,
    VB_SAMPLERS,
    VB_RESOURCES, // all but the samplers
    VB_DESCRIPTOR_COUNT
};

// In SPIR-V's order: denormals preserved and flushed, signed zeros preserved, rounding to even and to zero.
enum { VB_FLOAT_MODES = 5 };

// In order of preference.
enum vb_device_type { VB_DISCRETE, VB_INTEGRATED, VB_VIRTUAL, VB_OTHER, VB_SOFTWARE, VB_DEVICE_TYPE_COUNT };

enum { VB_VENDOR_AMD = 0x1002, VB_VENDOR_NVIDIA = 0x10de, VB_VENDOR_INTEL = 0x8086 };

// Of the factors of a cooperative matrix product. i8 is summed in i32, and the rest in f32.
enum vb_matrix_type {
    VB_MATRIX_F16,
    VB_MATRIX_I8,
    VB_MATRIX_BF16,
    VB_MATRIX_E4M3,
    VB_MATRIX_E5M2,
    VB_MATRIX_TYPE_COUNT
};

enum { VB_MATRIX_WORKGROUPS = 11 };

// m x k times k x n. Zeroed where the driver lists none.
struct vb_matrix_shape {
    uint32_t m, n, k;
};

struct vb_caps {
    enum vb_device_type type;
    uint32_t vendor;
    bool has[VB_FEATURE_COUNT];
    uint32_t max_invocations, max_shared_bytes, max_groups[3];
    uint32_t max_workgroup[3], max_sets, max_descriptors[VB_DESCRIPTOR_COUNT];
    uint32_t max_push_bytes, max_uniform_range, max_image_side;
    uint32_t float_modes[VB_FLOAT_MODES]; // the widths that have each: 16 | 32 | 64
    uint32_t subgroup_size, min_subgroup_size, max_subgroup_size, max_subgroups;
    uint32_t compute_units;       // SMs, compute units or shader cores; 0 where Vulkan does not tell
    uint32_t max_loop_iterations; // of one invocation in all; 0 where the driver sets no limit
    uint64_t max_storage_range, max_allocation;
    uint64_t memory;                                              // what our buffers may take at one time
    struct vb_matrix_shape subgroup_matrix[VB_MATRIX_TYPE_COUNT]; // the largest listed
    // What a product's dimensions must be multiples of, by the log2 of the workgroup's size.
    struct vb_matrix_shape workgroup_matrix[VB_MATRIX_TYPE_COUNT][VB_MATRIX_WORKGROUPS];
    bool scalar_loads; // a software driver that makes one plain load where all lanes have the same address
    bool separates_chains; // its compiler puts independent chains of arithmetic one after the other
    bool matrices_unknown; // the driver has them, but this build's headers cannot ask about them
};

// As the Vulkan specification names them.
extern const char *const vb_feature_names[VB_FEATURE_COUNT];
extern const char *const vb_device_type_names[VB_DEVICE_TYPE_COUNT];
