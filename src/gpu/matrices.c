#include "gpu/features.h"

#ifdef VK_KHR_cooperative_matrix

// volk may be older than the headers, and not know these functions.
#define LOAD(name) (PFN_##name) vkGetInstanceProcAddr(volkGetLoadedInstance(), #name)

// Drivers list a few dozen. A longer list is cut short, which at worst skips a case.
enum { MAX_LISTED = 256 };

// Returns the vb_matrix_type of A and B, or -1 if no kernel uses this combination of component types.
static int matrix_type(VkComponentTypeKHR a, VkComponentTypeKHR b, VkComponentTypeKHR c,
                       VkComponentTypeKHR result) {
    if (a == VK_COMPONENT_TYPE_FLOAT16_KHR && b == a && c == a && result == a)
        return VB_MATRIX_F16_SUMS;
    bool integer = a == VK_COMPONENT_TYPE_SINT8_KHR;
    VkComponentTypeKHR accumulator = integer ? VK_COMPONENT_TYPE_SINT32_KHR : VK_COMPONENT_TYPE_FLOAT32_KHR;
    if (a != b || c != accumulator || result != accumulator)
        return -1;
    switch (a) {
    case VK_COMPONENT_TYPE_FLOAT16_KHR:
        return VB_MATRIX_F16;
    case VK_COMPONENT_TYPE_SINT8_KHR:
        return VB_MATRIX_I8;
#ifdef VK_KHR_shader_bfloat16
    case VK_COMPONENT_TYPE_BFLOAT16_KHR:
        return VB_MATRIX_BF16;
#endif
#ifdef VK_EXT_shader_float8
    case VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT:
        return VB_MATRIX_E4M3;
    case VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT:
        return VB_MATRIX_E5M2;
#endif
    default:
        return -1;
    }
}

static uint64_t volume(struct vb_matrix_shape shape) {
    return (uint64_t)shape.m * shape.n * shape.k;
}

static bool query_subgroup_shapes(VkPhysicalDevice device, struct vb_caps *caps, struct vb_error *error) {
    VkCooperativeMatrixPropertiesKHR list[MAX_LISTED];
    uint32_t count = MAX_LISTED;
    for (uint32_t i = 0; i < count; i++)
        list[i] =
            (VkCooperativeMatrixPropertiesKHR){.sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR query =
        LOAD(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR);
    if (!query)
        return true;
    if (!vb_vk_check(vb_vk_listed(query(device, &count, list)),
                     "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", error))
        return false;
    for (const VkCooperativeMatrixPropertiesKHR *entry = list; entry < list + count; entry++) {
        int type = matrix_type(entry->AType, entry->BType, entry->CType, entry->ResultType);
        struct vb_matrix_shape shape = {entry->MSize, entry->NSize, entry->KSize};
        // The kernels load a matrix's rows and columns in words of 8 or 16 bytes.
        bool words =
            vb_is_power_of_two(shape.n) && vb_is_power_of_two(shape.k) && VB_MIN(shape.n, shape.k) >= 8;
        if (type >= 0 && words && entry->scope == VK_SCOPE_SUBGROUP_KHR && !entry->saturatingAccumulation &&
            volume(shape) > volume(caps->subgroup_matrix[type]))
            caps->subgroup_matrix[type] = shape;
    }
    return true;
}

#ifdef VK_NV_cooperative_matrix2
static bool query_workgroup_shapes(VkPhysicalDevice device, struct vb_caps *caps, struct vb_error *error) {
    VkCooperativeMatrixFlexibleDimensionsPropertiesNV list[MAX_LISTED];
    uint32_t count = MAX_LISTED;
    for (uint32_t i = 0; i < count; i++)
        list[i] = (VkCooperativeMatrixFlexibleDimensionsPropertiesNV){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV};
    PFN_vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV query =
        LOAD(vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV);
    if (!query)
        return true;
    if (!vb_vk_check(vb_vk_listed(query(device, &count, list)),
                     "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV", error))
        return false;
    for (const VkCooperativeMatrixFlexibleDimensionsPropertiesNV *entry = list; entry < list + count;
         entry++) {
        int type = matrix_type(entry->AType, entry->BType, entry->CType, entry->ResultType);
        if (type < 0 || entry->scope != VK_SCOPE_WORKGROUP_KHR || entry->saturatingAccumulation)
            continue;
        struct vb_matrix_shape shape = {entry->MGranularity, entry->NGranularity, entry->KGranularity};
        for (uint32_t i = 0; i < VB_MATRIX_WORKGROUPS; i++) {
            struct vb_matrix_shape *known = &caps->workgroup_matrix[type][i];
            if (entry->workgroupInvocations == 1U << i && (!known->m || volume(shape) < volume(*known)))
                *known = shape;
        }
    }
    return true;
}
#endif

#endif

bool vb_matrices_query(VkPhysicalDevice device, struct vb_caps *caps, struct vb_error *error) {
    (void)device, (void)caps, (void)error; // old Vulkan headers have neither extension
#ifdef VK_KHR_cooperative_matrix
    if (caps->has[VB_COOPERATIVE_MATRIX] && !query_subgroup_shapes(device, caps, error))
        return false;
#endif
#ifdef VK_NV_cooperative_matrix2
    if (caps->has[VB_MATRIX_FLEXIBLE] && !query_workgroup_shapes(device, caps, error))
        return false;
#endif
    return true;
}
