// card.h describes the setting. AMD's and Intel's figures are those that RADV and ANV report, except that
// ANV 25.0 lists no f16 sums. Every card has them here, so that they run in each shape.
#include "layer/layer.h"
#include "spirv/names.h"

#include <stdlib.h>
#include <string.h>

// The optional features that some of these cards lack.
enum {
    FLOAT_64 = 1,
    SHARED_ATOMIC_U64 = 2,
    SHARED_ATOMIC_F32_ADD = 4,
    BUFFER_ATOMIC_F32_ADD = 8,
    BUFFER_ATOMIC_F64_ADD = 16,
    ATOMIC_F32_MIN = 32,
    SMALL_FLOATS = 64, // cooperative matrices of bf16 and e4m3, and dot products of bf16
};

struct card {
    const char *name, *title;
    uint32_t vendor;
    bool integrated;
    uint32_t shared_kib, groups_x, max_subgroups;
    uint32_t min_subgroup, max_subgroup;
    uint32_t units;                   // SMs or compute units; 0 where Vulkan does not tell
    uint32_t shape_16[3], shape_8[3]; // m, n and k of a product of 16-bit and of 8-bit elements
    unsigned lacks;
};

// clang-format off
static const struct card cards[] = {
    {"nvidia", "a GeForce RTX 4090", 0x10de, false, 48, INT32_MAX, 32, 32, 32, 128, {16, 16, 16}, {16, 16, 32},
     ATOMIC_F32_MIN},
    {"amd", "a Radeon RX 7900 XTX", 0x1002, false, 64, UINT32_MAX, UINT32_MAX, 32, 64, 96, {16, 16, 16}, {16, 16, 16},
     SMALL_FLOATS | BUFFER_ATOMIC_F64_ADD},
    {"arc", "an Arc A770", 0x8086, false, 64, 65535, 64, 8, 32, 0, {8, 8, 16}, {8, 8, 32},
     SMALL_FLOATS | FLOAT_64 | SHARED_ATOMIC_U64 | SHARED_ATOMIC_F32_ADD | BUFFER_ATOMIC_F64_ADD},
    {"battlemage", "an Arc B580", 0x8086, false, 128, 65535, 64, 16, 32, 0, {8, 16, 16}, {8, 16, 32},
     SMALL_FLOATS | SHARED_ATOMIC_U64 | SHARED_ATOMIC_F32_ADD},
    {"iris", "Iris Xe", 0x8086, true, 64, 65535, 64, 8, 32, 0, {8, 8, 16}, {8, 8, 32},
     SMALL_FLOATS | FLOAT_64 | SHARED_ATOMIC_U64 | SHARED_ATOMIC_F32_ADD | BUFFER_ATOMIC_F32_ADD | BUFFER_ATOMIC_F64_ADD},
};
// clang-format on

static PFN_vkGetPhysicalDeviceProperties next_GetPhysicalDeviceProperties;
static PFN_vkGetPhysicalDeviceProperties2 next_GetPhysicalDeviceProperties2;
static PFN_vkGetPhysicalDeviceFeatures2 next_GetPhysicalDeviceFeatures2;
static PFN_vkEnumerateDeviceExtensionProperties next_EnumerateDeviceExtensionProperties;
static PFN_vkCreateDevice next_CreateDevice;
static PFN_vkCreateShaderModule next_CreateShaderModule;

static const struct card *chosen_card(void) {
    for (size_t i = 0; i < VB_COUNT(cards); i++)
        if (setting_is("VKBENCH_CARD", cards[i].name))
            return &cards[i];
    fprintf(stderr, "test layer: VKBENCH_CARD names no card\n");
    abort();
}

// The extensions that the layer adds to the driver's. The first two tell the count of units.
static const char *const added[] = {"VK_NV_shader_sm_builtins", "VK_AMD_shader_core_properties2",
                                    "VK_KHR_cooperative_matrix", "VK_KHR_shader_bfloat16",
                                    "VK_EXT_shader_float8"};

static bool card_has(size_t extension) {
    return extension > 1 || chosen_card()->vendor == (extension ? 0x1002U : 0x10deU);
}

static bool is_added(const char *name) {
    for (size_t i = 0; i < VB_COUNT(added); i++)
        if (!strcmp(name, added[i]))
            return true;
    return false;
}

