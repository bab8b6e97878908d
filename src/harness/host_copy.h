// The iteration of a plan that is `on_host`: a memcpy between the process's memory and mapped device memory.
#pragma once

#include "harness/workload.h"

// Runs `count` iterations, and gives the time until all the bytes have arrived.
bool vb_host_copy_run(const struct vb_workload *workload, uint32_t count, double *ns, struct vb_error *error);

// Records `count` copies from the mapped device memory to `staging`, which change no buffer of the plan. They
// serve as a warm-up, because an idle card lowers the speed of its link and of its memory.
void vb_host_copy_record_traffic(const struct vb_workload *workload, const struct vb_buffer *staging,
                                 VkCommandBuffer commands, uint32_t count);
