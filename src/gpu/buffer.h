// Buffers, and moving bytes between them and the host.
#pragma once

#include "gpu/device.h"
#include "plan/plan.h"

struct vb_buffer {
    VkBuffer handle; // null if the buffer is VB_IN_PROCESS
    VkDeviceMemory memory;
    uint64_t size;
    uint32_t memory_type;
    void *mapped;            // NULL if the buffer is VB_ON_DEVICE
    VkDeviceAddress address; // 0 unless its usage includes SHADER_DEVICE_ADDRESS
};

// Allocates memory of a type that vb_physical_memory_type returned, and fails if that was -1.
bool vb_memory_allocate(struct vb_gpu *gpu, VkDeviceMemory *memory, uint64_t size, int type,
                        VkMemoryAllocateFlags flags, struct vb_error *error);

// Every buffer serves for storage, transfers and indirect dispatches.
#define VB_BUFFER_USAGE                                                                                      \
    (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |                                 \
     VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT)

struct vb_buffer_params {
    uint64_t size;
    enum vb_placement placement; // a buffer on the device is in the memory type that the user chose, if any
    VkBufferUsageFlags usage;    // adds to VB_BUFFER_USAGE
    bool concurrent;             // every queue may use it, with no transfer of ownership
};

// Creates a buffer with its own memory. Destroy the buffer even if this fails.
bool vb_buffer_create_as(struct vb_gpu *gpu, struct vb_buffer *buffer, struct vb_buffer_params params,
                         struct vb_error *error);

// Does the same for a buffer that one queue uses, which is on the device or, with `host`, on the host.
bool vb_buffer_create(struct vb_gpu *gpu, struct vb_buffer *buffer, uint64_t size, bool host,
                      VkBufferUsageFlags usage, struct vb_error *error);
void vb_buffer_destroy(struct vb_gpu *gpu, struct vb_buffer *buffer);

// For the first `size` bytes of a mapped buffer, these make the host's writes available to the device, and
// the device's writes visible to the host. That costs nothing on coherent memory, so always call them.
bool vb_buffer_flush(struct vb_gpu *gpu, const struct vb_buffer *buffer, uint64_t size,
                     struct vb_error *error);
bool vb_buffer_invalidate(struct vb_gpu *gpu, const struct vb_buffer *buffer, uint64_t size,
                          struct vb_error *error);

// A staging buffer. A transfer of any size passes through it in pieces, and ends before the call returns.
struct vb_staging {
    struct vb_gpu *gpu;
    struct vb_buffer buffer;
    VkCommandBuffer commands;
};

bool vb_staging_create(struct vb_staging *staging, struct vb_gpu *gpu, uint64_t size, struct vb_error *error);
void vb_staging_destroy(struct vb_staging *staging);
bool vb_staging_upload(struct vb_staging *staging, const struct vb_buffer *to, const void *bytes,
                       uint64_t size, struct vb_error *error);
bool vb_staging_download(struct vb_staging *staging, const struct vb_buffer *from, void *bytes, uint64_t size,
                         struct vb_error *error);

// Fills as much of the staging buffer with `byte` as a transfer of `size` bytes would use.
bool vb_staging_fill(struct vb_staging *staging, uint8_t byte, uint64_t size, struct vb_error *error);
