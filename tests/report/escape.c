#include "report/escape.h"
#include "testing.h"

#define GAP "&#8203;"

static void check(void (*add)(struct vb_text *, const char *), const char *const rows[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct vb_text out = {0};
        add(&out, rows[i][0]);
        assert_string_equal(vb_text_string(&out), rows[i][1] ? rows[i][1] : rows[i][0]);
        vb_text_free(&out);
    }
}

static void xml_holds_no_markup_and_no_forbidden_character(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"Radeon\u2122 \u00e9 \u65e5\u672c \U0001f600 \ufffd"},
        {"<a b='c' d=\"e\">&", "&#60;a b=&#39;c&#39; d=&#34;e&#34;&#62;&#38;"},
        {"a\033[2J\n\t\x7f\xc2\x9b", "a?[2J????"},
        {"\xef\xbf\xbe\xef\xbf\xbf", "??"}, // U+FFFE and U+FFFF
        {"\xe2\x80\xaeup\xe2\x80\xac\xe2\x81\xa7\xe2\x81\xa9\xe2\x80\xa8",
         "?up????"}, // direction, and a line break
        {"\x9b|\xe9|\xc0\xbc|\xed\xa0\x80|\xf4\x90\x80\x80|\xe2\x80", "?|?|?|?|?|?"}, // not UTF-8
    };
    check(vb_add_xml, rows, VB_COUNT(rows));
}

static void markdown_stays_plain(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"startup/first_call/type=f32,n=64"},
        {"1.23 ms at 12:00:00 (+-2%): fine"},
        {"-3%"},
        {"+-3%"},
        {"<b>&lt;", "&lt;b&gt;&amp;lt;"},
        {"![a](b) *c* _d_ `e` ~f~ $g$", "\\!\\[a\\](b) \\*c\\* \\_d\\_ \\`e\\` \\~f\\~ \\$g\\$"},
        {"a\\|b\nc", "a\\\\\\|b?c"},
        {"- a", "\\- a"},
        {"+ a", "\\+ a"},
        {"---", "\\---"},
        {"===", "\\==="},
        {"12. a", "12\\. a"},
        {"      1) a", " 1\\) a"},
        {"# a", "\\# a"},
        {"@team #12 GH-3", "@" GAP "team \\#" GAP "12 GH-" GAP "3"},
        {"https://a.example WWW.a.example", "https:" GAP "//a.example WWW" GAP ".a.example"},
        {"me@a.example :smile:", "me@" GAP "a.example :" GAP "smile:"},
    };
    check(vb_add_markdown, rows, VB_COUNT(rows));
}

static void csv_holds_no_formula(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"", "\"\""},
        {"a=1,\"b\"; c", "\"a=1,\"\"b\"\"; c\""},
        {"=1+1", "\"'=1+1\""},
        {"  +1", "\"'  +1\""},
        {"-1", "\"'-1\""},
        {"@SUM(1)", "\"'@SUM(1)\""},
        {"\uff1d1", "\"'\uff1d1\""},
        {"\t=1\n=2", "\"?=1?=2\""},
        {"a;=1;\"=2", "\"a;'=1;'\"\"=2\""},
    };
    check(vb_add_csv, rows, VB_COUNT(rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xml_holds_no_markup_and_no_forbidden_character),
        cmocka_unit_test(markdown_stays_plain),
        cmocka_unit_test(csv_holds_no_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
