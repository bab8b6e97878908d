// The methods of matmul/tiled: which shape gets which, and the edges of each.
#include "benches/matmul/tiled.h"
#include "benches/running.h"
#include "runner/tuning/search.h"

static struct vb_plan plan_of(const char *assignments, const struct vb_caps *caps) {
    struct vb_case bench_case = case_of("matmul/tiled", assignments);
    struct vb_plan plan;
    struct vb_error error;
    assert_ok(vb_plan_build(&plan, &bench_case, caps, &error), error);
    return plan;
}

static void the_shape_chooses_the_method(void **state) {
    (void)state;
    static const struct {
        const char *assignments;
        bool skinny, split;
    } rows[] = {
        {"m=8192,n=1,k=8192", true, false},
        {"m=1024,n=8,k=1024", true, false},
        {"m=1024,n=9,k=512", false, false},
        {"m=1,n=8192,k=8192", true, true},
        {"m=1,n=1,k=1Mi", true, true},
        {"m=128,n=128,k=32768", false, true},
        {"m=4096,n=4096,k=32768", false, false},
        {"m=1024,n=1,k=512,tile_k=16", false, false},
        {"m=1024,n=1,k=512,lanes_k=1", false, false},
        {"m=256,n=256,k=256,lanes_k=16,split_k=2", true, true},
    };
    struct vb_caps caps = caps_large_gpu();
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_plan plan = plan_of(rows[i].assignments, &caps), again;
        const struct vb_step *first = plan.iteration.list;
        assert_contains(plan.programs[0].shader->name, rows[i].skinny ? "skinny" : "tiled");
        assert_int_equal(plan.config.value[VB_TILED_LANES_K] > 1, rows[i].skinny);
        assert_int_equal(plan.config.value[VB_TILED_SPLIT_K], first->groups[2]);
        assert_int_equal(first->groups[2] > 1, rows[i].split);
        assert_int_equal(plan.iteration.count, 1 + rows[i].split);
        // An H100 has 132 multiprocessors.
        assert_true(!rows[i].split || first->groups[0] * first->groups[2] >= 132);
        // What is recorded gives the same plan again.
        struct vb_error error;
        assert_ok(vb_plan_build(&again, &plan.config, &caps, &error), error);
        assert_memory_equal(again.programs[0].constants, plan.programs[0].constants,
                            sizeof plan.programs[0].constants);
        assert_memory_equal(again.iteration.list[0].groups, first->groups, sizeof first->groups);
    }
}

static void offload_gets_no_scratch_buffer(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    struct vb_case bench_case = case_of("offload/matmul", "n=1");
    for (; bench_case.value[0] <= 4096; bench_case.value[0]++) {
        struct vb_plan plan;
        struct vb_error error;
        assert_ok(vb_plan_build(&plan, &bench_case, &caps, &error), error);
        assert_int_equal(plan.buffer_count, 3);
    }
}

static void lanes_that_do_not_divide_the_workgroup_are_refused(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    const char *const rows[] = {"lanes_k=3", "lanes_k=256", "n=1,lanes_x=5", "lanes_x=32,lanes_k=8"};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_case bench_case = case_of("matmul/tiled", rows[i]);
        struct vb_plan plan;
        struct vb_error error;
        assert_false(vb_plan_build(&plan, &bench_case, &caps, &error));
        assert_contains(error.message, "lanes do not divide 128 invocations");
    }
}

// Runs each row as a GPU would be given it. Only i8 may be beyond the driver or the build.
static void assert_rows_right(const char *const *rows) {
    context.caps.type = VB_DISCRETE;
    for (; *rows; rows++) {
        struct vb_case bench_case = case_of("matmul/tiled", *rows);
        struct vb_plan plan;
        struct vb_error error;
        if (vb_matmul_problem(&bench_case).type == VB_I8 &&
            !vb_plan_build(&plan, &bench_case, &context.caps, &error) &&
            (strstr(error.message, "the device lacks") || strstr(error.message, "glslang is too old")))
            continue;
        assert_right(&bench_case);
    }
}

static void the_skinny_kernel_is_right_at_its_edges(void **state) {
    (void)state;
    assert_rows_right(VB_CHOICES("m=37,n=1,k=1028", "m=37,n=3,k=132", "m=9,n=2,k=131", "m=70,n=8,k=5",
                                 "m=1,n=132,k=35", "m=7,n=67,k=36", "m=1,n=1,k=20001",
                                 "type=f16,m=13,n=3,k=68", "type=f16,m=2,n=68,k=33",
                                 "type=f64,m=5,n=2,k=40,split_k=3", "type=i8,m=13,n=3,k=68",
                                 "type=i8,m=3,n=68,k=33,split_k=2", "type=i8,m=6,n=5,k=7"));
}

static void short_and_empty_slices_are_right(void **state) {
    (void)state;
    assert_rows_right(VB_CHOICES("m=32,n=32,k=80,split_k=4", "m=33,n=35,k=1101",
                                 "type=f16,m=40,n=40,k=328,split_k=19", "type=i8,m=32,n=64,k=320,split_k=4",
                                 "type=i8,m=33,n=35,k=197,split_k=2"));
}

