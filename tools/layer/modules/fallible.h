// The calls of ours that return a VkResult and reach a layer.
#pragma once

// clang-format off
// X(create, destroy, information, handle)
#define CREATIONS(X) \
    X(AllocateMemory, FreeMemory, VkMemoryAllocateInfo, VkDeviceMemory) \
    CREATION(X, Buffer) CREATION(X, CommandPool) CREATION(X, DescriptorPool) CREATION(X, DescriptorSetLayout) \
    CREATION(X, Fence) CREATION(X, Image) CREATION(X, ImageView) CREATION(X, PipelineCache) \
    CREATION(X, PipelineLayout) CREATION(X, QueryPool) CREATION(X, Sampler) CREATION(X, Semaphore) \
    CREATION(X, ShaderModule)
#define CREATION(X, kind) X(Create##kind, Destroy##kind, Vk##kind##CreateInfo, Vk##kind)

// X(call), for creations of another form
#define ODD_CREATIONS(X) X(CreateInstance) X(CreateDevice) X(CreateComputePipelines)

// X(call, parameters, arguments)
#define PLAIN_CALLS(X) \
    X(AllocateCommandBuffers, (VkDevice a, const VkCommandBufferAllocateInfo *b, VkCommandBuffer *c), (a, b, c)) \
    X(AllocateDescriptorSets, (VkDevice a, const VkDescriptorSetAllocateInfo *b, VkDescriptorSet *c), (a, b, c)) \
    X(BeginCommandBuffer, (VkCommandBuffer a, const VkCommandBufferBeginInfo *b), (a, b)) \
    X(BindBufferMemory, (VkDevice a, VkBuffer b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(BindImageMemory, (VkDevice a, VkImage b, VkDeviceMemory c, VkDeviceSize d), (a, b, c, d)) \
    X(EndCommandBuffer, (VkCommandBuffer a), (a)) \
    X(EnumerateDeviceExtensionProperties, \
      (VkPhysicalDevice a, const char *b, uint32_t *c, VkExtensionProperties *d), (a, b, c, d)) \
    X(EnumeratePhysicalDevices, (VkInstance a, uint32_t *b, VkPhysicalDevice *c), (a, b, c)) \
    X(FlushMappedMemoryRanges, (VkDevice a, uint32_t b, const VkMappedMemoryRange *c), (a, b, c)) \
    X(GetCalibratedTimestampsEXT, \
      (VkDevice a, uint32_t b, const VkCalibratedTimestampInfoEXT *c, uint64_t *d, uint64_t *e), (a, b, c, d, e)) \
    X(GetFenceStatus, (VkDevice a, VkFence b), (a, b)) \
    X(GetPhysicalDeviceCalibrateableTimeDomainsEXT, \
      (VkPhysicalDevice a, uint32_t *b, VkTimeDomainEXT *c), (a, b, c)) \
    X(GetPhysicalDeviceImageFormatProperties, \
      (VkPhysicalDevice a, VkFormat b, VkImageType c, VkImageTiling d, VkImageUsageFlags e, VkImageCreateFlags f, \
       VkImageFormatProperties *g), (a, b, c, d, e, f, g)) \
    X(GetPipelineCacheData, (VkDevice a, VkPipelineCache b, size_t *c, void *d), (a, b, c, d)) \
    X(GetQueryPoolResults, \
      (VkDevice a, VkQueryPool b, uint32_t c, uint32_t d, size_t e, void *f, VkDeviceSize g, VkQueryResultFlags h), \
      (a, b, c, d, e, f, g, h)) \
    X(GetSemaphoreCounterValueKHR, (VkDevice a, VkSemaphore b, uint64_t *c), (a, b, c)) \
    X(InvalidateMappedMemoryRanges, (VkDevice a, uint32_t b, const VkMappedMemoryRange *c), (a, b, c)) \
    X(MapMemory, (VkDevice a, VkDeviceMemory b, VkDeviceSize c, VkDeviceSize d, VkMemoryMapFlags e, void **f), \
      (a, b, c, d, e, f)) \
    X(QueueSubmit, (VkQueue a, uint32_t b, const VkSubmitInfo *c, VkFence d), (a, b, c, d)) \
    X(ResetFences, (VkDevice a, uint32_t b, const VkFence *c), (a, b, c)) \
    X(WaitForFences, (VkDevice a, uint32_t b, const VkFence *c, VkBool32 d, uint64_t e), (a, b, c, d, e)) \
    X(WaitSemaphoresKHR, (VkDevice a, const VkSemaphoreWaitInfo *b, uint64_t c), (a, b, c))

// The same, of extensions that Debian 12's lavapipe lacks.
#define STATISTICS_CALLS(X) \
    X(GetPipelineExecutablePropertiesKHR, \
      (VkDevice a, const VkPipelineInfoKHR *b, uint32_t *c, VkPipelineExecutablePropertiesKHR *d), (a, b, c, d)) \
    X(GetPipelineExecutableStatisticsKHR, \
      (VkDevice a, const VkPipelineExecutableInfoKHR *b, uint32_t *c, VkPipelineExecutableStatisticKHR *d), \
      (a, b, c, d)) \
    X(GetPipelineExecutableInternalRepresentationsKHR, \
      (VkDevice a, const VkPipelineExecutableInfoKHR *b, uint32_t *c, \
       VkPipelineExecutableInternalRepresentationKHR *d), (a, b, c, d))
#define MATRIX_CALLS(X) \
    X(GetPhysicalDeviceCooperativeMatrixPropertiesKHR, (VkPhysicalDevice a, uint32_t *b, void *c), (a, b, c))
// clang-format on
