// The sensors, through the executable.
#include "program.h"
#include "tree.h"
#include "under_layer.h"

#define WITH_NVML(...) WORDS((VB_STAND_IN_NVML "=" STAND_IN_NVML), __VA_ARGS__)
#define QUICK(...) WORDS("--quick", "--out", "-", "--filter", __VA_ARGS__)

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    return count;
}

static void a_case_records_its_conditions(void **state) {
    (void)state;
    struct outcome run = program_run((struct launch){QUICK(SMALL_CASE), WITH_NVML("NVML_REASONS=0x20")});
    json_t *result = outcome_json(run);
    assert_int_equal(count_of(run.err, "the sensors are made up"), 1);
    scratch_write("run.json", run.out, strlen(run.out));
    assert_contains(run_vkbench("show", "run.json").out, "The sensors were made up");
    assert_true(json_is_true(json_at(result, "device.sensors.stand_in")));
    assert_near(number_at(result, "device.sensors.pcie_width"), 4, 0);
    assert_near(number_at(result, "device.sensors.pcie_max_width"), 16, 0);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_near(number_at(result, "cases.0.conditions.core_mhz"), 2520, 0);
    assert_near(number_at(result, "cases.0.conditions.memory_mhz"), 10251, 0);
    assert_near(number_at(result, "cases.0.conditions.celsius"), 64, 0);
    assert_string_equal(text_at(result, "cases.0.conditions.throttled"), "temperature");
    assert_null(json_at(result, "cases.0.energy"));
}

// The histogram's check also counts the iterations that ran only for the sensors.
static void a_sensor_that_fails_later_is_reported_once(void **state) {
    (void)state;
    struct outcome run = program_run(
        (struct launch){QUICK(SMALL_CASE, "--filter", "atomic/histogram"), WITH_NVML("NVML_COOL_READS=1")});
    json_t *result = outcome_json(run);
    assert_int_equal(count_of(run.err, "the temperature cannot be read: the sensor gave 511 C"), 1);
    assert_contains(text_at(result, "device.sensors.missing.celsius"), "absurd");
    assert_null(json_at(result, "cases.1.conditions.celsius"));
    assert_near(number_at(result, "cases.1.conditions.core_mhz"), 2520, 0);
}

static void energy_comes_from_power_readings_in_sysfs(void **state) {
    (void)state;
    plant("amdgpu", 0x10005); // lavapipe's vendor
    unsetenv(VB_STAND_IN_SYSFS);
    put(HWMON "power1_average", "80000000");
    json_t *result = outcome_json(
        program_run((struct launch){QUICK(SMALL_CASE, "--energy"), WORDS(VB_STAND_IN_SYSFS "=sys")}));
    assert_near(number_at(result, "cases.0.energy.watts"), 80, 0);
    assert_near(number_at(result, "cases.0.energy.idle_watts"), 80, 0);
    double held_ns = number_at(result, "cases.0.energy.held_ns");
    assert_true(held_ns >= 2 * VB_SECOND);
    // The work that was done while the case was held is at least one iteration's.
    double work = number_at(result, "cases.0.energy.work_per_joule") * 80 * held_ns / VB_SECOND;
    assert_true(work >= 2 * 64 * 64 * 64);
}

// This output is so small that the damage reaches its guard zone, which no later iteration writes.
static void an_output_that_goes_wrong_while_it_is_held_gets_no_figure(void **state) {
    (void)state;
    const char *tally = scratch_format("VKBENCH_DAMAGE_TALLY=%s/tally", scratch_folder());
    const char *id = "memory/latency/bytes=8192,*";
    size_t submits;
    scratch_write("tally", "", 0);
    assert_status(program_run((struct launch){QUICK(id, "--once"), UNDER_LAYER(tally)}), 0);
    scratch_read("tally", &submits);
    scratch_write("tally", "", 0);
    const char *damage = scratch_format("VKBENCH_DAMAGE_AFTER=%zu", submits + 2);
    struct outcome run = program_run((struct launch){
        QUICK(id, "--once", "--energy"), UNDER_LAYER(tally, damage, (VB_STAND_IN_NVML "=" STAND_IN_NVML))});
    assert_status(run, 1);
    json_t *result = scratch_json(run.out);
    assert_string_equal(text_at(result, "cases.0.status"), "wrong");
    assert_null(json_at(result, "cases.0.energy"));
}

static void energy_that_cannot_be_measured_has_a_reason(void **state) {
    (void)state;
    struct outcome run = program_run((struct launch){QUICK(SMALL_CASE, "--energy")});
    json_t *result = outcome_json(run);
    assert_int_equal(count_of(run.err, "energy cannot be read: this device has no sensors"), 1);
    assert_string_equal(text_at(result, "cases.0.unmeasured.energy"), "this device has no sensors");
    assert_null(json_at(result, "cases.0.energy"));
    assert_null(json_at(result, "cases.0.conditions"));
    result = outcome_json(program_run((struct launch){QUICK("dispatch/wait/by=block", "--energy")}));
    assert_contains(text_at(result, "cases.0.unmeasured.energy"), "on the host");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_case_records_its_conditions),
        scratch_test(a_sensor_that_fails_later_is_reported_once),
        scratch_test(energy_comes_from_power_readings_in_sysfs),
        scratch_test(an_output_that_goes_wrong_while_it_is_held_gets_no_figure),
        scratch_test(energy_that_cannot_be_measured_has_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
