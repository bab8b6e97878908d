// A logical device with one compute queue, and the objects that last as long as the device does.
#pragma once

#include "gpu/instance.h"
#include "plan/program.h"
#include "plan/settings.h"

// The events that a device reports to its listener. Each shows that the driver is still responding.
enum vb_gpu_event { VB_COMPILE_BEGINS, VB_COMPILE_ENDS, VB_WORK_ENDS };

struct vb_layout {
    struct vb_layout_plan plan;
    VkPipelineLayout handle;
    VkDescriptorSetLayout sets[VB_MAX_SETS]; // a set that has no bindings gets an empty layout
    uint32_t set_count;
    struct vb_layout *next;
};

struct vb_gpu {
    const struct vb_physical *physical;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    VkCommandPool commands;
    VkFence fence;
    struct vb_instance instance; // empty if `physical` belongs to another device's instance
    VkQueryPool timestamps;      // two queries, which vb_timer_calibrate creates if the queue has timestamps
    struct vb_layout *layouts;   // see vb_gpu_layout
    VkPipelineCache cache;       // see gpu/cache.h
    bool poll;                   // wait by polling the fence, not by blocking on it
    bool borrows_device;         // this is a second queue, which owns only its command pool and its fence
    bool has_memory_type;        // the user chose where the buffers are; see gpu/placement.h
    uint32_t memory_type;
    // A submit counts as hung after the first of these times that is not 0, or else after a default time.
    double wait_limit;        // the user's limit for any submit
    double iteration_timeout; // that of the plan whose iterations are being submitted
    const char *lost;         // the call that lost the device, or NULL; nothing more is submitted after it
    bool stuck;               // work may be pending for ever, so no object may be destroyed either
    // This may be NULL. It is called on the thread that compiles or submits, outside the measured time.
    void (*listener)(void *context, enum vb_gpu_event event);
    void *context;
};

// Creates the device that `settings` names, and the instance for it. Zero `gpu` first, and destroy it even if
// this fails. The caller may create its `instance` beforehand, or set its `physical` to that of another
// device.
//
// If `second_queue` is not NULL, it receives the same device with a second compute queue, from the same
// family if possible. It is left untouched if there is no second queue. Destroy it before the device.
bool vb_gpu_create(struct vb_gpu *gpu, const struct vb_settings *settings, struct vb_gpu *second_queue,
                   struct vb_error *error);
void vb_gpu_destroy(struct vb_gpu *gpu);

// Returns the pipeline layout for `plan`, or NULL on failure. The device creates each layout once, and owns
// it. Several threads may call this at once only for a layout that already exists, as vb_kernel_layout does.
const struct vb_layout *vb_gpu_layout(struct vb_gpu *gpu, const struct vb_layout_plan *plan,
                                      struct vb_error *error);

// Calls the listener, if there is one.
void vb_gpu_notify(const struct vb_gpu *gpu, enum vb_gpu_event event);

// Does what vb_vk_check does, and also records a lost device.
bool vb_gpu_check(struct vb_gpu *gpu, VkResult result, const char *call, struct vb_error *error);
#define VB_GPU(gpu, error, function, ...) vb_gpu_check(gpu, function(__VA_ARGS__), #function, error)

// Calls a vkCreate function. A failure may leave garbage in the handle, so this then sets it to null.
#define VB_CREATE(gpu, error, function, info, handle)                                                        \
    (vb_gpu_check(gpu, function((gpu)->device, info, NULL, handle), #function, error) ||                     \
     (*(handle) = VK_NULL_HANDLE, false))

// Calls a vkDestroy function, unless the handle is null or the device is stuck, and sets the handle to null.
#define VB_DESTROY(gpu, function, handle)                                                                    \
    (*(handle) && !(gpu)->stuck ? function((gpu)->device, *(handle), NULL) : (void)0,                        \
     *(handle) = VK_NULL_HANDLE)

// Creates a fence that is not signalled.
bool vb_fence_create(struct vb_gpu *gpu, VkFence *fence, struct vb_error *error);
