#include "gpu/card.h"

#include "base/machine.h"

#include <inttypes.h>

// NVIDIA's own driver gives each GPU, and each MIG instance, a UUID that no other has and that follows it to
// another slot. Mesa's drivers make theirs from the PCI address, the model or their own version. So those
// repeat on other hosts, and some change with the driver.
static bool has_own_uuid(const struct vb_physical *device) {
    return device->driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY;
}

static const char *location(const struct vb_physical *device) {
    return has_own_uuid(device) ? device->uuid : device->pci_address;
}

// Returns how many earlier devices in the list nothing but their order tells from this one. A card that two
// versions of a driver list is not counted twice.
static unsigned copy_number(const struct vb_physical *devices, const struct vb_physical *device) {
    unsigned number = 0;
    for (const struct vb_physical *other = devices; other < device; other++)
        number += !strcmp(other->properties.deviceName, device->properties.deviceName) &&
                  !strcmp(other->driver, device->driver) && !strcmp(location(other), location(device));
    return number;
}

struct vb_word vb_card_identify(const struct vb_physical *devices, const struct vb_physical *device) {
    struct vb_word card = {""};
    struct vb_machine machine = {0};
    struct vb_error ignored;
    // A software device is no card, and a random UUID cannot be found by trying candidates. So neither needs
    // the machine's key, and their histories go on from one container or runner of a CI service to the next.
    bool needs_key = device->caps.type != VB_SOFTWARE && !has_own_uuid(device);
    if (needs_key && !vb_machine_load(&machine, &ignored))
        return card;
    char facts[512];
    VB_FORMAT(facts, "%s|%" PRIx32 "|%" PRIx32 "|%s|%u", machine.name, device->properties.vendorID,
              device->properties.deviceID, location(device), copy_number(devices, device));
    VB_FORMAT(card.text, "%0*" PRIx32, VB_CARD_LENGTH,
              (uint32_t)vb_machine_hash(&machine, facts, strlen(facts)));
    return card;
}
