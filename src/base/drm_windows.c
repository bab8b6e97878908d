#include "base/drm.h"

struct vb_drm_chip vb_drm_describe(uint32_t minor) {
    (void)minor;
    return (struct vb_drm_chip){VB_DRM_UNKNOWN};
}
