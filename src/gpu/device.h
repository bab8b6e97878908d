// One logical device with one compute queue.
#pragma once

#include "gpu/physical.h"

// What the owner of a device is told. Each shows that the driver is still answering.
enum vb_gpu_event { VB_COMPILE_BEGINS, VB_COMPILE_ENDS, VB_WORK_ENDS };

struct vb_gpu {
    const struct vb_physical *physical;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandPool commands;
    VkFence fence;
    VkQueryPool timestamps;           // two timestamps; null if the queue has none
    VkDescriptorSetLayout set_layout; // VB_MAX_BINDINGS storage buffers
    VkPipelineLayout layout;          // that set, and VB_PUSH_SIZE bytes of push constants
    VkPipelineCache cache;            // see gpu/cache.h
    bool poll;                        // wait by polling the fence, not by blocking on it
    bool is_twin;                     // it owns only its command pool and its fence
    double wait_limit;                // the nanoseconds that a submit may take; 0 for the defaults
    bool unpredicted; // the work that is being submitted is a user's shader, which may never end
    const char *lost; // the call after which nothing more is submitted, or NULL
    bool stuck;       // work may be pending for ever, so nothing is destroyed either
    // May be NULL. It is called outside the time of the compile or the submit, on the thread that made it.
    void (*listener)(void *context, enum vb_gpu_event event);
    void *context;
};

// `family` may be VB_ANY_QUEUE_FAMILY. For `wanted`, see vb_features_request. On failure nothing is left to
// destroy.
bool vb_gpu_create(struct vb_gpu *gpu, const struct vb_physical *physical, int family,
                   const bool wanted[VB_FEATURE_COUNT], struct vb_error *error);

// As an application would create it: with no timestamps. If `twin` is not NULL, the device gets a second
// compute queue, of the same family if possible, and `twin` is the same device with that queue. It stays zero
// if there is none. Destroy it first.
bool vb_gpu_create_bare(struct vb_gpu *gpu, const struct vb_physical *physical, int family,
                        struct vb_gpu *twin, struct vb_error *error);
void vb_gpu_destroy(struct vb_gpu *gpu);

void vb_gpu_tell(const struct vb_gpu *gpu, enum vb_gpu_event event);

// vb_vk_check that also records a lost device.
bool vb_gpu_check(struct vb_gpu *gpu, VkResult result, const char *call, struct vb_error *error);
#define VB_GPU(gpu, error, function, ...) vb_gpu_check(gpu, function(__VA_ARGS__), #function, error)

// A call that fails may leave anything in its output, which would later be destroyed. These clear it.
#define VB_OUTPUT_OF(call, handle) ((call) || (*(handle) = VK_NULL_HANDLE, false))
#define VB_CREATE(gpu, error, function, info, handle)                                                        \
    VB_OUTPUT_OF(vb_gpu_check(gpu, function((gpu)->device, info, NULL, handle), #function, error), handle)
