// The one place that includes volk, and the one way to judge a VkResult.
#pragma once

#include "base/error.h"

#include <volk.h>

// True on success. Otherwise the error names `call` and the result.
bool vb_vk_check(VkResult result, const char *call, struct vb_error *error);

#define VB_VK(error, function, ...) vb_vk_check(function(__VA_ARGS__), #function, error)
