// What is made of text that a user types: thousands commas, and what a result must not hold.
#include "base/privacy.h"
#include "base/system.h"
#include "base/thousands.h"
#include "testing.h"

static void thousands_commas_are_refused(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"n=1,024", "1024"},      {"n=1,048,576", "1048576"}, {"n=65,536", "65536"},
        {"n=262,144", "262144"},  {"n=1,500", "1500"},        {"n=1,234,567", "1234567"},
        {"n=512,1,024", "1024"},  {"n=4096,16,384", "16384"}, {"n=8,192,16,384", "8192"},
        {"m=1,500,n=4", "1500"},  {"-1,500", "1500"},         {"N*1,000", "1000"},
        {"f32[16,384]", "16384"}, {"[640x1,080]", "1080"},    {"random(0,1,000)", "1000"},
        {"1,000.5", "1000"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_error error;
        if (vb_check_thousands(rows[i][0], true, &error))
            fail_msg("%s is accepted", rows[i][0]);
        assert_contains(error.message, vb_phrase("write %s.", rows[i][1]).text);
    }
}

static void lists_are_accepted(void **state) {
    (void)state;
    static const char *const lists[] = {
        "n=1,24",      "n=1, 500",      "n=65, 536",    "64,128",      "1,256",       "128,256,512",
        "64,512",      "33,100",        "1,10,100",     "96,192",      "100,200,300", "127,128,129",
        "640,480",     "1,1024",        "1024,512",     "8,16,384",    "001,010",     "0.5,100",
        "vec2(1,500)", "random(0,255)", "f32[100,100]", "@a1,024.bin", "0x10,020",    "1,2,4,8,192",
    };
    struct vb_error error;
    for (size_t i = 0; i < VB_COUNT(lists); i++)
        assert_ok(vb_check_thousands(lists[i], true, &error), error);
    // A vector's length is known, so only a group that starts with 0 is in doubt.
    assert_ok(vb_check_thousands("1,500", false, &error), error);
    assert_false(vb_check_thousands("1,024", false, &error));
    assert_contains(error.message, "\"1, 24\"");
}

static void assert_public(const char *name, const char *value, const char *expected) {
    struct vb_text text = {0};
    vb_text_add_public_value(&text, name, value);
    assert_string_equal(vb_text_string(&text), expected);
    vb_text_free(&text);
}

static void home_folders_become_a_tilde(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"/srv/people/jdoe/mesa", "~/mesa"},
        {"/scratch/jdoe", "~"},
        {"\"/home/other/a.h\"", "\"~/a.h\""},
        {"-I/Users/other/x", "-I~/x"},
        {"C:\\Users\\other\\x", "~\\x"},
        {"/home/a/x:/var/home/b/y", "~/x:~/y"},
        {"file:///home/other/x", "file:~/x"},
        {"/opt/jdoe2/mesa", "/opt/jdoe2/mesa"},
        {"N/home/2", "N/home/2"},
        {"https://example.org/home/x", "https://example.org/home/x"},
    };
    vb_environment_set(VB_HOME_VARIABLE, "/srv/people/jdoe/");
    for (size_t i = 0; i < VB_COUNT(rows); i++)
        assert_public("where", rows[i][0], rows[i][1]);
}

static void secrets_are_hidden_and_settings_are_not(void **state) {
    (void)state;
    static const char *const secrets[][3] = {
        {"API_TOKEN", "abc", "hidden"},
        {"password", "1234", "hidden"},
        {"api-key", "abc", "hidden"},
        {"KEY", "9f8e7d6c5b4a39281706", "hidden"},
        {"job", "run --token=abc -v", "run --token=hidden -v"},
        {"job", "SECRET='a b' c", "SECRET=hidden c"},
        {"url", "https://me:pw@example.org/a?access_token=x&b=1",
         "https://hidden@example.org/a?access_token=hidden&b=1"},
        {"note", "with ghp_0123456789abcdefghij", "with hidden"},
    };
    static const char *const settings[][2] = {
        {"KEY_BITS", "32"},       {"KEY", "uint64_t"},           {"PASS", "HORIZONTAL"},
        {"EOS_TOKEN", "50256"},   {"TOKEN_TYPE", "uint"},        {"USER_COUNT", "N*2"},
        {"PASSWORD_LENGTH", "8"}, {"KEY", "0x9e3779b97f4a7c15"},
    };
    for (size_t i = 0; i < VB_COUNT(secrets); i++)
        assert_public(secrets[i][0], secrets[i][1], secrets[i][2]);
    for (size_t i = 0; i < VB_COUNT(settings); i++)
        assert_public(settings[i][0], settings[i][1], settings[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thousands_commas_are_refused),
        cmocka_unit_test(lists_are_accepted),
        cmocka_unit_test(home_folders_become_a_tilde),
        cmocka_unit_test(secrets_are_hidden_and_settings_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
