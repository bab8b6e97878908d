// What holds for any ids, filters and options. The inputs are seeded, so a failure repeats.
#include "base/random.h"
#include "benches/cases.h"
#include "benches/list.h"
#include "cli/table.h"
#include "testing.h"

#include <fnmatch.h>
#include <inttypes.h>

static struct vb_cases select_or_fail(struct vb_selection selection) {
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(&selection, &cases, &error), error);
    return cases;
}

// Frees both.
static void assert_same_cases(struct vb_cases a, struct vb_cases b) {
    assert_int_equal(a.count, b.count);
    for (size_t i = 0; i < a.count; i++)
        assert_string_equal(case_name(&a.list[i]).text, case_name(&b.list[i]).text);
    vb_cases_free(&a);
    vb_cases_free(&b);
}

static void any_id_selects_its_case_and_no_other(void **state) {
    (void)state;
    uint64_t random = 1;
    for (size_t attempt = 0; attempt < 3 * vb_bench_count; attempt++) {
        struct vb_case bench_case = vb_case_initial(vb_benches[attempt % vb_bench_count]);
        const struct vb_axis *axes = bench_case.bench->axes;
        for (size_t i = 0; i < vb_bench_axis_count(bench_case.bench); i++)
            if (!axes[i].tunable)
                bench_case.value[i] = axes[i].choices ? random_choice(&random, &axes[i])
                                                      : random_between(&random, axes[i].min, axes[i].max);
        if (bench_case.bench->is_valid && !bench_case.bench->is_valid(&bench_case))
            continue;
        struct vb_id id = vb_case_id(&bench_case);
        struct vb_cases cases =
            select_or_fail((struct vb_selection){.filters = {(const char *[]){id.text}, 1}});
        assert_int_equal(cases.count, 1);
        assert_ptr_equal(cases.list->bench, bench_case.bench);
        assert_memory_equal(cases.list->value, bench_case.value, sizeof bench_case.value);
        vb_cases_free(&cases);
        assert_int_equal(vb_id_kernel_length(id.text), strlen(bench_case.bench->name));
        for (size_t i = 0; i < vb_bench_axis_count(bench_case.bench); i++)
            if (!axes[i].tunable && !axes[i].optional && !axes[i].choices)
                assert_int_equal(vb_id_number(id.text, axes[i].name), bench_case.value[i]);
    }
}

static void any_count_reads_back(void **state) {
    (void)state;
    uint64_t random = 2;
    for (size_t attempt = 0; attempt < 5000; attempt++) {
        uint64_t count = vb_random(&random) >> attempt % 64 << attempt % 41, back;
        assert_true(vb_parse_count(vb_show_count(count).text, &back));
        assert_int_equal(back, count);
    }
}

static struct vb_word random_word(uint64_t *random, const char *letters) {
    struct vb_word word = {0};
    for (size_t i = (size_t)vb_random_below(random, 8); i--;)
        word.text[i] = letters[vb_random_below(random, strlen(letters))];
    return word;
}

static void patterns_match_as_the_c_library_says(void **state) {
    (void)state;
    uint64_t random = 3;
    size_t matches = 0;
    for (size_t attempt = 0; attempt < 50000; attempt++) {
        struct vb_word pattern = random_word(&random, "a/=**?"), text = random_word(&random, "aa/=");
        bool expected = !fnmatch(pattern.text, text.text, 0);
        if (vb_glob(pattern.text, text.text) != expected)
            fail_msg("\"%s\" against \"%s\"", pattern.text, text.text);
        matches += expected;
    }
    assert_in_range(matches, 1000, 49000);
}

// A piece of some default id, between stars.
static struct vb_id random_filter(uint64_t *random, const struct vb_cases *all) {
    struct vb_id id = vb_case_id(&all->list[vb_random_below(random, VB_MAX(all->count, 1))]), filter;
    size_t start = (size_t)vb_random_below(random, strlen(id.text) - 4);
    VB_FORMAT(filter.text, "*%.*s*", 4 + (int)vb_random_below(random, 12), id.text + start);
    return filter;
}

static void filters_give_their_union_in_any_order(void **state) {
    (void)state;
    uint64_t random = 4;
    struct vb_cases all = select_or_fail((struct vb_selection){0});
    for (size_t attempt = 0; attempt < 20; attempt++) {
        struct vb_id a = random_filter(&random, &all), b = random_filter(&random, &all);
        struct vb_selection once = {.filters = {(const char *[]){a.text, b.text}, 2}};
        struct vb_selection again = {.filters = {(const char *[]){b.text, a.text, b.text}, 3}};
        struct vb_cases wanted = {calloc(all.count, sizeof *all.list)};
        assert_non_null(wanted.list);
        for (size_t i = 0; i < all.count; i++) {
            struct vb_id id = vb_case_id(&all.list[i]);
            if (!fnmatch(a.text, id.text, 0) || !fnmatch(b.text, id.text, 0))
                wanted.list[wanted.count++] = all.list[i];
        }
        assert_same_cases(select_or_fail(again), wanted);
        once.quick = again.quick = true;
        assert_same_cases(select_or_fail(once), select_or_fail(again));
    }
    vb_cases_free(&all);
}

