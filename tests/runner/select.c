// Exact expectations are about matmul alone. The rest holds for whatever benchmarks there are.
#include "testing.h"

#include "benches/list.h"
#include "runner/selection/select.h"

#include <jansson.h>

#define COUNTED(...)                                                                                         \
    { (const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *) }
#define FILTERS(...) .filters = COUNTED(__VA_ARGS__)
#define SETS(...) .sets = COUNTED(__VA_ARGS__)
#define SELECTION(...) (&(struct vb_selection){__VA_ARGS__})

static struct vb_cases selected(const struct vb_selection *selection) {
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(selection, &cases, &error), error);
    assert_true(cases.count > 0);
    return cases;
}

// `expected` has each id less its family, followed by a space.
static void assert_ids(const struct vb_selection *selection, const char *expected) {
    struct vb_cases cases = selected(selection);
    struct vb_text ids = {0};
    for (size_t i = 0; i < cases.count; i++)
        vb_text_add(&ids, "%s ", strchr(vb_case_id(&cases.list[i]).text, '/') + 1);
    assert_string_equal(vb_text_string(&ids), expected);
    vb_text_free(&ids);
    vb_cases_free(&cases);
}

static void assert_mistake(const struct vb_selection *selection, const char *message) {
    struct vb_cases cases;
    struct vb_error error;
    assert_false(vb_select(selection, &cases, &error));
    assert_int_equal(error.code, VB_ERR_USAGE);
    assert_contains(error.message, message);
    assert_int_equal(cases.count, 0);
}

static void every_benchmark_has_defaults_with_unique_ids(void **state) {
    (void)state;
    struct vb_cases all = selected(SELECTION(0));
    json_t *ids = json_object();
    size_t kernels = 0;
    for (size_t i = 0; i < all.count; i++) {
        kernels += !i || all.list[i].bench != all.list[i - 1].bench;
        assert_false(all.list[i].asked);
        json_object_set_new(ids, vb_case_id(&all.list[i]).text, json_true());
    }
    assert_int_equal(json_object_size(ids), all.count);
    assert_int_equal(kernels, vb_bench_count);
    json_decref(ids);
    vb_cases_free(&all);
}

static void every_default_id_parses_back_to_its_case(void **state) {
    (void)state;
    static struct vb_assignments axes;
    struct vb_cases all = selected(SELECTION(0));
    for (const struct vb_case *bench_case = all.list; bench_case < all.list + all.count; bench_case++) {
        struct vb_id id = vb_case_id(bench_case);
        const char *rest = id.text + strlen(bench_case->bench->name);
        struct vb_case initial = vb_case_initial(bench_case->bench);
        struct vb_cases parsed = {0};
        struct vb_error error;
        axes.count = 0;
        assert_ok(!*rest || vb_assignments_parse(&axes, rest + 1, &error), error);
        assert_ok(vb_cases_expand(&parsed, &initial, &axes, false, &error), error);
        assert_int_equal(parsed.count, 1);
        assert_memory_equal(parsed.list->value, bench_case->value, sizeof bench_case->value);
        vb_cases_free(&parsed);
    }
    vb_cases_free(&all);
}

// A value that its axis does not take would silently give no case.
static void every_default_names_real_axes_and_values(void **state) {
    (void)state;
    static struct vb_assignments axes;
    struct vb_error error;
    for (size_t b = 0; b < vb_bench_count; b++)
        for (const char *const *text = vb_benches[b]->defaults; *text; text++) {
            axes.count = 0;
            assert_ok(!**text || vb_assignments_parse(&axes, *text, &error), error);
            for (const struct vb_assignment *set = axes.list; set < axes.list + axes.count; set++) {
                int axis = vb_bench_axis(vb_benches[b], set->axis.text);
                uint64_t value;
                for (size_t v = 0; v < set->count; v++)
                    if (axis < 0 || !vb_axis_parse(&vb_benches[b]->axes[axis], set->values[v].text, &value))
                        fail_msg("%s does not take %s=%s", vb_benches[b]->name, set->axis.text,
                                 set->values[v].text);
            }
        }
}

