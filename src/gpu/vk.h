// The one place that includes volk, and the one way to judge a VkResult.
#pragma once

#include "base/error.h"

#include <volk.h>

// True on success. Otherwise the error names `call` and the result.
bool vb_vk_check(VkResult result, const char *call, struct vb_error *error);

#define VB_VK(error, function, ...) vb_vk_check(function(__VA_ARGS__), #function, error)

// For a call that fills an array of ours, which may be too short for all.
#define VB_LIST(error, function, ...) vb_vk_check(vb_vk_listed(function(__VA_ARGS__)), #function, error)
static inline VkResult vb_vk_listed(VkResult result) {
    return result == VK_INCOMPLETE ? VK_SUCCESS : result;
}
