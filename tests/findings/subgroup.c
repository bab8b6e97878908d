#include "constructed.h"

#define COSINE(scale, type, lanes, n)                                                                        \
    "subgroup/cosine/scale=" scale ",type=" type ",lanes=" lanes ",chain=110,n=" n
#define SCALED(scale, n) COSINE(scale, "u32", "elected", n)

static void make(const char *id, double work, double ns, double spread) {
    make_case(work, "%s", id);
    make_time("execute", ns, spread);
}

static void the_penalty_comes_from_the_largest_pair(void **state) {
    (void)state;
    make(SCALED("f32", "4096"), 1, 1000, 0.01);
    make(SCALED("f32", "2097152"), 512, 50000, 0.01);
    make(SCALED("f32", "4194304"), 1024, 100000, 0.01);
    make(SCALED("f64", "4096"), 1, 1100, 0.01);
    make(SCALED("f64", "2097152"), 512, 70000, 0.01);
    make_skip(SCALED("f64", "4194304"), "too slow");
    assert_near(finding_value("fp64_promotion"), 40, 1e-9);
    assert_answer("fp64_promotion", "The kernel takes 40% longer.");
    assert_contains(finding_text("fp64_promotion"), "In 2Mi invocations, 110 cosines");
    assert_contains(finding_text("fp64_promotion"), "40% longer. In C and CUDA, write 0.001f");
    assert_true(finding_cites("fp64_promotion", SCALED("f32", "2097152")));
    assert_true(finding_cites("fp64_promotion", SCALED("f64", "2097152")));
    assert_false(finding_cites("fp64_promotion", SCALED("f32", "4096")));
}

static void a_penalty_within_the_noise_gets_no_advice(void **state) {
    (void)state;
    make(SCALED("f32", "4096"), 1, 1000, 0.1);
    make(SCALED("f64", "4096"), 1, 1050, 0.1);
    assert_near(finding_value("fp64_promotion"), 5, 1e-9);
    assert_contains(finding_text("fp64_promotion"), "too noisy to tell");
    assert_too_noisy("fp64_promotion");
    assert_null(strstr(finding_text("fp64_promotion"), "0.001f"));
}

static void a_faster_double_is_reported_as_such(void **state) {
    (void)state;
    make(SCALED("f32", "4096"), 1, 1000, 0.01);
    make(SCALED("f64", "4096"), 1, 900, 0.01);
    assert_near(finding_value("fp64_promotion"), -10, 1e-9);
    assert_contains(finding_text("fp64_promotion"), "10% shorter");
    assert_null(strstr(finding_text("fp64_promotion"), "0.001f"));
}

static void without_doubles_only_the_float_has_a_price(void **state) {
    (void)state;
    make(SCALED("none", "4096"), 1, 1000, 0.01);
    make(SCALED("f32", "4096"), 1, 1080, 0.01);
    make_skip(SCALED("convert", "4096"), "the device lacks shaderFloat64");
    make_skip(SCALED("f64", "4096"), "the device lacks shaderFloat64");
    assert_no_value("fp64_promotion", "lacks shaderFloat64");
    assert_no_value("fp64_promotion/conversions", "lacks shaderFloat64");
    assert_no_value("fp64_promotion/atomic", "was not in this run");
    assert_near(finding_value("fp64_promotion/float"), 8, 1e-9);
    assert_null(finding("subgroup_ops"));
}

static void conversions_are_apart_from_the_multiply(void **state) {
    (void)state;
    make(SCALED("f32", "4096"), 1, 1000, 0.01);
    make(SCALED("convert", "4096"), 1, 1250, 0.01);
    assert_near(finding_value("fp64_promotion/conversions"), 25, 1e-9);
    assert_null(strstr(finding_text("fp64_promotion/conversions"), "multiply too"));
    make(SCALED("f64", "4096"), 1, 1500, 0.01);
    assert_contains(finding_text("fp64_promotion/conversions"),
                    "against the conversions, that is 20% longer");
}