static void sets_multiply_and_equal_cases_merge(void **state) {
    (void)state;
    assert_ids(SELECTION(FILTERS("matmul/tiled"), SETS("type=f64,f32,m=3", "n=1Ki,5,2^10", " k = 7 ")),
               "tiled/type=f32,m=3,n=5,k=7 tiled/type=f32,m=3,n=1024,k=7 "
               "tiled/type=f64,m=3,n=5,k=7 tiled/type=f64,m=3,n=1024,k=7 ");
    assert_ids(SELECTION(FILTERS("matmul/naive"), SETS("m=2,n=1,k=1", "m=1")),
               "naive/type=f32,m=1,n=1,k=1 naive/type=f32,m=2,n=1,k=1 ");
}

static void a_value_leaves_out_the_kernels_that_lack_it(void **state) {
    (void)state;
    assert_ids(SELECTION(FILTERS("matmul/naive", "matmul/tiled"), SETS("type=f32,f64,m=1,n=2,k=3")),
               "naive/type=f32,m=1,n=2,k=3 tiled/type=f32,m=1,n=2,k=3 tiled/type=f64,m=1,n=2,k=3 ");
}

static void filters_match_after_the_sets_and_may_overlap(void **state) {
    (void)state;
    assert_ids(SELECTION(FILTERS("matmul/naive/*n=77,*", "matmul/n*=77,k=1"), SETS("m=1,n=77,78,k=1")),
               "naive/type=f32,m=1,n=77,k=1 ");
    assert_mistake(SELECTION(FILTERS("matmul/naive/*n=64,*"), SETS("n=77")), "no case matches");
}

static void a_full_id_selects_a_case_that_is_no_default(void **state) {
    (void)state;
    assert_ids(SELECTION(FILTERS("matmul/tiled/type=f16,m=3,n=5,k=7")), "tiled/type=f16,m=3,n=5,k=7 ");
    assert_ids(SELECTION(FILTERS("matmul/naive/type=f32,m=64,n=64,k=64")), "naive/type=f32,m=64,n=64,k=64 ");
    assert_mistake(SELECTION(FILTERS("matmul/tiled/type=f16,m=0,n=5,k=7")), "no case matches");
}

static void only_a_problem_axis_lifts_the_time_budget(void **state) {
    (void)state;
    struct vb_cases cases = selected(SELECTION(FILTERS("matmul/naive"), SETS("k=9")));
    assert_true(cases.list->asked);
    vb_cases_free(&cases);
    cases = selected(SELECTION(FILTERS("matmul/naive"), SETS("workgroup=64")));
    assert_false(cases.list->asked);
    assert_int_equal(cases.list->value[vb_bench_axis(cases.list->bench, "workgroup")], 64);
    assert_null(strstr(vb_case_id(cases.list).text, "workgroup"));
    vb_cases_free(&cases);
}

static bool of_one_kind(const struct vb_case *a, const struct vb_case *b) {
    for (size_t i = 0; a->bench == b->bench && i < vb_bench_axis_count(a->bench); i++)
        if ((a->bench->axes[i].contrast || !strcmp(a->bench->axes[i].name, "type")) &&
            a->value[i] != b->value[i])
            return false;
    return a->bench == b->bench;
}

static void quick_is_the_smallest_case_of_each_kernel_and_type(void **state) {
    (void)state;
    struct vb_cases all = selected(SELECTION(0)), quick = selected(SELECTION(.quick = true));
    for (const struct vb_case *bench_case = all.list; bench_case < all.list + all.count; bench_case++) {
        size_t found = 0;
        for (const struct vb_case *kept = quick.list; kept < quick.list + quick.count; kept++)
            if (of_one_kind(kept, bench_case)) {
                found++;
                assert_true(vb_case_work(kept) <= vb_case_work(bench_case));
            }
        assert_int_equal(found, 1);
    }
    vb_cases_free(&all);
    vb_cases_free(&quick);
}

