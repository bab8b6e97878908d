#include "constructed.h"

#include "findings/findings.h"

// Returns the case's index. Its rate is `rate` a nanosecond.
static size_t make_rate(const char *id, double work, double rate) {
    make_case(work, "%s", id);
    make_time("execute", work / rate, 0.01);
    return made.record_count - 1;
}

static const struct vb_ceiling_details *ceiling_of(size_t index) {
    vb_findings_derive(&made);
    const struct vb_ceiling_details *ceiling = &made.records[index].details.ceiling;
    return ceiling->id[0] ? ceiling : NULL;
}

static void assert_share(size_t index, const char *id, double share) {
    const struct vb_ceiling_details *ceiling = ceiling_of(index);
    assert_non_null(ceiling);
    assert_string_equal(ceiling->id, id);
    assert_near(ceiling->share, share, 1e-4);
}

static void a_matmul_is_held_against_the_best_peak_of_the_type_that_it_sums_in(void **state) {
    (void)state;
    make_rate("alu/fma/type=f32,n=1048576,steps=2048", 1e6, 40);
    make_rate("alu/fma/type=f32,n=16777216,steps=2048", 1e6, 50);
    make_rate("alu/fma/type=f32,n=33554432,steps=2048", 1e6, 45);
    make_rate("alu/fma/type=f16,n=16777216,steps=2048", 1e6, 100);
    make_rate("alu/fma/type=f64,n=16777216,steps=2048", 1e6, 25);
    const char *f32 = "alu/fma/type=f32,n=16777216,steps=2048";
    assert_share(make_rate("matmul/naive/type=f32,m=1,n=1,k=1", 1e3, 5), f32, 0.1);
    assert_share(make_rate("matmul/tiled/type=f16,m=1,n=1,k=1", 1e3, 40), f32, 0.8);
    assert_share(make_rate("matmul/tiled/type=f64,m=1,n=1,k=1", 1e3, 5),
                 "alu/fma/type=f64,n=16777216,steps=2048", 0.2);
    assert_null(ceiling_of(0));

    const char *halves = "alu/coopmat/type=f16,n=16777216,steps=1024",
               *bytes = "alu/coopmat/type=i8,n=16777216,steps=1024",
               *dot = "alu/dot/type=i8,n=8388608,steps=1024";
    make_rate(halves, 1e6, 400);
    make_rate(bytes, 1e6, 800);
    make_rate(dot, 1e6, 125);
    assert_share(make_rate("matmul/coopmat/type=f16,m=1,n=1,k=1", 1e3, 100), halves, 0.25);
    assert_share(make_rate("matmul/coopmat2/type=i8,m=1,n=1,k=1", 1e3, 100), bytes, 0.125);
    assert_share(make_rate("matmul/tiled/type=i8,m=1,n=1,k=1", 1e3, 100), dot, 0.8);
    assert_null(ceiling_of(make_rate("matmul/coopmat/type=bf16,m=1,n=1,k=1", 1e3, 100)));
}

static void a_few_chains_are_a_peak_only_on_a_software_device(void **state) {
    (void)state;
    make_rate("alu/fma/type=f32,n=4096,steps=2048", 1e6, 40);
    size_t matmul = make_rate("matmul/tiled/type=f32,m=1,n=1,k=1", 1e3, 10);
    VB_COPY(made.header.device.type, "discrete");
    assert_null(ceiling_of(matmul));
    VB_COPY(made.header.device.type, "software");
    assert_share(matmul, "alu/fma/type=f32,n=4096,steps=2048", 0.25);
}

static void a_reduction_is_held_against_a_read_of_its_own_size(void **state) {
    (void)state;
    make_rate("memory/read/bytes=1000", 1000, 20);
    make_rate("memory/read/bytes=4000", 4000, 10);
    make_rate("memory/reread/total=4000,bytes=16", 4000, 100);
    assert_share(make_rate("reduce/shared/n=950", 3800, 5), "memory/read/bytes=4000", 0.5);
    assert_share(make_rate("reduce/shuffle/n=250", 1000, 25), "memory/read/bytes=1000", 1.25);
    assert_null(ceiling_of(make_rate("reduce/shared/n=875", 3500, 5)));
    assert_null(ceiling_of(make_rate("reduce/shared/n=1125", 4500, 5)));
}

static void a_case_without_a_figure_neither_has_a_ceiling_nor_is_one(void **state) {
    (void)state;
    size_t sum = make_rate("reduce/shared/n=250", 1000, 5),
           read = make_rate("memory/read/bytes=1000", 1000, 20);
    made.records[read].status = VB_WRONG;
    assert_null(ceiling_of(sum));
    made.records[read].status = VB_VERIFIED;
    made.records[sum].status = VB_WRONG;
    assert_null(ceiling_of(sum));
}

static void a_few_chains_are_a_peak_on_a_gpu_that_is_slow_over_them(void **state) {
    (void)state;
    make_rate("alu/fma/type=f32,n=65536,steps=2048", 5e8, 20);
    VB_COPY(made.header.device.type, "integrated");
    assert_share(make_rate("matmul/tiled/type=f32,m=1,n=1,k=1", 1e3, 10),
                 "alu/fma/type=f32,n=65536,steps=2048", 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(a_matmul_is_held_against_the_best_peak_of_the_type_that_it_sums_in),
        made_test(a_few_chains_are_a_peak_only_on_a_software_device),
        made_test(a_reduction_is_held_against_a_read_of_its_own_size),
        made_test(a_case_without_a_figure_neither_has_a_ceiling_nor_is_one),
        made_test(a_few_chains_are_a_peak_on_a_gpu_that_is_slow_over_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
