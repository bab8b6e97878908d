// The words of --a and --b.
#include "runner/worker/environment.h"

#include "testing.h"

// The entries that start with "AB_", in order, each followed by "|".
static void assert_gives(const char *text, const char *expected) {
    struct vb_variables variables;
    struct vb_text found = {0};
    struct vb_error error;
    assert_ok(vb_variables_parse(&variables, text, &error), error);
    for (char **entry = variables.list; *entry; entry++)
        if (!strncmp(*entry, "AB_", 3))
            vb_text_add(&found, "%s|", *entry);
    assert_string_equal(vb_text_string(&found), expected);
    vb_text_free(&found);
    vb_variables_free(&variables);
}

static void words_change_our_environment(void **state) {
    (void)state;
    setenv("AB_OURS", "1", 1);
    assert_gives("", "AB_OURS=1|");
    assert_gives(" \t\n", "AB_OURS=1|");
    assert_gives(" AB_OUR=2\nAB_OURS2=3 ", "AB_OURS=1|AB_OUR=2|AB_OURS2=3|");
    assert_gives("AB_OURS=2 AB_OURS=", "AB_OURS=|");
    assert_string_equal(getenv("AB_OURS"), "1");
    unsetenv("AB_OURS");
}

static void only_quotes_are_special(void **state) {
    (void)state;
    assert_gives("AB_A='x  y' AB_B=\"it's\" 'AB_C=a b'c AB_D=''", "AB_A=x  y|AB_B=it's|AB_C=a bc|AB_D=|");
    assert_gives("AB_A=$HOME;`id`|~\\ AB_B=x=é", "AB_A=$HOME;`id`|~\\|AB_B=x=é|");
}

static void a_malformed_word_is_named(void **state) {
    (void)state;
    static const char *const table[][2] = {
        {"A=x y", "\"y\" is not of the form VAR=value"},
        {"''", "\"\" is not of the form VAR=value"},
        {"A=1 =2", "\"=2\" does not start with the name"},
        {"1A=2", "\"1A=2\" does not start with the name"},
        {"A-B=2", "\"A-B=2\" does not start with the name"},
        {"A=1 B=\"x y", "the quote in B=\"x y is never closed"},
    };
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        struct vb_variables variables;
        struct vb_error error;
        assert_false(vb_variables_parse(&variables, table[i][0], &error));
        assert_int_equal(error.code, VB_ERR_USAGE);
        assert_contains(error.message, table[i][1]);
        vb_variables_free(&variables);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_change_our_environment),
        cmocka_unit_test(only_quotes_are_special),
        cmocka_unit_test(a_malformed_word_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