static void describe(VkPhysicalDeviceProperties *properties) {
    const struct card *card = chosen_card();
    snprintf(properties->deviceName, sizeof properties->deviceName, "Stand-in for %s", card->title);
    properties->vendorID = card->vendor;
    properties->deviceType =
        card->integrated ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    properties->limits.maxComputeSharedMemorySize = card->shared_kib * 1024;
    properties->limits.maxComputeWorkGroupCount[0] = card->groups_x;
    // The cards have 4 GiB, but lavapipe's offsets have a sign. No default case needs more than this.
    properties->limits.maxStorageBufferRange = INT32_MAX;
}

static void hook_GetPhysicalDeviceProperties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *out) {
    next_GetPhysicalDeviceProperties(physical, out);
    describe(out);
}

static void hook_GetPhysicalDeviceProperties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *out) {
    const struct card *card = chosen_card();
    next_GetPhysicalDeviceProperties2(physical, out);
    describe(&out->properties);
    VkPhysicalDeviceSubgroupProperties *subgroup =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    if (subgroup)
        subgroup->subgroupSize = (uint32_t)setting("STAND_IN_SUBGROUP_SIZE");
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT *sizes =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT);
    if (sizes) {
        sizes->minSubgroupSize = card->min_subgroup;
        sizes->maxSubgroupSize = card->max_subgroup;
        sizes->maxComputeWorkgroupSubgroups = card->max_subgroups;
    }
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV *nvidia =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV);
    if (nvidia)
        nvidia->shaderSMCount = card->units;
    VkPhysicalDeviceShaderCoreProperties2AMD *amd =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD);
    if (amd)
        amd->activeComputeUnitCount = card->units;
}

// Sets the features that the stand-in executes, but that lavapipe does not list.
static void set_unlisted(const void *chain, VkBool32 value) {
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT *floats =
        find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
    if (floats)
        floats->shaderBufferFloat64AtomicAdd = value && !(chosen_card()->lacks & BUFFER_ATOMIC_F64_ADD);
#ifdef VK_KHR_cooperative_matrix
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR *matrices =
        find_in_chain(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR);
    if (matrices)
        matrices->cooperativeMatrix = value;
#endif
}

static void hook_GetPhysicalDeviceFeatures2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *out) {
    unsigned lacks = chosen_card()->lacks;
    next_GetPhysicalDeviceFeatures2(physical, out);
    set_unlisted(out, VK_TRUE);
#ifdef VK_EXT_shader_float8
    VkPhysicalDeviceShaderBfloat16FeaturesKHR *bf16 =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR);
    if (bf16)
        bf16->shaderBFloat16Type = bf16->shaderBFloat16DotProduct = bf16->shaderBFloat16CooperativeMatrix =
            !(lacks & SMALL_FLOATS);
    VkPhysicalDeviceShaderFloat8FeaturesEXT *fp8 =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT8_FEATURES_EXT);
    if (fp8)
        fp8->shaderFloat8 = fp8->shaderFloat8CooperativeMatrix = !(lacks & SMALL_FLOATS);
#endif
    out->features.shaderFloat64 = !(lacks & FLOAT_64);
    VkPhysicalDeviceShaderAtomicInt64Features *integers =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
    if (integers)
        integers->shaderSharedInt64Atomics = !(lacks & SHARED_ATOMIC_U64);
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT *floats =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
    if (floats) {
        floats->shaderSharedFloat32AtomicAdd = !(lacks & SHARED_ATOMIC_F32_ADD);
        floats->shaderBufferFloat32AtomicAdd = !(lacks & BUFFER_ATOMIC_F32_ADD);
    }
    VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT *orders =
        find_in_chain(out, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT);
    if (orders && (lacks & ATOMIC_F32_MIN))
        orders->shaderBufferFloat32AtomicMinMax = orders->shaderSharedFloat32AtomicMinMax = VK_FALSE;
}

static VkResult hook_EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer,
                                                        uint32_t *count, VkExtensionProperties *out) {
    uint32_t room = out ? *count : UINT32_MAX;
    VkResult result = next_EnumerateDeviceExtensionProperties(physical, layer, count, out);
    for (uint32_t i = 0; result == VK_SUCCESS && i < VB_COUNT(added); i++) {
        if (!card_has(i))
            continue;
        if (*count == room)
            return VK_INCOMPLETE;
        if (out) {
            out[*count].specVersion = 1;
            snprintf(out[*count].extensionName, sizeof out->extensionName, "%s", added[i]);
        }
        ++*count;
    }
    return result;
}

