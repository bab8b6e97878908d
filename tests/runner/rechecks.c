// A probe that a busy machine held up must not rule a case out.
#include "runner/schedule/predict.h"
#include "runner/selection/select.h"
#include "testing.h"

// A device that takes a nanosecond for 10 FLOP, and whose first probes are each held up for 30 ms.
static bool probe(void *context, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    int *held_up = context;
    (void)error;
    *ns = vb_case_work(bench_case) / 10 + ((*held_up)-- > 0 ? 30 * VB_MS : 0);
    return true;
}

static double predict(const char *id, int held_up, unsigned rechecks) {
    struct vb_predictor predictor = {.probe = probe, .context = &held_up, .rechecks = rechecks};
    struct vb_cases cases;
    struct vb_error error;
    double ns = 0;
    assert_ok(vb_select(&(struct vb_selection){.filters = {&id, 1}}, &cases, &error) &&
                  vb_predict(&predictor, cases.list, false, 50 * VB_MS, &ns, &error),
              error);
    vb_predictor_free(&predictor);
    vb_cases_free(&cases);
    return ns;
}

static void the_least_time_stands(void **state) {
    (void)state;
    const char *fits = "matmul/naive/type=f32,m=512,n=512,k=512";
    assert_true(predict(fits, 1, 0) > 50 * VB_MS);
    assert_near(predict(fits, 3, 3), 2.0 * 512 * 512 * 512 / 10, 1);
    assert_true(predict(fits, 4, 3) > 50 * VB_MS);
    assert_near(predict("matmul/naive/type=f32,m=4096,n=4096,k=4096", 3, 3), 2.0 * 4096 * 4096 * 4096 / 10,
                1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_least_time_stands)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
