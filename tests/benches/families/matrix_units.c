// The checks of the matrix kernels, against models of how real matrix units add. A healthy unit must pass,
// and one that drops a term must not. docs/reference/kernels.md gives the sources of the models.
#include "benches/matmul/coop.h"
#include "benches/matmul/matmul.h"
#include "played.h"

// A unit adds `block` products to a sum at once. It first cuts each addend to `bits` after the leading bit of
// the largest, and then cuts the result to as many, or to a float's.
struct unit {
    const char *types[3];
    size_t block;
    int bits;
    // A negative addend is one last bit too low, and the result is rounded to nearest.
    bool loses_on_negatives;
};

static const struct unit units[] = {
    {{"e4m3", "e5m2"}, 16, 13},     // Ada
    {{"e4m3", "e5m2"}, 32, 13},     // Hopper
    {{"e4m3"}, 32, 25},             // Blackwell
    {{"f16"}, 4, 23},               // Volta
    {{"f16", "bf16"}, 8, 24},       // Ampere and Ada
    {{"f16", "bf16"}, 2, 24, true}, // RDNA3
};

// With f16 sums, a unit rounds its result to the nearest f16. The last rounds after every term.
static const struct unit f16_units[] = {
    {{"f16"}, 4, 23}, {{"f16"}, 8, 24}, {{"f16"}, 16, 25}, {{"f16"}, 2, 24, true}, {{"f16"}, 1, 23},
};

enum { MAX_BLOCK = 32 };

static double cut(double value, double last_bit) {
    return trunc(value / last_bit) * last_bit;
}

static double add_block(const struct unit *unit, double sum, const double *products) {
    double largest = fabs(sum);
    for (size_t i = 0; i < unit->block; i++)
        largest = fmax(largest, fabs(products[i]));
    if (largest == 0)
        return 0;
    double last_bit = ldexp(1, ilogb(largest) - unit->bits), total = 0;
    for (size_t i = 0; i <= unit->block; i++) {
        double addend = i < unit->block ? products[i] : sum;
        total += cut(addend, last_bit) - (unit->loses_on_negatives && addend < 0 ? last_bit : 0);
    }
    if (vb_has_f16_sums(played.bench_case)) {
        uint16_t half;
        vb_number_set(VB_F16, &half, 0, total);
        return vb_number_get(VB_F16, &half, 0);
    }
    if (unit->loses_on_negatives || total == 0)
        return (float)total;
    return cut(total, ldexp(1, ilogb(total) - VB_MIN(unit->bits, 23)));
}

// Two lines of the inputs, and their length.
struct lines {
    const void *a, *b;
    uint64_t first_a, first_b, terms;
};

// Term `dropped` is left out, if there is such a one.
static double add_lines(const struct unit *unit, double sum, struct lines lines, uint64_t dropped) {
    enum vb_type type = vb_type_chosen(played.bench_case, 0);
    for (uint64_t first = 0; first < lines.terms; first += unit->block) {
        double products[MAX_BLOCK] = {0};
        for (uint64_t d = first; d < VB_MIN(first + unit->block, lines.terms); d++)
            if (d != dropped)
                products[d - first] = vb_number_get(type, lines.a, lines.first_a + d) *
                                      vb_number_get(type, lines.b, lines.first_b + d);
        sum = add_block(unit, sum, products);
    }
    return sum;
}

static void refill(uint64_t seed, bool exact) {
    played.seed = seed;
    played.exact = exact;
    memset(played.reference, 0, played_plan.reference_size);
    played.bench_case->bench->fill(&played);
}

static void start(const char *bench, const char *type, const char *sizes) {
    char assignments[128];
    VB_FORMAT(assignments, "type=%s,%s", type, sizes);
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_caps caps = caps_large_gpu();
    struct vb_plan plan;
    struct vb_error error;
    if (!vb_plan_build(&plan, &bench_case, &caps, &error) && strstr(error.message, "glslang is too old"))
        skip();
    played_start(bench_case, 32);
}

// B is stored by columns.
static void multiply_element(const struct unit *unit, uint64_t at, uint64_t dropped) {
    uint64_t n = played.bench_case->value[VB_MATMUL_N], k = played.bench_case->value[VB_MATMUL_K];
    struct lines lines = {played.data[VB_MATMUL_A], played.data[VB_MATMUL_B], at / n * k, at % n * k, k};
    vb_number_set(vb_matmul_sum_type(played.bench_case), played.data[VB_MATMUL_C], at,
                  add_lines(unit, 0, lines, dropped));
}

static void check_matmul(const struct unit *unit, bool shows_on_random_data, uint64_t seeds) {
    const uint64_t *value = played.bench_case->value, count = value[VB_MATMUL_M] * value[VB_MATMUL_N];
    for (uint64_t pass = 0; pass < 2 * seeds; pass++) {
        refill(pass / 2, pass % 2);
        for (uint64_t at = 0; at < count; at++)
            multiply_element(unit, at, UINT64_MAX);
        assert_played_right();
        // On exact inputs any element shows it. The last is one of those that are checked directly.
        multiply_element(unit, played.exact ? pass / 2 : count - 1, value[VB_MATMUL_K] / 2);
        if (played.exact || shows_on_random_data)
            assert_played_wrong("C");
    }
}

