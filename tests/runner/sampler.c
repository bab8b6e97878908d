// The parts of the paired sampler that need no device. rounds.c has the rest.
#include "runner/paired/sampler.h"

#include "testing.h"

static void one_batch_suits_both_sides(void **state) {
    (void)state;
    assert_int_equal(vb_common_batch((uint32_t[]){11, 6}, (double[]){100 * VB_US, 200 * VB_US}), 11);
    assert_int_equal(vb_common_batch((uint32_t[]){6, 11}, (double[]){200 * VB_US, 100 * VB_US}), 11);
    // A GPU against a software device.
    assert_int_equal(vb_common_batch((uint32_t[]){550, 1}, (double[]){2 * VB_US, 4 * VB_MS}), 5);
    assert_int_equal(vb_common_batch((uint32_t[]){1, 550}, (double[]){45 * VB_MS, 2 * VB_US}), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_batch_suits_both_sides)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
