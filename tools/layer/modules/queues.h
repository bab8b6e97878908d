// Several queues on a driver that has one. They run independently, and only semaphores order them. The
// validation layer, above this one, holds a program to what each family may do.
//
//   VKBENCH_QUEUES=LIST         the families, such as gc1,c2,t2. Each is some letters and its number of
//   queues:
//                               g for graphics, c for compute, t for transfers alone, v for video decoding,
//                               and n for no timestamps
//   VKBENCH_QUEUE_COPY=MS       a batch is held back this long for each vkCmdCopyBuffer in it,
//   VKBENCH_QUEUE_DISPATCH=MS   and this long for each vkCmdDispatch
//
// A batch is held back after its waits and before its commands, so the time shows only on the host's clock.
// The other queues go on meanwhile, and one that fails to wait for the batch finds stale data.
#pragma once

#include "under_layer.h"
