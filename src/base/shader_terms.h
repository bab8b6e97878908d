// The terms of Vulkan that reflection and plans share.
#pragma once

// The values are those of VkDescriptorType. Every image is 2D, with one layer and one sample.
enum vb_descriptor_type {
    VB_DESCRIPTOR_SAMPLER = 0,
    VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER = 1,
    VB_DESCRIPTOR_SAMPLED_IMAGE = 2,
    VB_DESCRIPTOR_STORAGE_IMAGE = 3,
    VB_DESCRIPTOR_UNIFORM_BUFFER = 6,
    VB_DESCRIPTOR_STORAGE_BUFFER = 7, // also the old BufferBlock
    VB_DESCRIPTOR_TYPE_END
};

// The float controls, in SPIR-V's order: DenormPreserve, DenormFlushToZero, SignedZeroInfNanPreserve,
// RoundingModeRTE and RoundingModeRTZ.
enum { VB_FLOAT_MODES = 5 };
