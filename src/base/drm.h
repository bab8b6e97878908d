// What a GPU's kernel driver says about the chip, through its DRM render node. The queries change nothing,
// and need no more rights than Vulkan does.
#pragma once

#include "base/common.h"

enum vb_drm_driver { VB_DRM_UNKNOWN, VB_DRM_AMDGPU, VB_DRM_I915, VB_DRM_XE };

// Zero is unknown.
struct vb_drm_chip {
    enum vb_drm_driver driver;
    uint32_t units; // the CUs or EUs that are enabled

    // Only xe gives this.
    uint32_t simd_width; // of an EU

    // Only amdgpu gives these.
    uint32_t family, revision; // an AMDGPU_FAMILY number, and the external revision within it
    uint32_t vram_type;        // an AMDGPU_VRAM_TYPE number
    uint32_t bus_bits;
    double top_core_mhz, top_memory_mhz;
};

// Asks the render node with this minor number. All is unknown if that fails, or the system has no DRM.
struct vb_drm_chip vb_drm_describe(uint32_t minor);

// Does the same for a node that is open. It does not exist on Windows.
struct vb_drm_chip vb_drm_describe_open(int node);
