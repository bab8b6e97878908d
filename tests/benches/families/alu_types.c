// The checks of the arithmetic types, with the host as the device. It can then compute in a narrower type
// than the case names, and has bf16.
#include "benches/alu/chains.h"
#include "played.h"

static void start(const char *bench, const char *assignments, bool exact) {
    struct vb_case bench_case = case_of(bench, assignments);
    struct vb_caps caps = caps_large_gpu();
    struct vb_plan plan;
    struct vb_error error;
    if (!vb_plan_build(&plan, &bench_case, &caps, &error) && strstr(error.message, "glslang is too old"))
        skip();
    played_start(bench_case, 32);
    played.exact = exact;
    bench_case.bench->fill(&played);
}

static uint64_t steps(void) {
    return played.bench_case->value[VB_CHAIN_STEPS];
}

// Cuts a number to 8 bits, which is the least that a device may keep of a product or a partial sum.
static double cut_to_bf16(double value) {
    double last_bit = value == 0 ? 1 : ldexp(1, ilogb(value) - 7);
    return trunc(value / last_bit) * last_bit;
}

enum { TERMS = 32, NO_TERM = TERMS };

// Term `dropped` of every step's 32 is left out.
static void run_bf16_chains(uint64_t count, size_t dropped) {
    const void *input = played.data[VB_CHAIN_INPUT];
    for (uint64_t chain = 0; chain < played.bench_case->value[VB_CHAIN_N]; chain++) {
        double vector[4];
        for (size_t i = 0; i < 4; i++)
            vector[i] = vb_number_get(VB_BF16, input, TERMS + chain * 8 + 4 + i);
        for (uint64_t half_step = 0; half_step < 2 * count; half_step++) {
            double sums[4] = {0};
            for (size_t i = 0; i < 16; i++) {
                size_t term = half_step % 2 * 16 + i;
                double product = cut_to_bf16(vb_number_get(VB_BF16, input, term) * vector[i % 4]);
                sums[i / 4] = cut_to_bf16(sums[i / 4] + (term == dropped ? 0 : product));
            }
            memcpy(vector, sums, sizeof vector);
        }
        for (size_t i = 0; i < 4; i++)
            vb_number_set(VB_BF16, played.data[VB_CHAIN_OUTPUT], chain * 4 + i, vector[i]);
    }
}

static void bf16_chains_never_round(void **state) {
    (void)state;
    for (int exact = 0; exact < 2; exact++) {
        start("alu/dot", "type=bf16,n=251,steps=61", exact);
        run_bf16_chains(steps(), NO_TERM);
        assert_played_right();
    }
}

static void each_dropped_term_of_bf16_is_rejected(void **state) {
    (void)state;
    start("alu/dot", "type=bf16,n=4,steps=64", false);
    for (size_t term = 0; term < TERMS; term++) {
        run_bf16_chains(steps(), term);
        assert_played_wrong("chain");
    }
}

static void one_of_the_two_passes_of_bf16_shows_up_to_59_dropped_steps(void **state) {
    (void)state;
    for (uint64_t dropped = 1; dropped < 60; dropped++) {
        start("alu/dot", "type=bf16,n=4,steps=64", dropped % 12 == 0);
        assert_true(played_plan.exact_pass);
        run_bf16_chains(steps() - dropped, NO_TERM);
        assert_played_wrong("chain");
    }
}

static void the_lowest_and_the_highest_bit_of_an_i64_matter(void **state) {
    (void)state;
    start("alu/fma", "type=i64,n=1,steps=3", false);
    const uint64_t *input = played.data[VB_CHAIN_INPUT];
    uint64_t x = input[2], y = input[3], *end = played.data[VB_CHAIN_OUTPUT];
    assert_true(input[0] >> 32 && input[1] >> 32);
    for (uint64_t step = 0; step < steps(); step++) {
        x += input[0] * y;
        y += input[1] * x;
    }
    *end = y;
    assert_played_right();
    *end = y ^ 1;
    assert_played_wrong("chain 0");
    *end = y ^ UINT64_C(1) << 63;
    assert_played_wrong("chain 0");
}

// `lose_x` leaves out the first step's product for x, and `sum_bits` are kept after a sum's leading one.
static void run_mixed_chains(bool lose_x, int sum_bits) {
    const void *input = played.data[VB_CHAIN_INPUT];
    double last_bit = ldexp(2, -sum_bits);
    for (uint64_t chain = 0; chain < VB_CHAIN_ROWS; chain++) {
        float pair[2];
        memcpy(pair, (const float *)input + VB_CHAIN_STARTS + 2 * chain, sizeof pair);
        for (uint64_t half_step = lose_x; half_step < 2 * steps(); half_step++) {
            size_t own = half_step % 2;
            uint16_t halves[4];
            memcpy(halves, pair, sizeof halves);
            double sum = pair[own] + vb_number_get(VB_F16, input, 2 * own + 1) *
                                         vb_number_get(VB_F16, halves, 2 * (1 - own) + 1);
            pair[own] = (float)(trunc(sum / last_bit) * last_bit);
        }
        vb_number_set(VB_F32, played.data[VB_CHAIN_OUTPUT], chain, pair[1]);
    }
}

static void f16_products_need_every_bit_of_an_f32_sum_and_no_more(void **state) {
    (void)state;
    const char *const cases[] = {"type=f16f32,n=251,steps=16", "type=f16f32,n=251,steps=4096"};
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        start("alu/fma", cases[i], false);
        run_mixed_chains(false, 23);
        assert_played_right();
        run_mixed_chains(false, 22);
        assert_played_wrong("chain");
        run_mixed_chains(true, 23);
        assert_played_wrong("chain");
    }
}

static void a_type_is_skipped_without_its_feature(void **state) {
    (void)state;
    static const struct {
        const char *bench, *type;
        enum vb_feature feature;
    } rows[] = {
        {"alu/fma", "type=i16", VB_INT_16},
        {"alu/fma", "type=i16", VB_STORAGE_16},
        {"alu/fma", "type=i64", VB_INT_64},
        {"alu/dot", "type=bf16", VB_BFLOAT_16_DOT},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_case bench_case = case_of(rows[i].bench, rows[i].type);
        struct vb_caps caps = caps_large_gpu();
        struct vb_plan plan;
        struct vb_error error;
        caps.has[rows[i].feature] = false;
        assert_false(vb_plan_build(&plan, &bench_case, &caps, &error));
        assert_contains(error.message, vb_feature_names[rows[i].feature]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(bf16_chains_never_round, played_end),
        cmocka_unit_test_teardown(each_dropped_term_of_bf16_is_rejected, played_end),
        cmocka_unit_test_teardown(one_of_the_two_passes_of_bf16_shows_up_to_59_dropped_steps, played_end),
        cmocka_unit_test_teardown(the_lowest_and_the_highest_bit_of_an_i64_matter, played_end),
        cmocka_unit_test_teardown(f16_products_need_every_bit_of_an_f32_sum_and_no_more, played_end),
        cmocka_unit_test(a_type_is_skipped_without_its_feature),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
