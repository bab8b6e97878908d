// The meter, on planted times.
#include "sensors/meter.h"
#include "tree.h"

struct card {
    double counter_watts; // the counter steps every 100 ms
    double power_watts;   // 0 if there is no power reading
    double poll_ms;
};

// Runs a meter on a card that does 1000 units of work a second, and draws far less in its first half second.
// Returns why it failed, or "".
static const char *measure(struct card card, struct vb_power *power) {
    struct vb_sensor_address address = plant("amdgpu", 0x1002);
    struct vb_sensors sensors;
    struct vb_meter meter;
    vb_sensors_open(&sensors, &address);
    vb_meter_start(&meter, &sensors, VB_SECOND, 2 * VB_SECOND);
    double ms = 0, written_seconds = -1;
    do {
        ms += card.poll_ms;
        assert_true(ms < 30000);
        double counted_seconds = fmax(floor((ms + 37) / 100) / 10 - 0.5, 0);
        if (counted_seconds == written_seconds)
            continue;
        written_seconds = counted_seconds;
        put(HWMON "energy1_input", scratch_format("%.0f", 1e12 + 1e6 * card.counter_watts * counted_seconds));
        if (card.power_watts > 0)
            put(HWMON "power1_average", scratch_format("%.0f", 1e6 * (ms < 500 ? 1 : card.power_watts)));
    } while (vb_meter_poll(&meter, VB_SECOND + ms * VB_MS, ms));
    const char *reason = vb_meter_finish(&meter, power) ? "" : vb_sensors_why_no_energy(&sensors);
    reason = scratch_format("%s", reason);
    vb_sensors_close(&sensors);
    return reason;
}

static void a_coarse_counter_is_read_at_its_steps(void **state) {
    (void)state;
    struct vb_power power;
    assert_string_equal(measure((struct card){200, 99, 7}, &power), "");
    // Each end is late by less than one poll, which is 7 ms of over 2 s.
    assert_near(power.watts, 200, 0.7);
    assert_near(power.work_per_joule, 5, 0.018);
    assert_true(power.ns >= 2 * VB_SECOND);
    assert_true(power.spread < 0.03);
}

static void a_slow_kernel_needs_only_two_readings(void **state) {
    (void)state;
    struct vb_power power;
    assert_string_equal(measure((struct card){200, 0, 5000}, &power), "");
    assert_near(power.watts, 200, 1e-6);
    assert_near(power.ns, 5 * VB_SECOND, 0);
}

static void power_readings_replace_a_stuck_counter(void **state) {
    (void)state;
    struct vb_power power;
    assert_string_equal(measure((struct card){0, 125, 20}, &power), "");
    assert_near(power.watts, 125, 1e-6);
    assert_near(power.work_per_joule, 8, 1e-6);
}

static void a_counter_that_falls_gives_a_reason(void **state) {
    (void)state;
    struct vb_power power;
    assert_string_equal(measure((struct card){-200, 0, 20}, &power),
                        "there is no energy counter (the sensor gave -200 W, which is absurd) and no power "
                        "reading (sysfs has no power1_average for this device)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_coarse_counter_is_read_at_its_steps),
        scratch_test(a_slow_kernel_needs_only_two_readings),
        scratch_test(power_readings_replace_a_stuck_counter),
        scratch_test(a_counter_that_falls_gives_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
