// Files as editors and other tools leave them, through every command that reads one.
#include "result/samples.h"

#include <unistd.h>

#define NOON "2026-01-31T12:00:00Z"
#define LATER "2026-02-01T12:00:00Z"

enum { COMMANDS = 5 };

// What the command prints or writes of r/new.json, which it is given by name or by its folder.
static struct outcome read_with(int command) {
    const char *const *const commands[COMMANDS] = {
        WORDS("show", "r/new.json"),
        WORDS("compare", "r/old.json", "r/new.json"),
        WORDS("report", "r/old.json", "r/new.json", "--out", "page.html"),
        WORDS("compare", "r"),
        WORDS("report", "r", "--out", "page.html"),
    };
    remove("page.html");
    struct outcome outcome = program_run((struct launch){commands[command]});
    if (!access("page.html", F_OK))
        outcome.out = scratch_read("page.html", NULL);
    return outcome;
}

static json_t *clean_run(const char *started) {
    json_t *run = sample_run(started);
    sample_set(run, "cases.4.status", "skipped");
    for (const char *const *name = WORDS("kept", "zebra", "apple"); *name; name++)
        json_object_set(json_at(run, "cases.5.metrics"), *name, json_at(run, "cases.5.metrics.lost"));
    return run;
}

static const char *dumped(const json_t *run, size_t flags) {
    assert_int_equal(json_dump_file(run, "dump", flags), 0);
    return scratch_read("dump", NULL);
}

static const char *as_windows_saves(const char *text) {
    const char *saved = "\xef\xbb\xbf";
    for (; *text; text += *text == '\n') {
        int length = (int)strcspn(text, "\n");
        saved = scratch_format("%s%.*s\r\n", saved, length, text);
        text += length;
    }
    return saved;
}

static void layout_makes_no_difference(void **state) {
    (void)state;
    json_t *run = clean_run(LATER), *extended = clean_run(LATER);
    for (const char *const *at =
             WORDS("device", "host", "cases.0", "cases.0.work", "cases.0.metrics.execute");
         *at; at++)
        json_object_set(json_at(extended, *at), "future", scratch_json("{\"cases\":[1]}"));
    json_object_set(extended, "future", scratch_json("[null]"));
    const char *const forms[] = {dumped(run, JSON_INDENT(4)), dumped(run, JSON_SORT_KEYS),
                                 dumped(run, JSON_ENSURE_ASCII),
                                 as_windows_saves(dumped(run, JSON_INDENT(1))), dumped(extended, 0)};
    sample_save("r/old.json", clean_run(NOON));
    for (int command = 0; command < COMMANDS; command++) {
        sample_save("r/new.json", run);
        struct outcome clean = read_with(command);
        assert_status(clean, 0);
        assert_contains(clean.out, "Card \u00e9\U0001f600");
        for (size_t i = 0; i < VB_COUNT(forms); i++) {
            sample_write("r/new.json", forms[i]);
            struct outcome outcome = read_with(command);
            assert_status(outcome, 0);
            assert_string_equal(outcome.out, clean.out);
            assert_string_equal(outcome.err, clean.err);
        }
    }
}

// Named, the file stops the command. In a folder, the other two runs are used.
static void assert_refused(const char *cause) {
    for (int command = 0; command < COMMANDS; command++) {
        struct outcome outcome = read_with(command);
        bool named = command < 3;
        assert_status(outcome, named ? 2 : 0);
        assert_contains(outcome.err, "r/new.json");
        assert_contains(outcome.err, cause);
        if (named)
            assert_string_equal(outcome.out, "");
        else
            assert_contains(outcome.out, "matmul");
    }
}

static void a_bad_file_is_named_with_its_cause(void **state) {
    (void)state;
    sample_save("r/older.json", clean_run("2026-01-01T12:00:00Z"));
    sample_save("r/old.json", clean_run(NOON));
    const char *whole = dumped(clean_run(LATER), JSON_COMPACT);
    const char *const rows[][2] = {
        {"", "empty"},
        {scratch_format("%.*s", (int)strlen(whole) - 100, whole), "truncated"},
        {scratch_format("%.*s", (int)strlen(whole) - 1, whole), "truncated"},
        {"{\"context\":{},\"benchmarks\":[]}", "not a vkbench result"},
        {"<html>", "not valid JSON"},
        {scratch_format("{\"format\":2%s", strchr(whole, ',')), "newer"},
        {scratch_format("%.*s,{}]}", (int)strlen(whole) - 2, whole), "case 7"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        sample_write("r/new.json", rows[i][0]);
        assert_refused(rows[i][1]);
    }
    scratch_write("r/new.json", "\xff\xfe{\0}\0", 6);
    assert_refused("UTF-16");
    assert_int_equal(truncate("r/new.json", (64 << 20) + 1), 0);
    assert_refused("64 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(layout_makes_no_difference),
        scratch_test(a_bad_file_is_named_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