// A's words hold 16 terms, and B's hold 4 columns.
static void packed_bytes_are_right_at_each_alignment(void **state) {
    (void)state;
    assert_rows_right(VB_CHOICES("type=i8,m=33,n=36,k=80", "type=i8,m=9,n=36,k=70", "type=i8,m=9,n=34,k=16"));
}

// Old lavapipe ends loops silently, so the longest sum that is not skipped is where a miscount would show.
static void the_longest_sum_of_each_method_is_right(void **state) {
    (void)state;
    const char *const rows[] = {"m=1,n=1,k=600000,lanes_k=2", "m=2,n=3,k=70001,lanes_k=1"};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_case bench_case = case_of("matmul/tiled", rows[i]);
        uint64_t *k = &bench_case.value[VB_MATMUL_K], least = *k / 4 * 3;
        while (*k > least && !case_plans(&bench_case, &context.caps))
            --*k;
        assert_right(&bench_case);
    }
}

// One tile of k, several, a short last one, and empty slices; with a last band that is not full.
static void each_way_to_read_operands_is_right_at_its_edges(void **state) {
    (void)state;
    assert_rows_right(VB_CHOICES(
        "m=32,n=32,k=16,operands=prefetched", "m=33,n=35,k=77,operands=prefetched,last_tile=peeled",
        "m=32,n=32,k=80,operands=prefetched,split_k=4", "m=32,n=64,k=16,last_tile=peeled",
        "type=f16,m=40,n=40,k=72,last_tile=peeled,split_k=7", "type=i8,m=33,n=36,k=197,operands=prefetched",
        "m=161,n=70,k=20,band=4", "m=64,n=64,k=32,operands=direct", "m=161,n=35,k=77,operands=direct,band=2",
        "type=f16,m=33,n=36,k=40,operands=direct,split_k=3", "type=f64,m=9,n=70,k=5,operands=direct",
        "type=i8,m=33,n=34,k=36,operands=direct"));
}

static uint64_t count_groups(const struct vb_plan *plan) {
    const uint32_t *groups = plan->iteration.list[0].groups;
    return (uint64_t)groups[0] * groups[1] * groups[2];
}

static void tiles_and_slices_follow_the_count_of_units(void **state) {
    (void)state;
    struct vb_caps small = caps_large_gpu(), large = small;
    small.compute_units = 20;
    large.compute_units = 132;
    for (const char *const *bench = VB_CHOICES("matmul/tiled", "matmul/coopmat"); *bench; bench++)
        for (const char *const *shape = VB_CHOICES("m=1024,n=1024,k=1024", "m=128,n=128,k=32768"); *shape;
             shape++) {
            struct vb_case bench_case = case_of(*bench, *shape);
            struct vb_plan on_small, on_large;
            struct vb_error error;
            if (!vb_plan_build(&on_small, &bench_case, &small, &error) &&
                strstr(error.message, "glslang is too old"))
                continue;
            assert_ok(vb_plan_build(&on_large, &bench_case, &large, &error), error);
            assert_in_range(count_groups(&on_small), 20, 131);
            assert_true(count_groups(&on_large) >= 132);
        }
}

static bool time_alike(void *data, const struct vb_case *config, double *ns, struct vb_error *error) {
    (void)error;
    vb_text_add(data, "%s\n", vb_config_show(config).text);
    *ns = 1;
    return true;
}

static bool never_spent(void *data) {
    (void)data;
    return false;
}

static void nvidias_default_is_the_timed_tiling_and_the_tuner_tries_the_others(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    struct vb_case bench_case = case_of("matmul/tiled", "m=4096,n=4096,k=4096");
    struct vb_text tried = {0};
    struct vb_search search = {.caps = &caps, .time = time_alike, .spent = never_spent, .context = &tried};
    struct vb_error error;
    assert_ok(vb_search_run(&search, &bench_case, NULL, &error), error);
    assert_string_equal(vb_config_show(&search.best).text,
                        "workgroup=128,clusters_x=2,lanes_x=8,blocks_m=4,blocks_n=2,tile_k=8,lanes_k=1,split_"
                        "k=1,operands=shared,last_tile=looped,band=1");
    for (const char *const *part =
             VB_CHOICES("operands=prefetched", "last_tile=peeled", "band=4",
                        "workgroup=256,clusters_x=4,lanes_x=8,blocks_m=4,blocks_n=2,tile_k=8");
         *part; part++)
        assert_contains(vb_text_string(&tried), *part);
    vb_search_free(&search);
    vb_text_free(&tried);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shape_chooses_the_method),
        cmocka_unit_test(offload_gets_no_scratch_buffer),
        cmocka_unit_test(lanes_that_do_not_divide_the_workgroup_are_refused),
        cmocka_unit_test_teardown(the_skinny_kernel_is_right_at_its_edges, context_restore),
        cmocka_unit_test_teardown(short_and_empty_slices_are_right, context_restore),
        cmocka_unit_test_teardown(packed_bytes_are_right_at_each_alignment, context_restore),
        cmocka_unit_test(the_longest_sum_of_each_method_is_right),
        cmocka_unit_test_teardown(each_way_to_read_operands_is_right_at_its_edges, context_restore),
        cmocka_unit_test(tiles_and_slices_follow_the_count_of_units),
        cmocka_unit_test(nvidias_default_is_the_timed_tiling_and_the_tuner_tries_the_others),
    };
    return cmocka_run_group_tests(tests, context_setup, context_teardown);
}
