#include "loading.h"

static void every_half_reads_and_writes_back(void **state) {
    (void)state;
    for (uint32_t bits = 0; bits < 0x10000; bits++) {
        uint16_t half = (uint16_t)bits, back;
        int exponent = half >> 10 & 31, digits = half & 1023;
        double value = vb_scalar_get(VB_SCALAR_F16, &half);
        if (exponent == 31 && digits) {
            assert_true(isnan(value));
            continue;
        }
        double size = exponent == 31 ? INFINITY
                      : exponent     ? ldexp(1024 + digits, exponent - 25)
                                     : ldexp(digits, -24);
        assert_true(value == (bits >> 15 ? -size : size));
        vb_scalar_set(VB_SCALAR_F16, &back, value);
        assert_int_equal(back, half);
    }
}

static void text_is_exact_or_refused(void **state) {
    (void)state;
    static const struct {
        const char *type, *text;
        uint64_t bits;
    } good[] = {{"u64", "18446744073709551615", UINT64_MAX},
                {"i64", "-9223372036854775808", UINT64_C(1) << 63},
                {"i8", "-128", 0x80},
                {"i32", "0xffffffff", 0xffffffff},
                {"u32", "010", 10},
                {"u32", "1Mi", 1 << 20},
                {"u32", "1e3", 1000},
                {"bool", "true", 1},
                {"f32", "1.5f", 0x3fc00000},
                {"f16", "2049", 0x6800},
                {"f16", "2051", 0x6802},
                {"f16", "65519", 0x7bff},
                {"f16", "-inf", 0xfc00}},
      bad[] = {{"u64", "18446744073709551616"},
               {"i8", "128"},
               {"u8", "-1"},
               {"u32", "1.5"},
               {"u32", ""},
               {"bool", "2"},
               {"f16", "65520"},
               {"f32", "1e39"},
               {"f32", "1e-60"},
               {"f64", "1e999"},
               {"f32", "1,5"},
               {"f32", "0x3f800000"},
               {"i32", "--1"}};
    for (size_t i = 0; i < VB_COUNT(good); i++) {
        uint64_t bits = 0;
        assert_true(
            vb_scalar_parse(vb_scalar_named(good[i].type, strlen(good[i].type)), good[i].text, &bits));
        assert_int_equal(bits, good[i].bits);
    }
    for (size_t i = 0; i < VB_COUNT(bad); i++)
        if (vb_scalar_parse(vb_scalar_named(bad[i].type, strlen(bad[i].type)), bad[i].text, &(uint64_t){0}))
            fail_msg("%s was taken as %s", bad[i].text, bad[i].type);
}

static void integers_wrap(void **state) {
    (void)state;
    uint64_t at;
    vb_scalar_set(VB_SCALAR_I8, &at, 200);
    assert_near(vb_scalar_get(VB_SCALAR_I8, &at), -56, 0);
    vb_scalar_set(VB_SCALAR_U16, &at, -1);
    assert_near(vb_scalar_get(VB_SCALAR_U16, &at), 65535, 0);
    vb_scalar_set(VB_SCALAR_I64, &at, -3);
    assert_near(vb_scalar_get(VB_SCALAR_I64, &at), -3, 0);
}

int run_scalar_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_reads_and_writes_back),
        cmocka_unit_test(text_is_exact_or_refused),
        cmocka_unit_test(integers_wrap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
