// Running under the test layer: .env = UNDER_LAYER("VKBENCH_DELAY_SUBMIT=200"). A delay is in milliseconds.
//
//   VKBENCH_DELAY_PIPELINE   in vkCreateComputePipelines
//   VKBENCH_DELAY_RECORD     in vkEndCommandBuffer
//   VKBENCH_DELAY_SUBMIT     in vkQueueSubmit, before the driver is called
//   VKBENCH_DELAY_EXECUTE    on the device, before each dispatch
//   VKBENCH_DELAY_WAKE       in vkWaitForFences, after the fence has signalled
//
// Only commands that hold a dispatch are delayed, so transfers and the check of the device's clock are not.
//
// With VKBENCH_DELAY_EXECUTE:
//
//   VKBENCH_DELAY_FIRST      is added to the first dispatch, as by a driver that compiles there
//   VKBENCH_GOVERNOR=1       the device says that it is a discrete GPU. Its delay is twice as long until
//                            it has been busy for 300 ms, and again after it has been idle for 100 ms
//   VKBENCH_STARVE_AT        once, after so many ms of work, the governed device gets no work for 150 ms
//
//   VKBENCH_DROP_FROM        a dispatch of this many workgroups or more is left out, so its output is wrong
//   VKBENCH_CRASH_FROM       recording such a dispatch kills the process
#pragma once

#include "program.h"

#define UNDER_LAYER(...)                                                                                     \
    WORDS(("VK_LAYER_PATH=" LAYER_DIR), "VK_INSTANCE_LAYERS=VK_LAYER_VKBENCH_test", __VA_ARGS__)

// Runs this process, and those that it starts, under the layer. After validation_start, it goes below the
// validation layer, which then holds a program to what this one reports.
static inline void layer_start(void) {
    if (getenv("VK_INSTANCE_LAYERS"))
        setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation:VK_LAYER_VKBENCH_test", true);
    else
        setenv("VK_INSTANCE_LAYERS", "VK_LAYER_VKBENCH_test", true);
    // Some loaders order layers by their folders, not by their names. tests/on-driver may have set a folder.
    const char *folders = getenv("VK_LAYER_PATH");
    if (!folders)
        folders = "/usr/share/vulkan/explicit_layer.d";
    if (!strstr(folders, LAYER_DIR))
        setenv("VK_LAYER_PATH", scratch_format("%s:%s", folders, LAYER_DIR), true);
}
