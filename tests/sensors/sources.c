// What each source reads, in which units, and what it says of a bad sensor.
#include "sensors/conditions.h"
#include "tree.h"

static struct vb_sensors sensors;

static void reopen(const struct vb_sensor_address *address) {
    vb_sensors_close(&sensors);
    vb_sensors_open(&sensors, address);
}

static double value_of(enum vb_sensor sensor) {
    double value;
    if (!vb_sensors_read(&sensors, sensor, &value))
        fail_msg("sensor %d: %s", sensor, sensors.reasons[sensor]);
    return value;
}

static const char *missing(const char *key) {
    const char *reason = vb_values_text(&sensors.facts.missing, key);
    return reason ? reason : "";
}

static const char *throttling(void) {
    struct vb_condition_log log = {0};
    vb_condition_log_add(&log, &sensors);
    const char *words = scratch_format("%s", vb_condition_log_summary(&log).throttled);
    vb_condition_log_free(&log);
    return words;
}

// Version 1.3 has 120 bytes, and version 2.2 has 128. Both end with the status.
static void put_metrics(uint8_t format, uint8_t content, uint8_t hotspot, uint64_t status) {
    uint8_t bytes[128] = {format == 1 ? 120 : 128, 0, format, content, [6] = hotspot};
    memcpy(bytes + bytes[0] - 8, &status, 8);
    put_bytes("gpu_metrics", bytes, bytes[0]);
}

static struct vb_sensor_address plant_amdgpu(void) {
    struct vb_sensor_address address = plant("amdgpu", 0x1002);
    put(HWMON "freq1_input", "2304000000");
    put(HWMON "freq2_input", "1249000000");
    put(HWMON "temp1_input", "61500");
    put(HWMON "power1_input", "325000000");
    put(HWMON "power1_cap", "327000000");
    put("pp_dpm_sclk", "S: 19Mhz\n0: 500Mhz\n1: 2304Mhz *\n2: 2526Mhz");
    put("pp_dpm_mclk", "0: 96Mhz\n1: 1249Mhz *");
    put_metrics(1, 3, 70, 0);
    put("current_link_width", "16");
    put("max_link_width", "16");
    put("current_link_speed", "16.0 GT/s PCIe");
    put("max_link_speed", "16.0 GT/s PCIe");
    return address;
}

static void amdgpu_is_read_in_its_units(void **state) {
    (void)state;
    struct vb_sensor_address address = plant_amdgpu();
    reopen(&address);
    assert_string_equal(sensors.facts.source, "amdgpu");
    assert_true(sensors.facts.stand_in);
    assert_int_equal(sensors.facts.missing.count, 0);
    assert_near(value_of(VB_SENSOR_CORE_MHZ), 2304, 0);
    assert_near(value_of(VB_SENSOR_MEMORY_MHZ), 1249, 0);
    assert_near(value_of(VB_SENSOR_CELSIUS), 61.5, 0);
    assert_near(value_of(VB_SENSOR_WATTS), 325, 0);
    assert_near(sensors.facts.top_core_mhz, 2526, 0);
    assert_near(sensors.facts.top_memory_mhz, 1249, 0);
    assert_near(sensors.facts.power_limit_watts, 327, 0);
}

static void amdgpu_throttling_needs_evidence(void **state) {
    (void)state;
    struct vb_sensor_address address = plant_amdgpu();
    reopen(&address);
    put_metrics(1, 3, 70, UINT64_C(1) << 36);
    assert_string_equal(throttling(), "");
    put_metrics(1, 3, 108, UINT64_C(1) << 36 | 1);
    assert_string_equal(throttling(), "power limit, temperature");
    put(HWMON "power1_input", "40000000");
    assert_string_equal(throttling(), "temperature");
    put_metrics(2, 2, 0, 1 << 16);
    assert_string_equal(throttling(), "current limit");
    put_metrics(3, 0, 0, 1 << 16);
    assert_string_equal(throttling(), "");
    assert_contains(missing("throttled"), "version 3.0");
    put_bytes("gpu_metrics", "\x78\0\1\3", 4);
    reopen(&address);
    assert_contains(missing("throttled"), "cut short");
}

