#include "testing.h"

#include "base/text.h"

static void times_have_three_digits_and_a_unit(void **state) {
    (void)state;
    static const struct {
        double ns;
        const char *text;
    } rows[] = {{0, "0 ns"},         {0.25, "0.25 ns"},  {1, "1.00 ns"},     {9.996, "10.0 ns"},
                {99.96, "100 ns"},   {999.4, "999 ns"},  {999.6, "1.00 us"}, {12345678, "12.3 ms"},
                {999.9e6, "1.00 s"}, {3600e9, "3600 s"}, {2e18, "2e+09 s"}};
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_string_equal(vb_show_time(rows[i].ns).text, rows[i].text);
}

static void rates_are_decimal_and_sizes_binary(void **state) {
    (void)state;
    assert_string_equal(vb_show_si(43.44e12, "FLOP/s").text, "43.4 TFLOP/s");
    assert_string_equal(vb_show_si(1024, "B/s").text, "1.02 kB/s");
    assert_string_equal(vb_show_si(5e18, "op/s").text, "5000 Pop/s");
    assert_string_equal(vb_show_bytes(0).text, "0 B");
    assert_string_equal(vb_show_bytes(1023).text, "1023 B");
    assert_string_equal(vb_show_bytes(1536).text, "1.5 KiB");
    assert_string_equal(vb_show_bytes(134217728).text, "128 MiB");
    assert_string_equal(vb_show_bytes(UINT64_C(85899345920)).text, "80 GiB");
    assert_string_equal(vb_show_bytes(UINT64_C(1) << 44).text, "16 TiB");
    assert_string_equal(vb_show_bytes(UINT64_MAX).text, "16 EiB");
}

static void assert_count(const char *text, uint64_t expected) {
    uint64_t count = 0;
    assert_true(vb_parse_count(text, &count));
    assert_int_equal(count, expected);
}

static void counts_are_exact_and_read_back(void **state) {
    (void)state;
    static const struct {
        uint64_t count;
        const char *text;
    } rows[] = {{0, "0"},
                {8192, "8192"},
                {65536, "64Ki"},
                {65537, "65537"},
                {16777216, "16Mi"},
                {1049600, "1025Ki"},
                {UINT64_C(1099511627776), "1024Gi"},
                {UINT64_MAX, "18446744073709551615"}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        assert_string_equal(vb_show_count(rows[i].count).text, rows[i].text);
        assert_count(rows[i].text, rows[i].count);
    }
    assert_count("2^0", 1);
    assert_count("2^20", 1048576);
    assert_count("010", 10);
}

static void huge_counts_saturate(void **state) {
    (void)state;
    assert_count("2^64", UINT64_MAX);
    assert_count("18446744073709551617", UINT64_MAX);
    assert_count("17179869184Gi", UINT64_MAX);
}

static void other_spellings_are_no_counts(void **state) {
    (void)state;
    static const char *const texts[] = {"",   "-1",   "+1", " 1", "1.5",  "1e3",   "0x10",
                                        "4K", "4KiB", "Ki", "2^", "2^-1", "2^3Ki", "3^2"};
    uint64_t count;
    for (size_t i = 0; i < VB_COUNT(texts); i++)
        if (vb_parse_count(texts[i], &count))
            fail_msg("\"%s\" was read as a count", texts[i]);
}

static void cutting_keeps_every_whole_character_that_fits(void **state) {
    (void)state;
    // Characters of 1, 2, 3, 4 and 1 bytes.
    static const char text[] = "aé€😀z";
    static const size_t kept[] = {0, 1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 11, 11};
    for (size_t room = 0; room < VB_COUNT(kept); room++) {
        char out[16];
        memset(out, '#', sizeof out);
        vb_format(out, room + 1, "%s", text);
        assert_int_equal(strlen(out), kept[room]);
        assert_memory_equal(out, text, kept[room]);
        assert_int_equal(out[room + 1], '#');
    }
}

static void text_grows(void **state) {
    (void)state;
    struct vb_text text = {0};
    assert_string_equal(vb_text_string(&text), "");
    for (int i = 0; i < 1000; i++) {
        vb_text_add(&text, "%03d", i);
        vb_text_append(&text, ",unused", 1);
    }
    assert_int_equal(text.length, 4000);
    assert_memory_equal(vb_text_string(&text), "000,001,", 8);
    assert_string_equal(vb_text_string(&text) + 3992, "998,999,");
    vb_text_free(&text);
}

static void an_error_can_quote_itself(void **state) {
    (void)state;
    struct vb_error error;
    vb_error_set(&error, VB_ERR_USAGE, "100%% wrong");
    vb_error_set(&error, VB_ERR_FILE, "case 3: %s", error.message);
    assert_int_equal(error.code, VB_ERR_FILE);
    assert_string_equal(error.message, "case 3: 100% wrong");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_have_three_digits_and_a_unit),
        cmocka_unit_test(rates_are_decimal_and_sizes_binary),
        cmocka_unit_test(counts_are_exact_and_read_back),
        cmocka_unit_test(huge_counts_saturate),
        cmocka_unit_test(other_spellings_are_no_counts),
        cmocka_unit_test(cutting_keeps_every_whole_character_that_fits),
        cmocka_unit_test(text_grows),
        cmocka_unit_test(an_error_can_quote_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
