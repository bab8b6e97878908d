// The queries of the kernel drivers, answered by this program's own ioctl. It uses libdrm's headers, so the
// request numbers and layouts of amdgpu and i915 are checked against the kernel's.
#include "testing.h"

#include "base/drm.h"

#include <amdgpu_drm.h>
#include <errno.h>
#include <i915_drm.h>

// The kernel's interface passes pointers as integers.
// NOLINTBEGIN(performance-no-int-to-ptr)

enum { NODE = 1000 };

static const char *driver;
static bool refuses;
static const uint8_t *topology;
static uint32_t topology_size;

// Debian 12 has no xe_drm.h.
struct xe_query {
    uint64_t extensions;
    uint32_t query, size;
    uint64_t data, reserved[2];
};

static void answer_amdgpu(const struct drm_amdgpu_info *info) {
    struct drm_amdgpu_info_device device = {
        .external_rev = 0x28,
        .family = AMDGPU_FAMILY_NV,
        .max_engine_clock = 2250000,
        .max_memory_clock = 1000000,
        .cu_active_number = 80,
        .vram_type = AMDGPU_VRAM_TYPE_GDDR6,
        .vram_bit_width = 256,
    };
    assert_int_equal(info->query, AMDGPU_INFO_DEV_INFO);
    assert_true(info->return_size >= sizeof device);
    memcpy((void *)info->return_pointer, &device, sizeof device);
}

static void answer_xe(struct xe_query *query) {
    assert_int_equal(query->query, 5);
    if (query->size) {
        assert_int_equal(query->size, topology_size);
        memcpy((void *)query->data, topology, topology_size);
    }
    query->size = topology_size;
}

int ioctl(int node, unsigned long request, ...);
int ioctl(int node, unsigned long request, ...) {
    va_list args;
    va_start(args, request);
    void *argument = va_arg(args, void *);
    va_end(args);
    errno = EACCES;
    if (node != NODE)
        return -1;
    if (request == DRM_IOCTL_VERSION) {
        struct drm_version *version = argument;
        memcpy(version->name, driver, VB_MIN(strlen(driver), version->name_len));
    } else if (refuses) {
        return -1;
    } else if (!strcmp(driver, "amdgpu")) {
        assert_int_equal(request, DRM_IOCTL_AMDGPU_INFO);
        answer_amdgpu(argument);
    } else if (!strcmp(driver, "i915")) {
        drm_i915_getparam_t *query = argument;
        assert_int_equal(request, DRM_IOCTL_I915_GETPARAM);
        assert_int_equal(query->param, I915_PARAM_EU_TOTAL);
        *query->value = 512;
    } else {
        assert_string_equal(driver, "xe");
        assert_int_equal(request, DRM_IOWR(DRM_COMMAND_BASE, struct xe_query));
        answer_xe(argument);
    }
    return 0;
}

// NOLINTEND(performance-no-int-to-ptr)

static struct vb_drm_chip describe(const char *name) {
    driver = name;
    return vb_drm_describe_open(NODE);
}

static void amdgpu_gives_units_clocks_and_its_bus(void **state) {
    (void)state;
    struct vb_drm_chip chip = describe("amdgpu");
    assert_int_equal(chip.driver, VB_DRM_AMDGPU);
    assert_int_equal(chip.units, 80);
    assert_int_equal(chip.family, 143);
    assert_int_equal(chip.revision, 0x28);
    assert_int_equal(chip.vram_type, 9);
    assert_int_equal(chip.bus_bits, 256);
    assert_near(chip.top_core_mhz, 2250, 0);
    assert_near(chip.top_memory_mhz, 1000, 0);
}

static void intels_drivers_count_their_units(void **state) {
    (void)state;
    assert_int_equal(describe("i915").units, 512);
    // Each mask follows its GT, its type and its size.
    static const uint8_t b580[] = {
        0, 0, 1, 0, 3, 0, 0, 0, 0xff, 0xff, 0x00, // subslices for geometry
        0, 0, 2, 0, 3, 0, 0, 0, 0xf0, 0xff, 0x0f, // and for compute, which makes 20 in all
        0, 0, 3, 0, 1, 0, 0, 0, 0x3f,             // banks of the cache
        0, 0, 5, 0, 1, 0, 0, 0, 0xff,             // 8 wide EUs in each subslice
        1, 0, 4, 0, 1, 0, 0, 0, 0x00,             // the GT for media
    };
    topology = b580;
    topology_size = sizeof b580;
    assert_int_equal(describe("xe").units, 160);
    assert_int_equal(describe("xe").simd_width, 16);
    topology_size = 20; // this cuts the second mask short
    assert_int_equal(describe("xe").units, 0);
}

static void another_driver_or_a_refusal_gives_nothing(void **state) {
    (void)state;
    assert_int_equal(describe("nvidia-drm").driver, VB_DRM_UNKNOWN);
    refuses = true;
    assert_int_equal(describe("amdgpu").units, 0);
    assert_int_equal(describe("i915").units, 0);
    assert_int_equal(describe("xe").units, 0);
    refuses = false;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amdgpu_gives_units_clocks_and_its_bus),
        cmocka_unit_test(intels_drivers_count_their_units),
        cmocka_unit_test(another_driver_or_a_refusal_gives_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
