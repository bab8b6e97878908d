#include "gpu/vk.h"

#include <string.h>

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
    const char *kind = "the driver failed";
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        code = VB_ERR_MEMORY;
        kind = "out of memory";
    } else if (result == VK_ERROR_DEVICE_LOST) {
        code = VB_ERR_LOST;
        kind = "the device was lost";
    }
    for (size_t i = 0; i < VB_COUNT(names); i++)
        if (names[i].result == result)
            return vb_fail(error, code, "%s: %s returned %s", kind, call, names[i].name);
    return vb_fail(error, code, "%s: %s returned %d", kind, call, result);
}

void vb_chain(void *head, void *structure) {
    // This uses memcpy, because reaching a structure through VkBaseOutStructure breaks C's aliasing rules.
    const size_t next = offsetof(VkBaseOutStructure, pNext);
    memcpy((char *)structure + next, (char *)head + next, sizeof structure);
    memcpy((char *)head + next, &structure, sizeof structure);
}

bool vb_has_extension(struct vb_extensions extensions, const char *name) {
    for (uint32_t i = 0; i < extensions.count; i++)
        if (!strcmp(extensions.list[i].extensionName, name))
            return true;
    return false;
}
