// What is saved can be opened again.
#include "result/json.h"
#include "result/samples.h"
#include "result/store.h"

static void a_result_too_large_to_open_is_not_saved(void **state) {
    (void)state;
    struct vb_result result = {.complete = true};
    struct vb_error error;
    assert_true(vb_values_set_text(&result.header.labels, "filler", ""));
    assert_ok(vb_result_replace(&result, "run.json", &error), error);
    size_t size;
    const char *checkpoint = scratch_read("run.json", &size);

    // The file would be one byte too long.
    size_t length = VB_RESULT_SIZE_LIMIT - size + 1;
    char *filler = calloc(length + 1, 1);
    assert_non_null(filler);
    memset(filler, 'x', length);
    assert_true(vb_values_set_text(&result.header.labels, "filler", filler));
    free(filler);
    assert_false(vb_result_replace(&result, "run.json", &error));
    assert_contains(error.message, "more than 64 MiB could not be opened again");
    assert_string_equal(scratch_read("run.json", NULL), checkpoint);
    vb_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(a_result_too_large_to_open_is_not_saved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