static void quick_keeps_what_was_asked_for(void **state) {
    (void)state;
    assert_ids(SELECTION(FILTERS("matmul/naive"), SETS("k=5,9"), .quick = true),
               "naive/type=f32,m=1024,n=1,k=5 naive/type=f32,m=1024,n=1,k=9 ");
    assert_ids(SELECTION(FILTERS("matmul/naive/*m=64,*", "matmul/naive/*m=512,*"), .quick = true),
               "naive/type=f32,m=64,n=64,k=64 naive/type=f32,m=512,n=512,k=512 ");
    assert_ids(SELECTION(FILTERS("matmul/naive", "matmul/naive/type=f32,m=99,n=99,k=99"), .quick = true),
               "naive/type=f32,m=64,n=64,k=64 naive/type=f32,m=99,n=99,k=99 ");
}

static void a_mistyped_filter_names_the_nearest(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"matmull/*", "mean \"matmul/*\""},
                                          {"matmul/tield", "mean \"matmul/tiled\""},
                                          {"naive", "mean \"*naive*\""},
                                          {"matmul/*type=f23*", "mean \"matmul/*type=f32*\""},
                                          {"", "no case matches \"\""}};
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_mistake(SELECTION(FILTERS("matmul", rows[i][0])), rows[i][1]);
}

static void values_that_do_not_go_together_are_named_as_the_cause(void **state) {
    (void)state;
    assert_mistake(SELECTION(FILTERS("alu/coopmat"), SETS("type=i8,sums=f16")),
                   "do not go together in alu/coopmat");
}

static void a_mistyped_set_names_the_nearest(void **state) {
    (void)state;
    static const char *const rows[][2] = {{"tpye=f32", "axis \"tpye\"; did you mean \"type\""},
                                          {"type=f32,f46", "\"f46\" is not a value of type; did you mean"},
                                          {"type=F16", "mean \"f16\""},
                                          {"op=sum", "no selected case has an axis \"op\""},
                                          {"n=0", "a whole number from 1 to"},
                                          {"n=1.5", "\"1.5\" is not a value of n"},
                                          {"n=2^64", "\"2^64\" is not a value of n"},
                                          {"workgroup=64,128", "a run takes one value"},
                                          {"n=m=1", "gives the axis n no value"},
                                          {"n=1,n=m=1", "gives the axis n no value"},
                                          {"", "not of the form"},
                                          {"n", "not of the form"},
                                          {"n=", "not of the form"},
                                          {"=1", "not of the form"},
                                          {"n=1,,2", "not of the form"}};
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_mistake(SELECTION(FILTERS("matmul/tiled"), SETS(rows[i][0])), rows[i][1]);
}

static void too_many_values_are_refused(void **state) {
    (void)state;
    struct vb_text values = {0}, cube = {0};
    for (int i = 1; i <= 40; i++)
        vb_text_add(&values, "%d,", i);
    vb_text_add(&cube, "m=%sn=%sk=%s41", values.data, values.data, values.data);
    assert_mistake(SELECTION(SETS(cube.data)), "more than 10000 cases");
    assert_mistake(SELECTION(SETS(cube.data, cube.data)), "the axis m has more than 64 values");
    vb_text_free(&values);
    vb_text_free(&cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_benchmark_has_defaults_with_unique_ids),
        cmocka_unit_test(every_default_id_parses_back_to_its_case),
        cmocka_unit_test(every_default_names_real_axes_and_values),
        cmocka_unit_test(sets_multiply_and_equal_cases_merge),
        cmocka_unit_test(a_value_leaves_out_the_kernels_that_lack_it),
        cmocka_unit_test(filters_match_after_the_sets_and_may_overlap),
        cmocka_unit_test(a_full_id_selects_a_case_that_is_no_default),
        cmocka_unit_test(only_a_problem_axis_lifts_the_time_budget),
        cmocka_unit_test(quick_is_the_smallest_case_of_each_kernel_and_type),
        cmocka_unit_test(quick_keeps_what_was_asked_for),
        cmocka_unit_test(a_mistyped_filter_names_the_nearest),
        cmocka_unit_test(values_that_do_not_go_together_are_named_as_the_cause),
        cmocka_unit_test(a_mistyped_set_names_the_nearest),
        cmocka_unit_test(too_many_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