// The driver would refuse what the layer has added, so that is taken out again.
static VkResult hook_CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkDevice *device) {
    const char *names[128];
    VkDeviceCreateInfo own = *info;
    own.ppEnabledExtensionNames = names;
    own.enabledExtensionCount = 0;
    for (uint32_t i = 0; i < info->enabledExtensionCount && i < VB_COUNT(names); i++)
        if (!is_added(info->ppEnabledExtensionNames[i]))
            names[own.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
    set_unlisted(info, VK_FALSE);
    VkResult result = next_CreateDevice(physical, &own, allocator, device);
    set_unlisted(info, VK_TRUE);
    return result;
}

// Makes bf16 and e4m3 unsigned integers of their size. The files in tools/stand_in decode those.
static VkResult hook_CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                                        const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    enum { HEADER_WORDS = 5 };
    uint32_t *code = malloc(info->codeSize);
    if (!code)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memcpy(code, info->pCode, info->codeSize);
    for (uint32_t *at = code + HEADER_WORDS; at < code + info->codeSize / 4; at += *at >> SpvWordCountShift) {
        // The fourth word of a float type is its encoding, and that of an integer type its signedness.
        if (*at == (4 << SpvWordCountShift | SpvOpTypeFloat)) {
            at[0] = 4 << SpvWordCountShift | SpvOpTypeInt;
            at[3] = 0;
        }
        if ((*at & SpvOpCodeMask) == SpvOpCapability &&
            (at[1] == SpvCapabilityFloat8EXT || at[1] == SpvCapabilityFloat8CooperativeMatrixEXT ||
             at[1] == SpvCapabilityBFloat16TypeKHR || at[1] == SpvCapabilityBFloat16DotProductKHR ||
             at[1] == SpvCapabilityBFloat16CooperativeMatrixKHR))
            at[1] = SpvCapabilityShader;
    }
    VkShaderModuleCreateInfo own = *info;
    own.pCode = code;
    VkResult result = next_CreateShaderModule(device, &own, allocator, module);
    free(code);
    return result;
}

#ifdef VK_EXT_shader_float8
static VkResult list_shapes(VkPhysicalDevice physical, uint32_t *count,
                            VkCooperativeMatrixPropertiesKHR *out) {
    static const struct {
        VkComponentTypeKHR factors, sums;
        bool bytes; // the factors have 8 bits
    } types[] = {
        {VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR},
        {VK_COMPONENT_TYPE_SINT8_KHR, VK_COMPONENT_TYPE_SINT32_KHR, true},
        {VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT16_KHR},
        {VK_COMPONENT_TYPE_BFLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR},
        {VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT, VK_COMPONENT_TYPE_FLOAT32_KHR, true},
    };
    const struct card *card = chosen_card();
    uint32_t listed = card->lacks & SMALL_FLOATS ? 3 : 5;
    (void)physical;
    *count = out ? VB_MIN(*count, listed) : listed;
    for (uint32_t i = 0; out && i < *count; i++) {
        const uint32_t *shape = types[i].bytes ? card->shape_8 : card->shape_16;
        out[i].MSize = shape[0];
        out[i].NSize = shape[1];
        out[i].KSize = shape[2];
        out[i].AType = out[i].BType = types[i].factors;
        out[i].CType = out[i].ResultType = types[i].sums;
        out[i].saturatingAccumulation = VK_FALSE;
        out[i].scope = VK_SCOPE_SUBGROUP_KHR;
    }
    return *count < listed ? VK_INCOMPLETE : VK_SUCCESS;
}
#endif

PFN_vkVoidFunction card_supply(const char *name) {
#ifdef VK_EXT_shader_float8
    if (getenv("VKBENCH_CARD") && !strcmp(name, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"))
        return (PFN_vkVoidFunction)list_shapes;
#endif
    (void)name;
    return NULL;
}

PFN_vkVoidFunction card_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_CARD"))
        return next;
    WRAP(GetPhysicalDeviceProperties)
    WRAP(GetPhysicalDeviceProperties2)
    WRAP(GetPhysicalDeviceFeatures2)
    WRAP(EnumerateDeviceExtensionProperties)
    WRAP(CreateDevice)
    WRAP(CreateShaderModule)
    return next;
}