static void a_matmul_passes_on_each_unit_and_shows_a_dropped_term(void **state) {
    (void)state;
    for (const struct unit *unit = units; unit < units + VB_COUNT(units); unit++)
        for (const char *const *type = unit->types; *type; type++) {
            start("matmul/coopmat", *type, "m=8,n=8,k=128,b=columns");
            check_matmul(unit, true, 20);
            start("matmul/coopmat", *type, "m=8,n=8,k=4096,b=columns");
            check_matmul(unit, unit->bits > VB_FP8_SUM_BITS && **type != 'e', 10);
            start("matmul/coopmat", *type, "m=4,n=8,k=32768,b=columns");
            check_matmul(unit, false, 2);
        }
}

static void f16_sums_of_a_matmul_pass_on_each_unit_and_show_a_dropped_term(void **state) {
    (void)state;
    for (const struct unit *unit = f16_units; unit < f16_units + VB_COUNT(f16_units); unit++) {
        start("matmul/coopmat", "f16", "sums=f16,m=8,n=8,k=64,b=columns");
        check_matmul(unit, true, 20);
        start("matmul/coopmat", "f16", "sums=f16,m=8,n=8,k=4096,b=columns");
        check_matmul(unit, false, 2);
        start("matmul/coopmat", "f16", "sums=f16,m=2,n=4,k=65536,b=columns");
        check_matmul(unit, false, 1);
    }
}

static void the_bound_on_f16_sums_is_below_the_sums(void **state) {
    (void)state;
    start("matmul/coopmat", "f16", "sums=f16,m=8,n=8,k=4096");
    assert_played_wrong("C[");
    start("matmul/coopmat", "f16", "sums=f16,m=8,n=8,k=65536");
    assert_played_wrong("C[");
}

// As shaders/alu/coopmat.comp does, for its first matrix of sums. One term of the last product may be
// dropped.
static void sum_peak_element(const struct unit *unit, uint64_t at, uint64_t dropped) {
    struct vb_matrix_shape shape = played_plan.caps.subgroup_matrix[vb_coop_matrix_type(played.bench_case)];
    uint64_t products =
        played.bench_case->value[vb_bench_axis(played.bench_case->bench, "steps")] * 32 / shape.k;
    bool f16_sums = vb_has_f16_sums(played.bench_case);
    uint64_t starts = played_plan.buffers[0].size / 2 - played_plan.reference_size / sizeof(double);
    double sum = f16_sums ? vb_number_get(VB_F16, played.data[0], starts + at) : 0;
    for (uint64_t i = 0; i < products; i++) {
        struct lines lines = {played.data[0], played.data[0], (i % 2 * shape.m + at / shape.n) * shape.k,
                              (2 * (uint64_t)shape.m + at % shape.n) * shape.k, shape.k};
        sum = add_lines(unit, sum, lines, i + 1 == products ? dropped : UINT64_MAX);
    }
    vb_number_set(f16_sums ? VB_F16 : VB_F32, played.data[1], at, sum);
}

static void the_peak_passes_on_each_unit_and_shows_a_dropped_term(void **state) {
    (void)state;
    enum { SUMS = 24 };
    for (const struct unit *unit = units; unit < units + VB_COUNT(units); unit++)
        for (const char *const *type = unit->types; *type; type++)
            for (uint64_t pass = 0; pass < 6; pass++) {
                start("alu/coopmat", *type, pass < 4 ? "n=24,steps=1024" : "n=24,steps=4095");
                refill(pass, pass % 2);
                for (uint64_t at = 0; at < SUMS; at++)
                    sum_peak_element(unit, at, UINT64_MAX);
                assert_played_right();
                sum_peak_element(unit, SUMS - 1, pass);
                if (played.exact || **type == 'e')
                    assert_played_wrong("sum 23");
            }
}

static void f16_sums_of_the_peak_pass_on_each_unit_and_show_each_dropped_term(void **state) {
    (void)state;
    enum { SUMS = 24, TERMS = 16 };
    for (const struct unit *unit = f16_units; unit < f16_units + VB_COUNT(f16_units); unit++)
        for (int longest = 0; longest < 2; longest++) {
            start("alu/coopmat", "f16", longest ? "sums=f16,n=24,steps=3311" : "sums=f16,n=24,steps=1");
            for (uint64_t at = 0; at < SUMS; at++)
                sum_peak_element(unit, at, UINT64_MAX);
            assert_played_right();
            for (uint64_t term = 0; term < TERMS; term++) {
                sum_peak_element(unit, SUMS - 1, term);
                assert_played_wrong("sum 23");
            }
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_matmul_passes_on_each_unit_and_shows_a_dropped_term, played_end),
        cmocka_unit_test_teardown(the_peak_passes_on_each_unit_and_shows_a_dropped_term, played_end),
        cmocka_unit_test_teardown(f16_sums_of_a_matmul_pass_on_each_unit_and_show_a_dropped_term, played_end),
        cmocka_unit_test_teardown(the_bound_on_f16_sums_is_below_the_sums, played_end),
        cmocka_unit_test_teardown(f16_sums_of_the_peak_pass_on_each_unit_and_show_each_dropped_term,
                                  played_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
