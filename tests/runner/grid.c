// The search over a grid, on planted times.
#include "testing.h"

#include "landscapes.h"

static void a_tenth_of_the_trials_comes_close_to_the_best(void **state) {
    (void)state;
    enum { DEVICES = 20 };
    size_t close = 0;
    for (uint64_t device = FIRST_UNSEEN_DEVICE; device < FIRST_UNSEEN_DEVICE + DEVICES; device++) {
        size_t valid;
        close += tenth_over_exhaustive(device, &valid) <= 1.05;
        assert_true(valid > 1000);
    }
    assert_in_range(close, DEVICES - 1, DEVICES);
}

static const char *digits[] = {"7", "0", "1", "2", "3", "4", "5", "6", "8", "9"};
static const char *words[] = {"rows", "columns", "blocks"};

struct tally {
    uint32_t order[64];
    size_t count;
};

static uint32_t number_of(const struct vb_grid_choice *choice) {
    uint32_t number = 0;
    for (size_t i = 0; i < 6; i++)
        number = 10 * number + choice->index[i];
    return number;
}

static bool is_sparse(void *context, const struct vb_grid_choice *choice) {
    (void)context;
    return number_of(choice) % 20011 == 5;
}

// The last candidate is the fastest, and those with an odd number are rejected.
static bool count_trial(void *context, const struct vb_grid_choice *choice, double *ns,
                        struct vb_error *error) {
    (void)error;
    struct tally *tally = context;
    uint32_t number = number_of(choice);
    for (size_t i = 0; i < tally->count; i++)
        assert_int_not_equal(tally->order[i], number);
    assert_true(tally->count < VB_COUNT(tally->order));
    tally->order[tally->count++] = number;
    *ns = number % 2 ? 0 : 1.1e6 - number;
    return true;
}

static bool never_spent(void *context) {
    (void)context;
    return false;
}

static void every_candidate_of_a_sparse_million_is_tried_once(void **state) {
    (void)state;
    struct tally tally = {0};
    struct vb_grid_search search = {
        .axis_count = 6, .admits = is_sparse, .time = count_trial, .spent = never_spent, .context = &tally};
    struct vb_error error;
    for (size_t i = 0; i < search.axis_count; i++)
        search.axes[i] = (struct vb_strings){digits, VB_COUNT(digits)};
    assert_ok(vb_grid_search_run(&search, NULL, &error), error);
    assert_int_equal(search.admitted, 50);
    assert_int_equal(tally.count, 50);
    assert_int_equal(tally.order[0], 5);
    assert_int_equal(number_of(&search.best), 49 * 20011 + 5);
    assert_false(search.cut_short);
}

static void values_need_not_be_numbers(void **state) {
    (void)state;
    struct tally tally = {0};
    struct vb_grid_search search = {.axes = {{words, 3}, {digits, 10}},
                                    .axis_count = 2,
                                    .time = count_trial,
                                    .spent = never_spent,
                                    .context = &tally};
    struct vb_error error;
    assert_ok(vb_grid_search_run(&search, NULL, &error), error);
    assert_int_equal(tally.count, 30);
    assert_int_equal(search.best.index[0], 2);
    assert_int_equal(search.best.index[1], 9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenth_of_the_trials_comes_close_to_the_best),
        cmocka_unit_test(every_candidate_of_a_sparse_million_is_tried_once),
        cmocka_unit_test(values_need_not_be_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
