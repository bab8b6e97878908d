// The only header that includes volk, with small helpers for any use of Vulkan.
#pragma once

#include "base/error.h"

#include <volk.h>

// Returns true for VK_SUCCESS. For any other result it fails with a message that names `call` and the result.
bool vb_vk_check(VkResult result, const char *call, struct vb_error *error);

#define VB_VK(error, function, ...) vb_vk_check(function(__VA_ARGS__), #function, error)

// Makes a call that fills a fixed array. If the array is too short, the rest of the list is dropped.
#define VB_LIST(error, function, ...) vb_vk_check(vb_vk_listed(function(__VA_ARGS__)), #function, error)
static inline VkResult vb_vk_listed(VkResult result) {
    return result == VK_INCOMPLETE ? VK_SUCCESS : result;
}

// Inserts `structure` into the pNext chain of `head`.
void vb_chain(void *head, void *structure);

// The extensions that an instance or a device supports.
struct vb_extensions {
    VkExtensionProperties *list;
    uint32_t count;
};

bool vb_has_extension(struct vb_extensions extensions, const char *name);
