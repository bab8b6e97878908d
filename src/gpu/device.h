// A logical device with its queues, and the objects that last as long as the device does.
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

// A device with its main queue. Each further queue is a vb_gpu too, for recording and submitting. That has
// its own command pool, fence and timestamps, and borrows the rest.
struct vb_gpu {
    const struct vb_physical *physical;
    VkDevice device;
    uint32_t family;
    VkQueue queue;
    struct vb_gpu *owner;                  // of a further queue, the main one; otherwise NULL
    struct vb_gpu *queues[VB_QUEUE_COUNT]; // see vb_gpu_queue
    VkCommandPool commands;
    VkFence fence;
    struct vb_instance instance; // empty if `physical` belongs to another device's instance
    VkQueryPool timestamps;      // two queries, which vb_timer_calibrate creates if the queue has timestamps
    struct vb_layout *layouts;   // see vb_gpu_layout
    VkPipelineCache cache;       // see gpu/cache.h
    bool poll;                   // wait by polling the fence, not by blocking on it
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
// `queues` says for each vb_queue whether to create it, if the device has it. With NULL there is only the
// main queue. `gpu` must not be moved afterwards.
bool vb_gpu_create(struct vb_gpu *gpu, const struct vb_settings *settings, const bool *queues,
                   struct vb_error *error);
void vb_gpu_destroy(struct vb_gpu *gpu);

// Returns one of the device's queues, or NULL if it was not created. `gpu` may be any of them.
struct vb_gpu *vb_gpu_queue(struct vb_gpu *gpu, enum vb_queue queue);

// Lists the distinct families of the queues that were created, and returns their number.
uint32_t vb_gpu_families(struct vb_gpu *gpu, uint32_t families[VB_QUEUE_COUNT]);

// Returns false for a transfer queue.
bool vb_gpu_computes(const struct vb_gpu *gpu);

// Records in every queue that `call` has lost the device, unless an earlier call has, and whether it is
// stuck.
void vb_gpu_lose(struct vb_gpu *gpu, const char *call, bool stuck);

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
