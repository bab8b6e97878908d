// Mesa's stand-in for amdgpu gives the answers of a Radeon RX 7900 XTX, whose limits must then be shown.
#include "program.h"

static void devices_and_explain_show_the_arithmetic(void **state) {
    (void)state;
    const struct outcome outcomes[] = {run_vkbench("devices"), run_vkbench("explain", SMALL_CASE)};
    for (size_t i = 0; i < VB_COUNT(outcomes); i++) {
        assert_status(outcomes[i], 0);
        assert_contains(outcomes[i].out,
                        "58.3 TFLOP/s = 96 CUs x 128 lanes with dual issue x 2 FLOP x 2371 MHz");
        assert_contains(outcomes[i].out, "959 GB/s = 384 bits / 8 x 16 transfers x 1249 MHz");
    }
    assert_contains(outcomes[0].out, "96 CUs, RDNA 3");
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(devices_and_explain_show_the_arithmetic)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
