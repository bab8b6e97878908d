#include "gpu/instance.h"

#include "base/match.h"
#include "base/system.h"
#include "gpu/card.h"
#include "gpu/drivers.h"

#include <stdlib.h>
#include <string.h>

static bool fail_no_driver(struct vb_error *error) {
    const char *cause = error->message;
    if (error->code == VB_ERR_MEMORY)
        vb_error_set(error, VB_ERR_NO_DEVICE, "the Vulkan devices could not be listed: %s", cause);
    else
        vb_error_set(error, VB_ERR_NO_DEVICE,
                     "no Vulkan device was found (%s).\n"
                     "Install your GPU's Vulkan driver. On Debian and Ubuntu, mesa-vulkan-drivers has AMD's, "
                     "Intel's and a software one. If VK_DRIVER_FILES or VK_ICD_FILENAMES is set, check it.%s",
                     cause, vb_host_describe().has_nvidia_driver ? "\n" VB_NVIDIA_ADVICE : "");
    vb_blame_failed_drivers(error);
    return false;
}

bool vb_loader_open(struct vb_error *error) {
    if (!vkGetInstanceProcAddr && volkInitialize() != VK_SUCCESS)
        return vb_fail(error, VB_ERR_NO_DEVICE,
                       "the Vulkan loader was not found.\nInstall it, with a driver: on Debian and Ubuntu "
                       "libvulkan1 and mesa-vulkan-drivers, elsewhere usually vulkan-loader.");
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1)
        return vb_fail(error, VB_ERR_NO_DEVICE, "the Vulkan loader is older than 1.1. Install a newer one.");
    return true;
}

// MoltenVK is listed only to programs that ask for portability drivers.
static bool ask_for_portability(VkInstanceCreateInfo *info, struct vb_error *error) {
    static const char *const name = "VK_KHR_portability_enumeration";
    VkExtensionProperties extensions[128];
    uint32_t count = VB_COUNT(extensions);
    if (!VB_LIST(error, vkEnumerateInstanceExtensionProperties, NULL, &count, extensions))
        return false;
    if (vb_has_extension((struct vb_extensions){extensions, count}, name)) {
        info->flags = 1; // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR, which older headers lack
        info->enabledExtensionCount = 1;
        info->ppEnabledExtensionNames = &name;
    }
    return true;
}

static bool list_devices(struct vb_instance *instance, struct vb_error *error) {
    VkPhysicalDevice handles[64];
    uint32_t count = VB_COUNT(handles);
    if (!VB_VK(error, vkEnumeratePhysicalDevices, instance->handle, &count, handles))
        return false;
    if (!count)
        return vb_fail(error, VB_ERR_NO_DEVICE, "the drivers list none");
    instance->devices = calloc(count, sizeof *instance->devices);
    if (!instance->devices)
        return vb_fail_memory(error);
    instance->device_count = count;
    for (uint32_t i = 0; i < count; i++)
        if (!vb_physical_query(&instance->devices[i], handles[i], error))
            return false;
    return true;
}

bool vb_instance_create(struct vb_instance *instance, struct vb_error *error) {
    *instance = (struct vb_instance){0};
    if (!vb_loader_open(error))
        return false;
    instance->loader_version = volkGetInstanceVersion();
    // Vulkan 1.3 is needed only for SPIR-V 1.6. Devices that have only 1.1 can still be used.
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pApplicationName = "vkbench",
                                                 .apiVersion = VK_API_VERSION_1_3},
    };
    VkInstance handle;
    if (!ask_for_portability(&info, error))
        return fail_no_driver(error);
    if (!VB_VK(error, vkCreateInstance, &info, NULL, &handle))
        return fail_no_driver(error);
    instance->handle = handle;
    // Device functions come from the instance too, so that they serve every device in the process.
    volkLoadInstance(handle);
    if (list_devices(instance, error))
        return true;
    vb_instance_destroy(instance);
    return fail_no_driver(error);
}

void vb_instance_destroy(struct vb_instance *instance) {
    for (uint32_t i = 0; i < instance->device_count; i++)
        free(instance->devices[i].extensions.list);
    free(instance->devices);
    if (instance->handle)
        vkDestroyInstance(instance->handle, NULL);
    *instance = (struct vb_instance){0};
}

static bool is_named(const struct vb_instance *instance, uint32_t index, const char *wanted) {
    const struct vb_physical *device = &instance->devices[index];
    // One or two digits are an index, but a longer number such as "4090" is part of a name.
    size_t length = strlen(wanted);
    if (length <= 2 && strspn(wanted, "0123456789") == length)
        return strtoul(wanted, NULL, 10) == index;
    if (length == VB_CARD_LENGTH && !strcmp(vb_card_identify(instance->devices, device).text, wanted))
        return true;
    return vb_contains_nocase(device->properties.deviceName, wanted) ||
           vb_contains_nocase(device->driver, wanted) ||
           (length >= 8 && vb_contains_nocase(device->uuid, wanted));
}

static const struct vb_physical *pick_best(const struct vb_instance *instance) {
    const struct vb_physical *best = instance->devices;
    for (uint32_t i = 1; i < instance->device_count; i++) {
        const struct vb_physical *device = &instance->devices[i];
        if (!device->unusable && (best->unusable || device->caps.type < best->caps.type))
            best = device;
    }
    return best;
}

static const struct vb_physical *pick_named(const struct vb_instance *instance, const char *wanted,
                                            struct vb_error *error) {
    const struct vb_physical *match = NULL;
    uint32_t matches = 0;
    for (uint32_t i = 0; i < instance->device_count; i++)
        if (is_named(instance, i, wanted)) {
            match = &instance->devices[i];
            matches++;
        }
    if (matches == 1)
        return match;
    vb_error_set(error, VB_ERR_USAGE,
                 matches ? "\"%s\" names several devices; choose one by its index:"
                         : "no device matches \"%s\". The devices are:",
                 wanted);
    for (uint32_t i = 0; i < instance->device_count; i++) {
        const struct vb_physical *device = &instance->devices[i];
        if (!matches || is_named(instance, i, wanted))
            vb_error_set(error, VB_ERR_USAGE, "%s\n  %u  %s, %s, %s", error->message, i,
                         device->properties.deviceName, device->driver, device->uuid);
    }
    if (!matches)
        vb_blame_failed_drivers(error);
    return NULL;
}

const struct vb_physical *vb_instance_pick(const struct vb_instance *instance, const char *wanted,
                                           struct vb_error *error) {
    const struct vb_physical *device = wanted[0] ? pick_named(instance, wanted, error) : pick_best(instance);
    if (!device || !device->unusable)
        return device;
    vb_error_set(error, VB_ERR_NO_DEVICE, "%s cannot be used: %s. Install a newer driver.",
                 device->properties.deviceName, device->unusable);
    return NULL;
}
