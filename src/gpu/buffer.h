// Buffers, and moving bytes between them and the host.
#pragma once

#include "gpu/device.h"

struct vb_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint64_t size;
    uint32_t memory_type;
    void *mapped;            // of a host buffer
    VkDeviceAddress address; // if its usage asked for one
};

// Device-local memory, or with `host` mapped memory. Destroy the buffer even if this fails.
bool vb_buffer_create(struct vb_gpu *gpu, struct vb_buffer *buffer, uint64_t size, bool host,
                      struct vb_error *error);
// The same, with further uses.
bool vb_buffer_create_for(struct vb_gpu *gpu, struct vb_buffer *buffer, uint64_t size, bool host,
                          VkBufferUsageFlags usage, struct vb_error *error);
void vb_buffer_destroy(struct vb_gpu *gpu, struct vb_buffer *buffer);

// A host buffer through which transfers of any size pass in pieces.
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

// Sets as much of the staging buffer as a transfer of `size` bytes would use.
bool vb_staging_fill(struct vb_staging *staging, uint8_t byte, uint64_t size, struct vb_error *error);
