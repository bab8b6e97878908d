// The terms of Vulkan that reflection and plans share.
#pragma once

// The values are those of VkDescriptorType.
enum vb_descriptor_type {
    VB_DESCRIPTOR_SAMPLER = 0,
    VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 1,
    VB_DESCRIPTOR_SAMPLED_IMAGE = 2,
    VB_DESCRIPTOR_STORAGE_IMAGE = 3,
    VB_DESCRIPTOR_UNIFORM_TEXEL_BUFFER = 4,
    VB_DESCRIPTOR_STORAGE_TEXEL_BUFFER = 5,
    VB_DESCRIPTOR_UNIFORM_BUFFER = 6,
    VB_DESCRIPTOR_STORAGE_BUFFER = 7, // also the old BufferBlock
    VB_DESCRIPTOR_TYPE_END
};

// How a shader sees an image.
enum vb_view_type { VB_VIEW_2D, VB_VIEW_2D_ARRAY, VB_VIEW_3D, VB_VIEW_CUBE };

// The float controls, in SPIR-V's order: DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve,
// RoundingModeRTE and RoundingModeRTZ.
enum { VB_FLOAT_MODES = 5 };
