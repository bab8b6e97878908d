// The hardware's limits, against the peaks that are commonly quoted for these cards at their boost clocks.
// The figures are from memory, and have not been checked against the makers' documents.
#include "testing.h"

#include "gpu/hardware.h"
#include "plan/caps.h"

static struct vb_device_hardware on_nvidia(uint64_t units, struct vb_device_sensors sensors) {
    struct vb_device_info info = {.type = "discrete", .vendor_id = VB_VENDOR_NVIDIA};
    info.limits.compute_units = units;
    vb_hardware_describe(&info, &(struct vb_drm_chip){VB_DRM_UNKNOWN}, 0);
    assert_near(info.hardware.f32_limit, 0, 0);
    info.sensors = sensors;
    vb_hardware_complete(&info);
    return info.hardware;
}

static struct vb_device_hardware on_chip(const char *type, struct vb_drm_chip chip, double sensor_mhz) {
    struct vb_device_info info = {.sensors.top_core_mhz = sensor_mhz};
    VB_COPY(info.type, type);
    info.vendor_id = chip.driver == VB_DRM_AMDGPU ? VB_VENDOR_AMD : VB_VENDOR_INTEL;
    vb_hardware_describe(&info, &chip, 0);
    return info.hardware;
}

// Quoted figures are rounded. A figure of 0 means that there must be a reason in place of a limit.
static void assert_limits(struct vb_device_hardware hardware, double tflops, double gigabytes) {
    assert_near(hardware.f32_limit / 1e12, tflops, tflops * 0.005);
    assert_near(hardware.bandwidth_limit / 1e9, gigabytes, gigabytes * 0.005);
    assert_int_equal(hardware.f32_unknown[0] != 0, tflops == 0);
    assert_int_equal(hardware.bandwidth_unknown[0] != 0, gigabytes == 0);
}

static struct vb_device_sensors nvml(uint64_t cores, double core_mhz, uint64_t bits, double memory_mhz) {
    return (struct vb_device_sensors){.source = "nvml",
                                      .cores = cores,
                                      .top_core_mhz = core_mhz,
                                      .bus_bits = bits,
                                      .top_memory_mhz = memory_mhz};
}

static struct vb_drm_chip amdgpu(uint32_t family, uint32_t revision, uint32_t units, double core_mhz,
                                 uint32_t vram_type, uint32_t bits, double memory_mhz) {
    return (struct vb_drm_chip){VB_DRM_AMDGPU, units, 0,        family,    revision,
                                vram_type,     bits,  core_mhz, memory_mhz};
}

enum { GDDR5 = 5, HBM = 6, GDDR6 = 9, DDR5 = 10 };

static void nvidias_cards_match_their_quoted_peaks(void **state) {
    (void)state;
    assert_limits(on_nvidia(68, nvml(4352, 1545, 352, 7000)), 13.45, 616);     // RTX 2080 Ti
    assert_limits(on_nvidia(28, nvml(3584, 1777, 192, 7501)), 12.74, 360);     // RTX 3060
    assert_limits(on_nvidia(128, nvml(16384, 2520, 384, 10501)), 82.6, 1008);  // RTX 4090
    assert_limits(on_nvidia(170, nvml(21760, 2407, 512, 14001)), 104.8, 1792); // RTX 5090
    assert_limits(on_nvidia(108, nvml(6912, 1410, 5120, 1215)), 19.5, 1555);   // A100 40 GB
    assert_limits(on_nvidia(132, nvml(16896, 1980, 5120, 2619)), 66.9, 3352);  // H100 SXM
}

static void amds_cards_match_their_quoted_peaks(void **state) {
    (void)state;
    const struct {
        struct vb_drm_chip chip;
        const char *architecture;
        double tflops, gigabytes;
    } cards[] = {
        {amdgpu(130, 0x50, 36, 1340, GDDR5, 256, 2000), "GCN 4", 6.17, 256},   // RX 580
        {amdgpu(141, 0x01, 64, 1546, HBM, 2048, 945), "GCN 5", 12.66, 484},    // RX Vega 64
        {amdgpu(143, 0x01, 40, 1905, GDDR6, 256, 875), "RDNA 1", 9.75, 448},   // RX 5700 XT
        {amdgpu(143, 0x28, 80, 2250, GDDR6, 256, 1000), "RDNA 2", 23.04, 512}, // RX 6900 XT
        {amdgpu(145, 0x01, 96, 2500, GDDR6, 384, 1250), "RDNA 3", 61.4, 960},  // RX 7900 XTX
        {amdgpu(152, 0x50, 64, 2970, GDDR6, 256, 1250), "RDNA 4", 48.7, 640},  // RX 9070 XT
    };
    for (size_t i = 0; i < VB_COUNT(cards); i++) {
        struct vb_device_hardware hardware = on_chip("discrete", cards[i].chip, 0);
        assert_limits(hardware, cards[i].tflops, cards[i].gigabytes);
        assert_string_equal(hardware.architecture, cards[i].architecture);
        assert_string_equal(hardware.unit_name, "CU");
        assert_int_equal(hardware.dual_issue, hardware.lanes == 128);
    }
}

static void intels_cards_match_their_quoted_peaks(void **state) {
    (void)state;
    assert_limits(on_chip("discrete", (struct vb_drm_chip){VB_DRM_I915, 512}, 2400), 19.66, 0);   // Arc A770
    assert_limits(on_chip("discrete", (struct vb_drm_chip){VB_DRM_XE, 160, 16}, 2850), 14.59, 0); // Arc B580
}

static void what_is_unknown_or_absurd_gets_no_limit(void **state) {
    (void)state;
    assert_limits(on_chip("discrete", amdgpu(199, 1, 64, 2000, 99, 256, 1000), 0), 0, 0);
    assert_limits(on_chip("discrete", amdgpu(141, 0x3c, 110, 1700, HBM, 4096, 1600), 0), 0, 1638); // CDNA 2
    assert_limits(on_chip("integrated", amdgpu(148, 1, 12, 2700, DDR5, 128, 2800), 0), 8.29, 0);
    assert_limits(on_chip("discrete", (struct vb_drm_chip){VB_DRM_I915, 512}, 0), 0, 0);
    assert_limits(on_chip("software", (struct vb_drm_chip){VB_DRM_I915, 512}, 2400), 0, 0);
    assert_limits(on_nvidia(128, (struct vb_device_sensors){0}), 0, 0);
    assert_limits(on_nvidia(128, nvml(16384, 4e9, 384, 1)), 0, 0);
    assert_limits(on_nvidia(60, nvml(16896, 1980, 0, 2619)), 0, 0); // a part of a chip
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvidias_cards_match_their_quoted_peaks),
        cmocka_unit_test(amds_cards_match_their_quoted_peaks),
        cmocka_unit_test(intels_cards_match_their_quoted_peaks),
        cmocka_unit_test(what_is_unknown_or_absurd_gets_no_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
