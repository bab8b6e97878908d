#include "gpu/vk.h"

#define NAMED(result)                                                                                        \
    { result, #result }

bool vb_vk_check(VkResult result, const char *call, struct vb_error *error) {
    static const struct {
        VkResult result;
        const char *name;
    } names[] = {
        NAMED(VK_NOT_READY),
        NAMED(VK_TIMEOUT),
        NAMED(VK_INCOMPLETE),
        NAMED(VK_ERROR_OUT_OF_HOST_MEMORY),
        NAMED(VK_ERROR_OUT_OF_DEVICE_MEMORY),
        NAMED(VK_ERROR_INITIALIZATION_FAILED),
        NAMED(VK_ERROR_DEVICE_LOST),
        NAMED(VK_ERROR_MEMORY_MAP_FAILED),
        NAMED(VK_ERROR_LAYER_NOT_PRESENT),
        NAMED(VK_ERROR_EXTENSION_NOT_PRESENT),
        NAMED(VK_ERROR_FEATURE_NOT_PRESENT),
        NAMED(VK_ERROR_INCOMPATIBLE_DRIVER),
        NAMED(VK_ERROR_TOO_MANY_OBJECTS),
        NAMED(VK_ERROR_OUT_OF_POOL_MEMORY),
        NAMED(VK_ERROR_UNKNOWN),
    };
    if (result == VK_SUCCESS)
        return true;
    enum vb_code code = VB_ERR_DRIVER;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        code = VB_ERR_MEMORY;
    else if (result == VK_ERROR_DEVICE_LOST)
        code = VB_ERR_LOST;
    const char *kind = code == VB_ERR_MEMORY ? "out of memory"
                       : code == VB_ERR_LOST ? "the device was lost"
                                             : "the driver failed";
    for (size_t i = 0; i < VB_COUNT(names); i++)
        if (names[i].result == result)
            return vb_fail(error, code, "%s: %s returned %s", kind, call, names[i].name);
    return vb_fail(error, code, "%s: %s returned %d", kind, call, result);
}
