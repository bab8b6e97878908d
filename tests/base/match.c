// Wildcards, nearest words and the parts of an id.
#include "testing.h"

#include "base/match.h"
#include "result/id.h"

static const char id[] = "matmul/tiled/type=f32,m=64";

static void filters_match_whole_ids_families_and_kernels(void **state) {
    (void)state;
    static const char *const hits[] = {id,        "*",        "**",           "matmul",
                                       "matmul/", "matmul/*", "matmul/tiled", "matmul/tiled/",
                                       "mat*64",  "*=f??,*",  "*m*m*m=64*"};
    static const char *const misses[] = {"",
                                         "?",
                                         "mat",
                                         "tiled",
                                         "matmul/tile",
                                         "MATMUL",
                                         "*m=6",
                                         "*64?",
                                         "[m]atmul/*",
                                         "matmul/tiled/type=f32",
                                         "matmul/tiled/type=f32,m=640"};
    for (size_t i = 0; i < VB_COUNT(hits); i++)
        if (!vb_id_matches(id, hits[i]))
            fail_msg("\"%s\" does not match", hits[i]);
    for (size_t i = 0; i < VB_COUNT(misses); i++)
        if (vb_id_matches(id, misses[i]))
            fail_msg("\"%s\" matches", misses[i]);
}

static void a_star_gives_back_what_it_took(void **state) {
    (void)state;
    assert_true(vb_glob("*aab", "aaaab"));
    assert_true(vb_glob("*", ""));
    assert_false(
        vb_glob("*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static void parts_are_found_in_any_case(void **state) {
    (void)state;
    assert_true(vb_contains_nocase("NVIDIA H100", "nvidia"));
    assert_true(vb_contains_nocase("NVIDIA H100", "h100"));
    assert_true(vb_contains_nocase("", ""));
    assert_false(vb_contains_nocase("NVIDIA H100", "h1000"));
    assert_false(vb_contains_nocase("", "a"));
}

static void ids_split_into_family_and_kernel(void **state) {
    (void)state;
    assert_int_equal(vb_id_family_length(id), 6);
    assert_int_equal(vb_id_kernel_length(id), 12);
    assert_int_equal(vb_id_kernel_length("startup/device"), 14);
    assert_int_equal(vb_id_kernel_length("bare"), 4);
    assert_true(vb_same_family(id, "matmul/naive/m=1"));
    assert_false(vb_same_family(id, "matmul2/tiled"));
    assert_true(vb_same_kernel(id, "matmul/tiled"));
    assert_false(vb_same_kernel(id, "matmul/tiled2/m=1"));
    assert_false(vb_same_kernel(id, "matmul/naive/m=1"));
}

static void edits_are_counted(void **state) {
    (void)state;
    static const struct {
        const char *typed, *candidate;
        size_t distance;
    } rows[] = {{"kitten", "sitting", 3}, {"fitler", "filter", 1}, {"F32", "f32", 0}, {"", "sum", 3},
                {"exch", "exchange", 1},  {"ex", "exchange", 6},   {"mat*64", id, 0}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_nearest nearest = {.typed = rows[i].typed};
        vb_nearest_offer(&nearest, rows[i].candidate);
        assert_int_equal(nearest.distance, rows[i].distance);
    }
}

static void the_first_of_the_nearest_words_wins(void **state) {
    (void)state;
    static const char *const words[] = {"--all", "--quick", "--quack", "--cold-cache", "--out"};
    static const char *const rows[][2] = {
        {"--qiuck", "--quick"}, {"--queck", "--quick"}, {"--cold", "--cold-cache"}, {"-out", "--out"}};
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_nearest nearest = {.typed = rows[i][0]};
        for (size_t w = 0; w < VB_COUNT(words); w++)
            vb_nearest_offer(&nearest, words[w]);
        assert_string_equal(nearest.best, rows[i][1]);
    }
}

static void very_long_words_are_cut(void **state) {
    (void)state;
    char word[2000] = {0};
    memset(word, 'x', sizeof word - 1);
    struct vb_nearest nearest = {.typed = word};
    vb_nearest_offer(&nearest, word);
    assert_int_equal(nearest.distance, 0);
    assert_int_equal(strlen(nearest.best), sizeof nearest.best - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_match_whole_ids_families_and_kernels),
        cmocka_unit_test(a_star_gives_back_what_it_took),
        cmocka_unit_test(parts_are_found_in_any_case),
        cmocka_unit_test(ids_split_into_family_and_kernel),
        cmocka_unit_test(edits_are_counted),
        cmocka_unit_test(the_first_of_the_nearest_words_wins),
        cmocka_unit_test(very_long_words_are_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
