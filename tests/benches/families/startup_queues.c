// A copy of a queue family would pass for a second queue. Given a longer array, SwiftShader fills it with
// those.
#include "benches/running.h"

static void a_software_driver_has_one_queue_family(void **state) {
    (void)state;
    assert_int_equal(context.gpu.physical->family_count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_software_driver_has_one_queue_family)};
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
