// No two types in src/ share a name, and only the benchmarks and their findings name a kernel.
#include "sources.h"

#include "benches/list.h"

#include <jansson.h>
#include <regex.h>
#include <stdio.h>

// These families are named by ordinary words, which also name metrics, keys and charts.
static const char ordinary_words[] = "pipeline dispatch memory subgroup atomic offload";

static json_t *types; // the file that defines each
static struct vb_text faults;

// Of NAME_posix.c and NAME_windows.c, a build has only one.
static bool are_alternatives(const char *a, const char *b) {
    return (strstr(a, "_posix.") && strstr(b, "_windows.")) ||
           (strstr(a, "_windows.") && strstr(b, "_posix."));
}

static void add_type(const char *file, const char *name, int length) {
    char type[128];
    VB_FORMAT(type, "%.*s", length, name);
    const char *other = json_string_value(json_object_get(types, type));
    if (other && !are_alternatives(file, other))
        vb_text_add(&faults, "%s is a type in %s and in %s\n", type, other, file);
    json_object_set_new(types, type, json_string(file));
}

// The second group of each pattern is the name.
static void check_types(const char *file, const char *text) {
    static const char *const patterns[] = {
        "(struct|union|enum)[[:space:]]+([[:alnum:]_]+)[[:space:]]*\\{",
        "(typedef)[^;(){]*\\(\\*([[:alnum:]_]+)\\)",
        "(typedef)[^;(){]*[ *]([[:alnum:]_]+)(;|\\[|\\()",
        "(typedef)[^;{]*\\{[^}]*\\} *([[:alnum:]_]+)",
    };
    char *code = source_code(text, NULL);
    for (size_t i = 0; i < VB_COUNT(patterns); i++) {
        regex_t regex;
        regmatch_t match[3];
        assert_int_equal(regcomp(&regex, patterns[i], REG_EXTENDED), 0);
        for (const char *at = code; !regexec(&regex, at, VB_COUNT(match), match, 0); at += match[0].rm_eo)
            add_type(file, at + match[2].rm_so, match[2].rm_eo - match[2].rm_so);
        regfree(&regex);
    }
    free(code);
}

// Whether `part` is in `string`, and does not continue a word or a path there.
static bool starts_a_word(const char *string, const char *part) {
    for (const char *at = strstr(string, part); at; at = strstr(at + 1, part))
        if (at == string || !strchr("abcdefghijklmnopqrstuvwxyz_/", at[-1]))
            return true;
    return false;
}

// It may be a family, an id, or a pattern such as "*/latency".
static bool names_a_kernel(const char *string) {
    for (size_t i = 0; i < vb_bench_count; i++) {
        const char *name = vb_benches[i]->name;
        size_t length = strcspn(name, "/");
        char family[64], any_family[64];
        VB_FORMAT(family, "%.*s/", (int)length, name);
        VB_FORMAT(any_family, "*%s", name + length);
        if (starts_a_word(string, family) || strstr(string, any_family))
            return true;
        if (strlen(string) == length && !strncmp(string, name, length) &&
            !has_word(ordinary_words, name, length))
            return true;
    }
    return false;
}

static void check_kernel_names(const char *file, const char *text) {
    if (is_in(file, "benches findings") || !strcmp(file, "result/legacy.c"))
        return;
    struct vb_text strings = {0};
    free(source_code(text, &strings));
    char *rest = strings.data;
    for (const char *string; (string = strsep(&rest, "\n"));) {
        bool is_example_in_help = is_in(file, "cli") && strchr(string, ' ');
        if (!is_example_in_help && names_a_kernel(string))
            vb_text_add(&faults, "%s names a kernel: \"%s\"\n", file, string);
    }
    vb_text_free(&strings);
}

static void assert_faults(const char *expected) {
    // cmocka would cut a long list short.
    if (strcmp(vb_text_string(&faults), expected))
        fputs(vb_text_string(&faults), stderr);
    assert_string_equal(vb_text_string(&faults), expected);
    vb_text_free(&faults);
}

static void no_two_types_share_a_name(void **state) {
    (void)state;
    sources_visit(check_types);
    assert_faults("");

    check_types("gpu/a.c", "static struct vb_text {int a;} b;");
    assert_faults("vb_text is a type in base/text.h and in gpu/a.c\n");
}

static void each_kind_of_type_is_seen(void **state) {
    (void)state;
    static const char *const definitions[] = {
        "struct same {int a;};",          "union same\n{int a;};",         "enum same { A };",
        "typedef unsigned same;",         "typedef float same[4];",        "typedef bool same(int *a);",
        "typedef void *(*same)(int *a);", "typedef struct {int a;} same;",
    };
    for (size_t i = 0; i < VB_COUNT(definitions); i++) {
        json_object_clear(types);
        check_types("a_posix.c", "struct same; // struct same {");
        check_types("a_posix.c", "struct same {int a;};");
        check_types("a_windows.c", "struct same {int a;};");
        assert_faults("");
        check_types("b.c", definitions[i]);
        assert_faults("same is a type in a_windows.c and in b.c\n");
    }
}

static void only_benchmarks_and_findings_name_a_kernel(void **state) {
    (void)state;
    sources_visit(check_kernel_names);
    assert_faults("");
}

static void each_planted_name_of_a_kernel_is_found(void **state) {
    (void)state;
    static const char *const names[] = {"matmul/tiled", "memory/*", "*/latency", "alu", "see reduce/shared"};
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        char code[100], fault[100];
        VB_FORMAT(code, "find(\"%s\");", names[i]);
        VB_FORMAT(fault, "report/a.c names a kernel: \"%s\"\n", names[i]);
        check_kernel_names("findings/a.c", code);
        check_kernel_names("result/legacy.c", code);
        check_kernel_names("report/a.c", code);
        assert_faults(fault);
    }
    check_kernel_names("report/a.c", "#include \"matmul/a.h\"\nfind(\"pipeline\"); // \"alu/fma\"");
    check_kernel_names("cli/a.c", "help(\"such as 'matmul/*'\"); find(\"alu/fma\");");
    assert_faults("cli/a.c names a kernel: \"alu/fma\"\n");
}

static int start(void **state) {
    (void)state;
    types = json_object();
    return !types;
}

static int finish(void **state) {
    (void)state;
    json_decref(types);
    vb_text_free(&faults);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_two_types_share_a_name, start, finish),
        cmocka_unit_test_setup_teardown(each_kind_of_type_is_seen, start, finish),
        cmocka_unit_test_setup_teardown(only_benchmarks_and_findings_name_a_kernel, start, finish),
        cmocka_unit_test_setup_teardown(each_planted_name_of_a_kernel_is_found, start, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