static void sets_mean_the_same_in_any_order_and_spelling(void **state) {
    (void)state;
    uint64_t random = 5;
    for (size_t attempt = 0; attempt < 20; attempt++) {
        uint64_t power = vb_random_below(&random, 30), kibi = random_between(&random, 1, 1000);
        uint64_t k = random_between(&random, 1, 1 << 30);
        char plain[100], parts[3][40];
        VB_FORMAT(plain, "m=%" PRIu64 ",%" PRIu64 ",k=%" PRIu64, UINT64_C(1) << power, 1024 * kibi, k);
        VB_FORMAT(parts[0], "k=00%" PRIu64, k);
        VB_FORMAT(parts[1], " m = %" PRIu64 "Ki", kibi);
        VB_FORMAT(parts[2], "m=2^%" PRIu64 ",k=%" PRIu64, power, k);
        struct vb_selection one = {
            {(const char *[]){"matmul"}, 1}, {(const char *[]){plain}, 1}, attempt % 2};
        struct vb_selection other = one;
        other.sets = (struct vb_strings){(const char *[]){parts[0], parts[1], parts[2], parts[1]}, 4};
        assert_same_cases(select_or_fail(one), select_or_fail(other));
    }
}

struct line {
    char words[2 * VB_MAX_OPTIONS + 2][64];
    char *argv[2 * VB_MAX_OPTIONS + 2];
    int count;
};

static void add_word(struct line *line, const char *first, const char *second, const char *third) {
    VB_FORMAT(line->words[line->count], "%s%s%s", first, second, third);
    line->argv[line->count] = line->words[line->count];
    line->count++;
}

// In a random order, with each value attached or apart. A NULL value leaves its option out.
static void spell(struct line *line, enum vb_command command, const char *const *values, uint64_t *random) {
    uint32_t order[VB_MAX_OPTIONS];
    for (uint32_t i = 0; i < vb_option_count; i++)
        order[i] = i;
    vb_shuffle(random, order, vb_option_count);
    size_t command_at = (size_t)random_between(random, 0, vb_option_count - 1);
    line->count = 0;
    add_word(line, "vkbench", "", "");
    for (size_t i = 0; i < vb_option_count; i++) {
        const struct vb_option *option = &vb_option_table[order[i]];
        const char *value = values[order[i]];
        if (i == command_at && command != VB_CMD_RUN)
            add_word(line, vb_command_table[command].name, "", "");
        if (!value)
            continue;
        bool attached = option->kind != VB_OPTION_FLAG && vb_random_below(random, 2);
        add_word(line, option->name, attached && option->name[1] == '-' ? "=" : "", attached ? value : "");
        if (option->kind != VB_OPTION_FLAG && !attached)
            add_word(line, value, "", "");
    }
    if (vb_command_table[command].most)
        add_word(line, "operand", "", "");
}

// NULL if it was not given.
static const char *value_of(const struct vb_options *options, const struct vb_option *option) {
    const void *field = (const char *)options + option->offset;
    if (option->kind == VB_OPTION_FLAG)
        return *(const bool *)field ? "" : NULL;
    if (option->kind == VB_OPTION_TEXT || option->kind == VB_OPTION_TEXT_OR_EMPTY)
        return *(const char *const *)field;
    if (option->kind != VB_OPTION_LIST)
        return options->given[option - vb_option_table];
    const struct vb_strings *list = field;
    assert_true(list->count <= 1);
    return list->count ? list->list[0] : NULL;
}

static void options_arrive_whatever_their_order_and_form(void **state) {
    (void)state;
    static const char *const odd[] = {"a=b", "-", "-1", "=", "two words", "show", "gr\xc3\xbc\xc3\x9f", "-h"};
    static struct line line;
    uint64_t random = 6;
    for (size_t attempt = 0; attempt < 1000; attempt++) {
        enum vb_command command = (enum vb_command)(attempt % VB_CMD_COUNT);
        const char *values[VB_MAX_OPTIONS] = {NULL};
        for (size_t i = 0; i < vb_option_count; i++)
            if (vb_option_table[i].commands >> command & 1 && vb_random_below(&random, 2))
                values[i] = vb_option_table[i].kind == VB_OPTION_FLAG
                                ? ""
                                : odd[vb_random_below(&random, VB_COUNT(odd))];
        spell(&line, command, values, &random);
        struct vb_options options;
        struct vb_error error;
        assert_ok(vb_options_parse(&options, line.count, line.argv, &error), error);
        assert_int_equal(options.command, command);
        assert_int_equal(options.operands.count, vb_command_table[command].most > 0);
        for (size_t i = 0; i < vb_option_count; i++) {
            const char *found = value_of(&options, &vb_option_table[i]);
            assert_string_equal(found ? found : "(absent)", values[i] ? values[i] : "(absent)");
        }
        vb_options_free(&options);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_id_selects_its_case_and_no_other),
        cmocka_unit_test(any_count_reads_back),
        cmocka_unit_test(patterns_match_as_the_c_library_says),
        cmocka_unit_test(filters_give_their_union_in_any_order),
        cmocka_unit_test(sets_mean_the_same_in_any_order_and_spelling),
        cmocka_unit_test(options_arrive_whatever_their_order_and_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
