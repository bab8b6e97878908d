// What is skipped on a lavapipe that crashes on f16. scripts/test-arm runs on the real one.
#include "benches/cases.h"
#include "testing.h"

static struct vb_caps lavapipe_on_arm(void) {
    struct vb_caps caps = caps_large_gpu();
    caps.type = VB_SOFTWARE;
    caps.vendor = 0x10005;
    caps.has[VB_FLOAT_16] = false;
    return caps;
}

static void only_shaders_with_halves_are_skipped(void **state) {
    (void)state;
    // The first of these has no 16-bit type, and only packs and unpacks.
    static const char *const benches[] = {"alu/convert", "reduce/shared", "matmul/tiled"};
    struct vb_caps caps = lavapipe_on_arm();
    for (size_t i = 0; i < VB_COUNT(benches); i++) {
        struct vb_case halves = case_of(benches[i], "type=f16"), doubles = case_of(benches[i], "type=f64");
        struct vb_plan plan;
        struct vb_error error;
        assert_false(vb_plan_build(&plan, &halves, &caps, &error));
        assert_contains(error.message, "this driver crashes on f16");
        assert_true(case_plans(&doubles, &caps));
    }
}

static void other_devices_run_them(void **state) {
    (void)state;
    struct vb_caps others[] = {lavapipe_on_arm(), lavapipe_on_arm(), lavapipe_on_arm()};
    others[0].has[VB_FLOAT_16] = true;
    others[1].type = VB_INTEGRATED; // Asahi's driver has Mesa's vendor ID too
    others[2].vendor = 0x1ae0;      // SwiftShader
    struct vb_case halves = case_of("alu/convert", "type=f16");
    for (size_t i = 0; i < VB_COUNT(others); i++)
        assert_true(case_plans(&halves, &others[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_shaders_with_halves_are_skipped),
        cmocka_unit_test(other_devices_run_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
