// A driver whose pipeline cache has contents, which differ from process to process, and which checks them.
//
//   VKBENCH_CACHE_LOG=FILE   gains a letter for each cache that is created: E if it is given nothing, I if
//                            it is given all that this driver once saved, and D for anything else. Saving
//                            adds an S
//   VKBENCH_CACHE_DRIVER=N   another driver: N changes its pipelineCacheUUID
//   VKBENCH_CACHE_MEET=N     saving waits until the log has N letters
#pragma once

#include "under_layer.h"
