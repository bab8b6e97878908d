// The device's pipeline cache, and the file that keeps it between runs.
#pragma once

#include "base/text.h"
#include "gpu/device.h"

// Creates gpu->cache, from the file at `path` if that is not empty. A file that cannot be used is never
// shown to the driver: the cache starts empty, and a line is added to `notes`.
bool vb_cache_create(struct vb_gpu *gpu, const char *path, struct vb_text *notes, struct vb_error *error);

// Creates gpu->cache from a file that vb_cache_save has just written. Any fault in the file is an error.
bool vb_cache_load(struct vb_gpu *gpu, const char *path, struct vb_error *error);

bool vb_cache_save(struct vb_gpu *gpu, const char *path, struct vb_error *error);

// Returns whether this process's environment turns off the shader cache that the driver keeps on disk.
bool vb_cache_disk_is_off(uint32_t driver_id);

// Stops drivers reading or filling the user's shader cache on disk. It changes this process's environment,
// and must come before the loader is opened.
void vb_cache_disable_disk(void);

// Turns the driver's disk cache on again, and points it at `folder`.
void vb_cache_redirect_disk(const char *folder);
