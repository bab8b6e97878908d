// What no driver here can show: the types that none has, and the reasons for a skip.
#include "benches/matmul/matmul.h"
#include "played.h"

static void narrow_floats_have_their_standard_encodings(void **state) {
    (void)state;
    static const struct {
        enum vb_type type;
        uint8_t bytes[2];
        double value;
    } rows[] = {
        {VB_F16, {0x00, 0xc5}, -5}, {VB_BF16, {0x80, 0x3f}, 1}, {VB_BF16, {0x49, 0xc0}, -3.140625},
        {VB_E4M3, {0x38}, 1},       {VB_E4M3, {0xfe}, -448},    {VB_E5M2, {0x3c}, 1},
        {VB_E5M2, {0x7b}, 57344},   {VB_I8, {0x80}, -128},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        uint64_t word = 0;
        vb_number_set(rows[i].type, &word, 0, rows[i].value);
        assert_memory_equal(&word, rows[i].bytes, 2);
        assert_near(vb_number_get(rows[i].type, &word, 0), rows[i].value, 0);
    }
}

enum { M = 5, N = 7, K = 9 };

static void multiply(bool columns, uint64_t terms) {
    enum vb_type type = vb_matmul_problem(played.bench_case).type;
    for (uint64_t at = 0; at < (uint64_t)M * N; at++) {
        double sum = 0;
        for (uint64_t d = 0; d < terms; d++)
            sum += vb_number_get(type, played.data[VB_MATMUL_A], at / N * K + d) *
                   vb_number_get(type, played.data[VB_MATMUL_B], columns ? at % N * K + d : d * N + at % N);
        vb_number_set(vb_matmul_sum_type(played.bench_case), played.data[VB_MATMUL_C], at, sum);
    }
}

static void every_type_shows_a_dropped_term_and_the_wrong_layout(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    for (uint64_t i = 0; i < (uint64_t)2 * VB_MATRIX_TYPE_COUNT; i++) {
        bool columns = i % 2;
        struct vb_case bench_case =
            case_of("matmul/coopmat2", columns ? "m=5,n=7,k=9,b=columns" : "m=5,n=7,k=9");
        if (i / 2 == VB_MATRIX_F16_SUMS)
            bench_case.value[vb_bench_axis(bench_case.bench, "sums")] = 1;
        else
            bench_case.value[VB_MATMUL_TYPE] = i / 2;
        struct vb_plan plan;
        struct vb_error error;
        if (!vb_plan_build(&plan, &bench_case, &caps, &error) && strstr(error.message, "glslang is too old"))
            skip();
        played_start(bench_case, 32);
        multiply(columns, K);
        assert_played_right();
        multiply(columns, K - 1);
        assert_played_wrong("C[");
        multiply(!columns, K);
        assert_played_wrong("C[");
    }
}

static void assert_skipped(struct vb_case bench_case, const struct vb_caps *caps, const char *reason) {
    struct vb_plan plan;
    struct vb_error error;
    assert_false(vb_plan_build(&plan, &bench_case, caps, &error));
    assert_contains(error.message, reason);
}

static void only_listed_shapes_are_used(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    caps.subgroup_matrix[VB_MATRIX_BF16] = (struct vb_matrix_shape){0};
    assert_skipped(case_of("matmul/coopmat", "type=bf16"), &caps, "lists no shape for bf16");
    assert_skipped(case_of("alu/coopmat", "type=bf16"), &caps, "lists no shape for bf16");
    assert_skipped(case_of("matmul/coopmat", "type=i8,tile_k=16"), &caps, "products of 32 terms");
    assert_skipped(case_of("matmul/coopmat2", "workgroup=512"), &caps, "none for 512 invocations");
    assert_skipped(case_of("matmul/coopmat2", "tile_m=48"), &caps, "no multiple of 32 x 16 x 16");
    caps.subgroup_matrix[VB_MATRIX_F16_SUMS] = (struct vb_matrix_shape){0};
    memset(caps.workgroup_matrix[VB_MATRIX_F16_SUMS], 0, sizeof caps.workgroup_matrix[0]);
    assert_skipped(case_of("alu/coopmat", "sums=f16"), &caps, "no shape for f16 with f16 sums");
    assert_skipped(case_of("matmul/coopmat", "sums=f16"), &caps, "no shape for f16 with f16 sums");
    assert_skipped(case_of("matmul/coopmat2", "sums=f16"), &caps, "lists none");
}

static void f16_sums_are_skipped_where_they_could_not_be_exact(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    assert_skipped(case_of("matmul/coopmat", "sums=f16,k=65537"), &caps, "f16 sums of over 64Ki terms");
    assert_skipped(case_of("alu/coopmat", "sums=f16,steps=3312"), &caps, "f16 sums of so many steps");
    assert_skipped(case_of("alu/coopmat", "type=bf16,sums=f16"), &caps, "only f16 products");
}

static void a_software_driver_is_spared_a_long_shader_of_f16_sums(void **state) {
    (void)state;
    struct vb_caps caps = caps_large_gpu();
    caps.type = VB_SOFTWARE;
    assert_skipped(case_of("alu/coopmat", "sums=f16,blocks=8,unroll=6"), &caps, "too long to compile");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_floats_have_their_standard_encodings),
        cmocka_unit_test_teardown(every_type_shows_a_dropped_term_and_the_wrong_layout, played_end),
        cmocka_unit_test(only_listed_shapes_are_used),
        cmocka_unit_test(f16_sums_are_skipped_where_they_could_not_be_exact),
        cmocka_unit_test(a_software_driver_is_spared_a_long_shader_of_f16_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
