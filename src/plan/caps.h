// What a device can do, as plain data.
#pragma once

#include "base/common.h"
#include "base/shader_terms.h"

enum vb_feature {
#define VB_FEATURE(id, name) id,
#include "plan/feature_list.h"
#undef VB_FEATURE
    VB_FEATURE_COUNT
};

// The groups of plan/feature_list.h start at these features.
#define VB_FIRST_FEATURE_ON_REQUEST VB_DEVICE_ADDRESS
#define VB_FIRST_EXTENSION_FEATURE VB_FLOAT_CONTROLS
#define VB_FIRST_UNDECLARED_FEATURE VB_SCALAR_LAYOUT

// The device's maxPerStage limits on descriptors.
enum vb_descriptor_limit {
    VB_STORAGE_BUFFERS,
    VB_UNIFORM_BUFFERS,
    VB_STORAGE_IMAGES,
    VB_SAMPLED_IMAGES,
    VB_SAMPLERS,
    VB_RESOURCES, // every descriptor that is not a sampler
    VB_DESCRIPTOR_LIMIT_COUNT
};

// The default device is the first of the earliest type here.
enum vb_device_type { VB_DISCRETE, VB_INTEGRATED, VB_VIRTUAL, VB_OTHER, VB_SOFTWARE, VB_DEVICE_TYPE_COUNT };

// The queues that a run may have. Cases use the main one, unless they say otherwise.
enum vb_queue {
    VB_MAIN_QUEUE,
    VB_SECOND_COMPUTE_QUEUE,  // of the main queue's family, if that has two
    VB_TRANSFER_QUEUE,        // of a family with neither compute nor graphics, which is a copy engine
    VB_SECOND_TRANSFER_QUEUE, // of the same family
    VB_QUEUE_COUNT
};

enum { VB_VENDOR_AMD = 0x1002, VB_VENDOR_NVIDIA = 0x10de, VB_VENDOR_INTEL = 0x8086 };

// The component type of A and B in a cooperative matrix product. i8 accumulates in i32, and the rest in f32
// unless they say otherwise.
enum vb_matrix_type {
    VB_MATRIX_F16,
    VB_MATRIX_I8,
    VB_MATRIX_BF16,
    VB_MATRIX_E4M3,
    VB_MATRIX_E5M2,
    VB_MATRIX_F16_SUMS, // f16 that accumulates in f16
    VB_MATRIX_TYPE_COUNT
};

// Workgroup-scope matrices are looked up for workgroups of 1, 2, 4 and so on to 1024 invocations.
enum { VB_MATRIX_WORKGROUPS = 11 };

// A is m x k, and B is k x n. All three are 0 where the driver lists no shape.
struct vb_matrix_shape {
    uint32_t m, n, k;
};

struct vb_caps {
    enum vb_device_type type;
    uint32_t vendor;
    bool has[VB_FEATURE_COUNT];
    uint32_t max_invocations, max_shared_bytes, max_groups[3];
    uint32_t max_workgroup[3], max_sets, max_descriptors[VB_DESCRIPTOR_LIMIT_COUNT];
    uint32_t max_push_bytes, max_uniform_range, max_image_side;
    uint32_t max_3d_side, max_cube_side, max_image_layers, max_buffer_texels;
    uint32_t float_modes[VB_FLOAT_MODES]; // for each mode, the bitwise or of the widths that have it
    uint32_t subgroup_size, min_subgroup_size, max_subgroup_size, max_subgroups;
    uint32_t compute_units;       // SMs, compute units or shader cores; 0 where Vulkan does not tell
    uint32_t max_loop_iterations; // over all loops of one invocation; 0 if the driver sets no limit
    uint64_t max_storage_range, max_allocation;
    uint64_t memory;                                              // the most that buffers may take at once
    struct vb_matrix_shape subgroup_matrix[VB_MATRIX_TYPE_COUNT]; // the largest shape that is listed
    // The granularity of a product's dimensions, indexed by the log2 of the workgroup size.
    struct vb_matrix_shape workgroup_matrix[VB_MATRIX_TYPE_COUNT][VB_MATRIX_WORKGROUPS];
    // The most that one buffer may take of device-local memory that the host can map; 0 if there is none.
    uint64_t mappable_memory;
    bool has_queue[VB_QUEUE_COUNT];
    bool scalar_loads;     // a software driver makes one scalar load if all invocations have one address
    bool separates_chains; // its compiler does not interleave independent chains of arithmetic
    bool matrices_unknown; // the driver has cooperative matrices, but this build's Vulkan headers do not
};

extern const char *const vb_feature_names[VB_FEATURE_COUNT];
extern const char *const vb_device_type_names[VB_DEVICE_TYPE_COUNT];
