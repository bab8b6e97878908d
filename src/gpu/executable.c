#include "gpu/executable.h"

#include "base/match.h"
#include "result/json.h"

#include <stdlib.h>

// The statistics' names in RADV, ANV, NVK, and NVIDIA's and AMD's own drivers. Mesa has changed the case of
// some between versions, so case is ignored. Figures with the same key are added.
static const struct {
    const char *key, *names[5];
} figures[] = {
    {"registers", {"VGPRs", "Max live registers", "Number of GPRs", "Register Count", "numUsedVgprs"}},
    {"spills", {"Spilled VGPRs", "Spilled SGPRs", "Spill Count", "Spills", "Spills to memory"}},
    // NVK's SLM is shader local memory, which is scratch. It is not Intel's shared local memory.
    {"scratch_bytes",
     {"Scratch size", "Scratch Memory Size", "SLM size", "Local Memory Size", "scratchMemUsageInBytes"}},
    {"shared_bytes", {"LDS size", "Workgroup Memory Size", "Shared Memory Size", "ldsUsageSizeInBytes"}},
    {"occupancy", {"Subgroups per SIMD"}},
    {"code_bytes", {"Code size", "Binary Size"}},
    {"instructions", {"Instructions", "Instruction Count"}},
};

// Returns NULL if the driver has no such statistic.
static const json_t *find_statistic(const json_t *executable, const char *wanted) {
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(executable, "statistics"), name, value)
        if (vb_equal_nocase(name, wanted))
            return value;
    return NULL;
}

json_t *vb_executable_summarise(const json_t *executable) {
    json_t *summary = json_object(), *subgroup = json_object_get(executable, "subgroup");
    if (json_integer_value(subgroup))
        json_object_set(summary, "subgroup", subgroup);
    for (size_t i = 0; i < VB_COUNT(figures); i++)
        for (size_t n = 0; n < VB_COUNT(figures[i].names) && figures[i].names[n]; n++) {
            const json_t *value = find_statistic(executable, figures[i].names[n]);
            json_int_t before = json_integer_value(json_object_get(summary, figures[i].key));
            // No figure needs more than 32 bits, and NVIDIA's local memory size has stray bits above those.
            if (json_is_integer(value))
                json_object_set_new(summary, figures[i].key,
                                    json_integer(before + (uint32_t)json_integer_value(value)));
        }
    return summary;
}

static json_t *statistic_json(const VkPipelineExecutableStatisticKHR *statistic) {
    const VkPipelineExecutableStatisticValueKHR *value = &statistic->value;
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return json_boolean(value->b32);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return json_integer(value->i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return value->u64 > INT64_MAX ? json_real((double)value->u64) : json_integer((json_int_t)value->u64);
    default:
        return json_real(value->f64);
    }
}

// The fixed arrays here hold several times what any driver gives. What is beyond them is left out.
#define QUERY(gpu, error, function, ...)                                                                     \
    vb_gpu_check(gpu, vb_vk_listed(function((gpu)->device, __VA_ARGS__)), #function, error)

static bool add_statistics(struct vb_gpu *gpu, const VkPipelineExecutableInfoKHR *info, json_t *statistics,
                           struct vb_error *error) {
    VkPipelineExecutableStatisticKHR list[96];
    uint32_t count = VB_COUNT(list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = (VkPipelineExecutableStatisticKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    if (!QUERY(gpu, error, vkGetPipelineExecutableStatisticsKHR, info, &count, list))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!vb_contains_nocase(list[i].name, "hash"))
            json_object_set_new(statistics, list[i].name, statistic_json(&list[i]));
    return true;
}

static bool add_code(struct vb_gpu *gpu, const VkPipelineExecutableInfoKHR *info, json_t *code,
                     struct vb_error *error) {
    VkPipelineExecutableInternalRepresentationKHR list[16];
    uint32_t count = VB_COUNT(list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = (VkPipelineExecutableInternalRepresentationKHR){
            VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR};
    bool ok = QUERY(gpu, error, vkGetPipelineExecutableInternalRepresentationsKHR, info, &count, list);
    for (uint32_t i = 0; ok && i < count; i++) {
        list[i].pData = calloc(list[i].dataSize + 1, 1);
        ok = list[i].pData || vb_fail_memory(error);
    }
    ok = ok && QUERY(gpu, error, vkGetPipelineExecutableInternalRepresentationsKHR, info, &count, list);
    for (uint32_t i = 0; ok && i < count; i++)
        if (list[i].isText && list[i].pData)
            json_object_set_new(code, list[i].name, vb_json_text(list[i].pData));
    for (size_t i = 0; i < VB_COUNT(list); i++)
        free(list[i].pData);
    return ok;
}

static bool add_executables(struct vb_gpu *gpu, VkPipeline pipeline, bool code, json_t *executables,
                            struct vb_error *error) {
    VkPipelineExecutablePropertiesKHR list[8];
    uint32_t count = VB_COUNT(list);
    for (uint32_t i = 0; i < count; i++)
        list[i] = (VkPipelineExecutablePropertiesKHR){VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
    VkPipelineInfoKHR whole = {VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, NULL, pipeline};
    if (!QUERY(gpu, error, vkGetPipelineExecutablePropertiesKHR, &whole, &count, list))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        VkPipelineExecutableInfoKHR info = {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, NULL, pipeline,
                                            i};
        json_t *executable =
            json_pack("{so si s{} so*}", "name", vb_json_text(list[i].name), "subgroup",
                      (int)list[i].subgroupSize, "statistics", "code", code ? json_object() : NULL);
        if (json_array_append_new(executables, executable))
            return vb_fail_memory(error);
        if (!add_statistics(gpu, &info, json_object_get(executable, "statistics"), error))
            return false;
        if (code && !add_code(gpu, &info, json_object_get(executable, "code"), error))
            return false;
        json_object_set_new(executable, "summary", vb_executable_summarise(executable));
    }
    return true;
}

json_t *vb_executables_describe(struct vb_gpu *gpu, const struct vb_program *program, bool code,
                                struct vb_error *error) {
    // With no salt and no pipeline cache, this cannot speed up a creation that is timed.
    struct vb_pipeline_params params = {program, VB_NO_SALT};
    bool supported = gpu->physical->caps.has[VB_EXECUTABLE_INFO];
    if (supported)
        params.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
    if (supported && code)
        params.flags |= VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;
    struct vb_pipeline pipeline = {0};
    json_t *executables = json_array();
    bool ok = executables || vb_fail_memory(error);
    ok = ok && vb_pipeline_create(gpu, &pipeline, params, error);
    if (ok && supported)
        ok = add_executables(gpu, pipeline.handle, code, executables, error);
    VB_DESTROY(gpu, vkDestroyPipeline, &pipeline.handle);
    if (ok)
        return executables;
    json_decref(executables);
    return NULL;
}
