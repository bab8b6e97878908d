// The optional features that kernels use. One table serves to query them and to enable them, so nothing
// else is ever enabled: robustBufferAccess, for one, would slow every kernel.
#pragma once

#include "gpu/physical.h"

struct vb_features {
    VkPhysicalDeviceFeatures2 core; // the head of the chain
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types;
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroup_size;
    VkPhysicalDeviceShaderAtomicInt64Features atomic64;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT atomic_float2;
    VkPhysicalDeviceShaderFloat16Int8Features float16;
    VkPhysicalDeviceShaderIntegerDotProductFeaturesKHR integer_dot;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline;
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDeviceVulkanMemoryModelFeatures memory_model;
    VkPhysicalDeviceMaintenance4Features maintenance4;
#ifdef VK_KHR_cooperative_matrix
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrix;
#endif
#ifdef VK_NV_cooperative_matrix2
    VkPhysicalDeviceCooperativeMatrix2FeaturesNV matrix2;
#endif
#ifdef VK_KHR_shader_bfloat16
    VkPhysicalDeviceShaderBfloat16FeaturesKHR bfloat16;
#endif
#ifdef VK_EXT_shader_float8
    VkPhysicalDeviceShaderFloat8FeaturesEXT float8;
#endif
    VkPhysicalDeviceBufferDeviceAddressFeatures address;
    VkPhysicalDeviceVariablePointersFeatures pointers;
    VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR shared_layout;
    VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR control_flow;
    VkPhysicalDeviceScalarBlockLayoutFeatures scalar_layout;
    VkPhysicalDeviceUniformBufferStandardLayoutFeatures uniform_layout;
    VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeaturesKHR zeroed;
#ifdef VK_KHR_shader_subgroup_rotate
    VkPhysicalDeviceShaderSubgroupRotateFeaturesKHR rotate;
#endif
#ifdef VK_KHR_shader_expect_assume
    VkPhysicalDeviceShaderExpectAssumeFeaturesKHR expect;
#endif
#ifdef VK_KHR_shader_float_controls2
    VkPhysicalDeviceShaderFloatControls2FeaturesKHR float_controls2;
#endif
#ifdef VK_KHR_shader_maximal_reconvergence
    VkPhysicalDeviceShaderMaximalReconvergenceFeaturesKHR reconvergence;
#endif
    const char *extensions[64];
    uint32_t extension_count;
};

// Puts `link` into the pNext chain of `head`.
void vb_chain(void *head, void *link);

// Sets device->caps.has.
void vb_features_query(struct vb_physical *device);

// What to pass to vkCreateDevice. Of the features that only shader jobs need, it has the `wanted` ones.
void vb_features_request(struct vb_features *features, const struct vb_physical *device,
                         const bool wanted[VB_FEATURE_COUNT]);