static void the_link_is_that_of_the_slot(void **state) {
    (void)state;
    struct vb_sensor_address address = plant_amdgpu();
    put("../../../vendor", "0x1022");
    put("../../vendor", "0x10b5"); // a switch on the mainboard
    put("../../current_link_width", "4");
    put("../../max_link_width", "16");
    put("../../current_link_speed", "8.0 GT/s PCIe");
    put("../../max_link_speed", "32.0 GT/s PCIe");
    reopen(&address);
    assert_near(value_of(VB_SENSOR_PCIE_WIDTH), 16, 0);
    put("../../vendor", "0x1002");
    reopen(&address);
    assert_int_equal(sensors.facts.pcie_width, 0);
    vb_sensors_read_link(&sensors);
    put("../../current_link_speed", "2.5 GT/s PCIe");
    vb_sensors_read_link(&sensors);
    assert_int_equal(sensors.facts.pcie_width, 4);
    assert_int_equal(sensors.facts.pcie_generation, 3);
    assert_int_equal(sensors.facts.pcie_max_generation, 5);
}

static void i915_is_read_in_its_units(void **state) {
    (void)state;
    struct vb_sensor_address address = plant("i915", 0x8086);
    put("hwmon/hwmon1/name", "i915_gt0");
    put("hwmon/hwmon1/energy1_input", "1");
    put(HWMON "energy1_input", "7500000");
    put(HWMON "power1_max", "190000000");
    put("drm/card1/gt_act_freq_mhz", "2100");
    put("drm/card1/gt/gt0/rps_RP0_freq_mhz", "2400");
    put("drm/card1/gt/gt0/throttle_reason_status", "1");
    put("drm/card1/gt/gt0/throttle_reason_pl1", "1");
    put("drm/card1/gt/gt0/throttle_reason_thermal", "0");
    reopen(&address);
    assert_near(value_of(VB_SENSOR_CORE_MHZ), 2100, 0);
    assert_near(value_of(VB_SENSOR_JOULES), 7.5, 0);
    assert_near(sensors.facts.top_core_mhz, 2400, 0);
    assert_near(sensors.facts.power_limit_watts, 190, 0);
    assert_string_equal(throttling(), "power limit");
    assert_string_equal(missing("celsius"), "sysfs has no temp1_input for this device");
}

static void xe_is_read_in_its_units(void **state) {
    (void)state;
    struct vb_sensor_address address = plant("xe", 0x8086);
    put(HWMON "energy2_input", "2000000");
    put(HWMON "temp2_input", "55000");
    put("tile0/gt0/freq0/rp0_freq", "2850");
    put("tile0/gt0/freq0/act_freq", "0");
    put("tile0/gt0/freq0/throttle/status", "0");
    put("tile0/gt0/freq0/throttle/reason_prochot", "1");
    reopen(&address);
    assert_near(value_of(VB_SENSOR_JOULES), 2, 0);
    assert_near(sensors.facts.top_core_mhz, 2850, 0);
    // A sleeping device's 0 is left out of the median, and one throttled round flags the case.
    static const char *const rounds[][2] = {
        {"0", "0"}, {"2800", "0"}, {"900", "1"}, {"0", "0"}, {"2750", "0"}};
    struct vb_condition_log log = {0};
    for (size_t i = 0; i < VB_COUNT(rounds); i++) {
        put("tile0/gt0/freq0/act_freq", rounds[i][0]);
        put("tile0/gt0/freq0/throttle/status", rounds[i][1]);
        vb_condition_log_add(&log, &sensors);
    }
    struct vb_conditions conditions = vb_condition_log_summary(&log);
    vb_condition_log_free(&log);
    assert_near(conditions.core_mhz, 2750, 0);
    assert_near(conditions.celsius, 55, 0);
    assert_string_equal(conditions.throttled, "temperature");
}

static void a_bad_sensor_costs_only_itself(void **state) {
    (void)state;
    struct vb_sensor_address address = plant_amdgpu();
    put(HWMON "temp1_input", "511000");
    put(HWMON "freq2_input", "12 volts");
    assert_int_equal(unlink(GPU "/pp_dpm_mclk"), 0);
    put("pp_dpm_mclk/file", "");
    reopen(&address);
    assert_int_equal(sensors.facts.missing.count, 3);
    assert_string_equal(missing("celsius"), "the sensor gave 511 C, which is absurd");
    assert_string_equal(missing("memory_mhz"), "freq2_input in sysfs holds no number");
    assert_string_equal(missing("top_memory_mhz"), "pp_dpm_mclk in sysfs cannot be read: Is a directory");
    assert_near(value_of(VB_SENSOR_CORE_MHZ), 2304, 0);
}

