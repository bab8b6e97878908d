// At this width, lavapipe 26.2 really crashes as it compiles a cooperative matrix.
#include "runner/partial.h"

static void the_run_is_finished(void **state) {
    (void)state;
    assert_status(program_run((struct launch){
                      WORDS(THREE_FAMILIES, "--filter", "*/coopmat/*", "--quick", "--out", "a.json"),
                      WORDS("LP_NATIVE_VECTOR_WIDTH=512")}),
                  1);
    json_t *result = scratch_load("a.json"), *record;
    size_t i, verified = 0, failed = 0;
    assert_true(json_is_true(json_at(result, "complete")));
    json_array_foreach (json_at(result, "cases"), i, record) {
        verified += !strcmp(text_at(record, "status"), "verified");
        if (strcmp(text_at(record, "status"), "failed"))
            continue;
        failed++;
        assert_contains(text_at(record, "id"), "/coopmat/");
        assert_contains(text_at(record, "reason"), "the worker crashed while compiling");
    }
    assert_int_equal(verified, 3);
    assert_true(failed > 3); // more than would stop the run, if they counted
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(the_run_is_finished)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