static void cases_that_differ_in_more_are_not_compared(void **state) {
    (void)state;
    make(SCALED("f32", "4096"), 1, 1000, 0.01);
    make(SCALED("f64", "40960"), 10, 9000, 0.01);
    make(COSINE("f64", "u32", "all", "4096"), 1, 9000, 0.01);
    assert_no_value("fp64_promotion", SCALED("f64", "4096") " was not in this run");
}

static void the_float_atomic_is_the_answer_where_there_is_one(void **state) {
    (void)state;
    make(COSINE("f32", "u32", "elected", "4096"), 1, 1000, 0.01);
    make(COSINE("f32", "u32", "all", "4096"), 1, 1010, 0.01);
    make_skip(COSINE("f32", "f32", "elected", "8192"), "the device lacks float atomics");
    assert_near(finding_value("fp64_promotion/atomic"), 1, 1e-9);
    assert_contains(finding_text("fp64_promotion/atomic"),
                    "the same, within 10%. Float atomics are not measured");
    assert_answer("fp64_promotion/atomic", "The kernel takes the same time.");
    make(COSINE("f32", "f32", "elected", "4096"), 1, 1000, 0.01);
    make(COSINE("f32", "f32", "all", "4096"), 1, 3000, 0.01);
    assert_near(finding_value("fp64_promotion/atomic"), 200, 1e-9);
    assert_contains(finding_text("fp64_promotion/atomic"), "3.0x as long. With an integer atomic");
}

static void latencies_are_for_one_step(void **state) {
    (void)state;
    make("subgroup/latency/op=barrier,steps=100", 100, 6000, 0.01);
    assert_no_value("subgroup_ops", "60.0 ns");
    make("subgroup/latency/op=shuffle,steps=10", 10, 2000, 0.01);
    make("subgroup/latency/op=shuffle,steps=1000", 1000, 15000, 0.01);
    make_skip("subgroup/latency/op=broadcast,steps=1000", "no reason");
    assert_near(finding_value("subgroup_ops"), 15, 1e-9);
    assert_contains(finding_text("subgroup_ops"), "a barrier is 4.0x as long");
    assert_contains(finding_text("subgroup_ops"), "op=broadcast,steps=1000 was skipped: no reason");
}

static void throughputs_are_at_one_size(void **state) {
    (void)state;
    make("subgroup/throughput/op=shuffle,n=1024", 4000, 1000, 0.3);
    make("subgroup/throughput/op=shuffle,n=2048", 8000, 1000, 0.01);
    make("subgroup/throughput/op=add,n=1024", 4000, 2000, 0.01);
    assert_near(finding_value("subgroup_ops/throughput"), 8e9, 1);
    assert_null(strstr(finding_text("subgroup_ops/throughput"), "by a subgroup add"));
    make("subgroup/throughput/op=barrier,n=1024", 4000, 1200, 0.3);
    assert_near(finding_value("subgroup_ops/throughput"), 4e9, 1);
    assert_contains(finding_text("subgroup_ops/throughput"), "2.00 GOP/s by a subgroup add");
    assert_contains(finding_text("subgroup_ops/throughput"), "too noisy to tell");
}

static void a_case_without_time_or_work_gives_no_value(void **state) {
    (void)state;
    make(SCALED("f32", "4096"), 1, 0, 0);
    make(SCALED("f64", "4096"), 1, 1000, 0);
    make("subgroup/latency/op=shuffle,steps=10", 0, 2000, 0);
    make_case(1, "subgroup/throughput/op=shuffle,");
    assert_no_value("fp64_promotion", "has no time or no work");
    assert_no_value("subgroup_ops", "has no time or no work");
    assert_no_value("subgroup_ops/throughput", "has no");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_penalty_comes_from_the_largest_pair),
        made_test(a_penalty_within_the_noise_gets_no_advice),
        made_test(a_faster_double_is_reported_as_such),
        made_test(without_doubles_only_the_float_has_a_price),
        made_test(conversions_are_apart_from_the_multiply),
        made_test(cases_that_differ_in_more_are_not_compared),
        made_test(the_float_atomic_is_the_answer_where_there_is_one),
        made_test(latencies_are_for_one_step),
        made_test(throughputs_are_at_one_size),
        made_test(a_case_without_time_or_work_gives_no_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