static void only_the_same_device_matches(void **state) {
    (void)state;
    struct vb_sensor_address address = plant_amdgpu();
    VB_COPY(address.pci_address, "0000:04:00.0");
    reopen(&address);
    assert_contains(missing("all"), "no PCI device that matches");
    address = (struct vb_sensor_address){0x1002, .has_drm_node = true, .drm_major = 226, .drm_minor = 128};
    reopen(&address);
    assert_string_equal(sensors.facts.source, "amdgpu");
    assert_int_equal(sensors.facts.pcie_max_width, 0); // it is not discrete
    address.vendor = 0x8086;
    reopen(&address);
    assert_false(vb_sensors_exist(&sensors));
}

static void nvml_is_matched_and_read_in_its_units(void **state) {
    (void)state;
    struct vb_sensor_address address = plant("nvidia", 0x10de);
    VB_COPY(address.uuid, "01234567-89ab-cdef-0123-456789abcdef");
    setenv(VB_STAND_IN_NVML, STAND_IN_NVML, 1);
    static const char *const keys[] = {"GPU-other", "GPU-01234567-89ab-cdef-0123-456789abcdef",
                                       "0000:00:00.0"};
    for (size_t i = 0; i < VB_COUNT(keys); i++) {
        setenv("NVML_KEY", keys[i], 1);
        reopen(&address);
        assert_string_equal(sensors.facts.source, i ? "nvml" : "");
    }
    assert_int_equal(sensors.facts.missing.count, 0);
    assert_near(value_of(VB_SENSOR_WATTS), 250, 0);
    assert_near(sensors.facts.power_limit_watts, 450, 0);
    assert_near(sensors.facts.top_memory_mhz, 10501, 0);
    assert_int_equal(sensors.facts.bus_bits, 384);
    static const char *const reasons[][2] = {{"0x113", ""},
                                             {"0x4", "power limit"},
                                             {"0x20", "temperature"},
                                             {"0x48", "temperature, hardware slowdown"}};
    for (size_t i = 0; i < VB_COUNT(reasons); i++) {
        setenv("NVML_REASONS", reasons[i][0], 1);
        assert_string_equal(throttling(), reasons[i][1]);
    }
    setenv("NVML_INIT", "9", 1);
    reopen(&address);
    assert_string_equal(missing("all"), "NVML did not start: Driver Not Loaded (error 9)");
    setenv(VB_STAND_IN_NVML, "./absent.so", 1);
    reopen(&address);
    assert_contains(missing("all"), "NVML cannot be loaded");
}

static void pcie_is_not_the_link_of_a_gpu_on_c2c(void **state) {
    (void)state;
    struct vb_sensor_address address = plant("nvidia", 0x10de);
    setenv(VB_STAND_IN_NVML, STAND_IN_NVML, 1);
    unsetenv("NVML_INIT");
    for (int c2c = 1; c2c >= 0; c2c--) {
        setenv("NVML_C2C", c2c ? "1" : "0", 1);
        reopen(&address);
        vb_sensors_read_link(&sensors);
        assert_string_equal(sensors.facts.source, "nvml");
        assert_int_equal(sensors.facts.pcie_width, c2c ? 0 : 4);
        assert_int_equal(sensors.facts.pcie_max_generation, c2c ? 0 : 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(amdgpu_is_read_in_its_units),
        scratch_test(amdgpu_throttling_needs_evidence),
        scratch_test(the_link_is_that_of_the_slot),
        scratch_test(i915_is_read_in_its_units),
        scratch_test(xe_is_read_in_its_units),
        scratch_test(a_bad_sensor_costs_only_itself),
        scratch_test(only_the_same_device_matches),
        scratch_test(nvml_is_matched_and_read_in_its_units),
        scratch_test(pcie_is_not_the_link_of_a_gpu_on_c2c),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    vb_sensors_close(&sensors);
    return failed;
}
