// Records the commands of a workload.
#pragma once

#include "gpu/commands.h"
#include "harness/workload.h"

// Records the commands that restore buffers, and then the plan's reset steps.
void vb_workload_record_reset(const struct vb_workload *workload, VkCommandBuffer commands);
void vb_workload_record_iterations(const struct vb_workload *workload, VkCommandBuffer commands,
                                   uint32_t count);

// The functions below record into *commands, submit them and wait. The last two submit nothing if the plan
// has no need of them.

// Poisons every buffer but the inputs. With `inputs` it also poisons the inputs' guard zones. That can
// overwrite their last bytes, so it must come before their upload.
bool vb_workload_poison(const struct vb_workload *workload, VkCommandBuffer *commands, bool inputs,
                        struct vb_error *error);

// Writes device addresses into uniform buffers, fills the images, and saves the contents to be restored.
bool vb_workload_finish_upload(const struct vb_workload *workload, VkCommandBuffer *commands,
                               struct vb_error *error);

// Copies each storage image back to its buffer.
bool vb_workload_prepare_download(const struct vb_workload *workload, VkCommandBuffer *commands,
                                  struct vb_error *error);
