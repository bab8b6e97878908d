// The structures here follow the kernel's stable interface, so that building needs no DRM headers.
#include "base/drm.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

// A driver's own requests are numbered from DRIVER_BASE.
enum { DRM_TYPE = 'd', DRIVER_BASE = 0x40 };

static bool ask(int node, unsigned long request, void *argument) {
    int status;
    do {
        status = ioctl(node, request, argument);
    } while (status < 0 && errno == EINTR);
    return status == 0;
}

static enum vb_drm_driver find_driver(int node) {
    char name[16] = "";
    struct {
        int numbers[3];
        struct {
            size_t length;
            char *text;
        } name, date, description;
    } version = {.name = {sizeof name - 1, name}};
    if (!ask(node, _IOWR(DRM_TYPE, 0, version), &version))
        return VB_DRM_UNKNOWN;
    if (!strcmp(name, "amdgpu"))
        return VB_DRM_AMDGPU;
    if (!strcmp(name, "i915"))
        return VB_DRM_I915;
    return strcmp(name, "xe") ? VB_DRM_UNKNOWN : VB_DRM_XE;
}

static void describe_amdgpu(int node, struct vb_drm_chip *chip) {
    enum { INFO = DRIVER_BASE + 5, DEVICE_INFO = 0x16 };
    // This is drm_amdgpu_info_device. The kernel fills only as much as it is asked for, but Mesa's stand-in
    // for it writes the whole structure, so there is room for the members that follow.
    struct {
        uint32_t device_id, chip_revision, external_revision, pci_revision, family;
        uint32_t unused_1[3];
        uint64_t core_khz, memory_khz;
        uint32_t active_units;
        uint32_t unused_2[31];
        uint32_t vram_type, bus_bits;
        uint32_t unused_3[512];
    } device = {0};
    struct {
        uint64_t answer;
        uint32_t size, query, arguments[4];
    } info = {(uintptr_t)&device, sizeof device, DEVICE_INFO};
    if (!ask(node, _IOW(DRM_TYPE, INFO, info), &info))
        return;
    chip->units = device.active_units;
    chip->family = device.family;
    chip->revision = device.external_revision;
    chip->vram_type = device.vram_type;
    chip->bus_bits = device.bus_bits;
    chip->top_core_mhz = (double)device.core_khz / 1000;
    chip->top_memory_mhz = (double)device.memory_khz / 1000;
}

static void describe_i915(int node, struct vb_drm_chip *chip) {
    enum { GET_PARAMETER = DRIVER_BASE + 6, EU_TOTAL = 34 };
    int total = 0;
    struct {
        int parameter;
        int *value;
    } query = {EU_TOTAL, &total};
    if (ask(node, _IOWR(DRM_TYPE, GET_PARAMETER, query), &query) && total > 0)
        chip->units = (uint32_t)total;
}

static uint32_t count_bits(const uint8_t *mask, size_t size) {
    uint32_t count = 0;
    for (size_t bit = 0; bit < 8 * size; bit++)
        count += mask[bit / 8] >> bit % 8 & 1;
    return count;
}

// The topology is a list of masks. The EUs are those of one subslice, times the subslices of either kind.
static void count_xe_units(const uint8_t *topology, size_t size, struct vb_drm_chip *chip) {
    enum { GEOMETRY_SUBSLICES = 1, COMPUTE_SUBSLICES = 2, SIMD8_UNITS = 4, SIMD16_UNITS = 5 };
    struct {
        uint16_t gt, type;
        uint32_t size;
    } head;
    uint8_t subslices[64] = {0};
    uint32_t per_subslice = 0;
    for (size_t at = 0; at + sizeof head <= size; at += sizeof head + head.size) {
        memcpy(&head, topology + at, sizeof head);
        const uint8_t *mask = topology + at + sizeof head;
        if (head.size > size - at - sizeof head)
            return;
        // The other GTs are for media, or belong to tiles that Vulkan does not use.
        if (head.gt != 0)
            continue;
        if (head.type == GEOMETRY_SUBSLICES || head.type == COMPUTE_SUBSLICES) {
            for (size_t i = 0; i < VB_MIN(head.size, sizeof subslices); i++)
                subslices[i] |= mask[i];
        } else if (head.type == SIMD8_UNITS || head.type == SIMD16_UNITS) {
            per_subslice = count_bits(mask, head.size);
            chip->simd_width = head.type == SIMD16_UNITS ? 16 : 8;
        }
    }
    chip->units = per_subslice * count_bits(subslices, sizeof subslices);
}

static void describe_xe(int node, struct vb_drm_chip *chip) {
    enum { DEVICE_QUERY = DRIVER_BASE, TOPOLOGY = 5 };
    uint8_t topology[4096] = {0};
    struct {
        uint64_t extensions;
        uint32_t query, size;
        uint64_t answer, reserved[2];
    } query = {.query = TOPOLOGY};
    // A size of 0 asks for the size, and the second call must then give exactly that.
    if (!ask(node, _IOWR(DRM_TYPE, DEVICE_QUERY, query), &query) || query.size > sizeof topology)
        return;
    query.answer = (uintptr_t)topology;
    if (ask(node, _IOWR(DRM_TYPE, DEVICE_QUERY, query), &query))
        count_xe_units(topology, VB_MIN(query.size, sizeof topology), chip);
}

struct vb_drm_chip vb_drm_describe_open(int node) {
    // One number is a different request to each driver, so the driver must be known first.
    struct vb_drm_chip chip = {find_driver(node)};
    if (chip.driver == VB_DRM_AMDGPU)
        describe_amdgpu(node, &chip);
    else if (chip.driver == VB_DRM_I915)
        describe_i915(node, &chip);
    else if (chip.driver == VB_DRM_XE)
        describe_xe(node, &chip);
    return chip;
}

struct vb_drm_chip vb_drm_describe(uint32_t minor) {
    char path[40];
    VB_FORMAT(path, "/dev/dri/renderD%u", minor);
    int node = open(path, O_RDONLY | O_CLOEXEC);
    if (node < 0)
        return (struct vb_drm_chip){VB_DRM_UNKNOWN};
    struct vb_drm_chip chip = vb_drm_describe_open(node);
    close(node);
    return chip;
}
