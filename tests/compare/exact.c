#include "compare/exact.h"

#include "testing.h"

// The usual tables of critical values of U, for one tail of 0.05, 0.025 and 0.005. A dash there is -1 here.
static void rank_limits_match_the_tables(void **state) {
    (void)state;
    static const double alphas[] = {0.05, 0.025, 0.005};
    static const struct {
        size_t m, n;
        long limits[3];
    } table[] = {{2, 2, {-1, -1, -1}},   {3, 3, {0, -1, -1}},    {4, 4, {1, 0, -1}},
                 {5, 5, {4, 2, 0}},      {8, 8, {15, 13, 7}},    {5, 10, {11, 8, 4}},
                 {10, 10, {27, 23, 16}}, {12, 12, {42, 37, 27}}, {15, 15, {72, 64, 51}},
                 {10, 20, {62, 55, 42}}, {3, 20, {11, 8, 3}},    {20, 20, {138, 127, 105}}};
    for (size_t i = 0; i < VB_COUNT(table); i++)
        for (size_t a = 0; a < VB_COUNT(alphas); a++) {
            assert_int_equal(vb_rank_limit(table[i].m, table[i].n, alphas[a]), table[i].limits[a]);
            assert_int_equal(vb_rank_limit(table[i].n, table[i].m, alphas[a]), table[i].limits[a]);
        }
}

// The sign test's table, for one tail of 0.025 and 0.005.
static void sign_limits_match_the_tables(void **state) {
    (void)state;
    static const long table[][3] = {{0, -1, -1}, {5, -1, -1}, {6, 0, -1}, {8, 0, 0},    {9, 1, 0},
                                    {12, 2, 1},  {20, 5, 3},  {25, 7, 5}, {50, 17, 15}, {100, 39, 36}};
    for (size_t i = 0; i < VB_COUNT(table); i++) {
        assert_int_equal(vb_sign_limit((size_t)table[i][0], 0.025), table[i][1]);
        assert_int_equal(vb_sign_limit((size_t)table[i][0], 0.005), table[i][2]);
    }
}

static void limits_for_200_cases(void **state) {
    (void)state;
    assert_int_equal(vb_rank_limit(12, 12, 0.05 / 200), 15);
    assert_int_equal(60 - vb_sign_limit(60, 0.05 / 200), 44);
}

// Each set bit is a member of the first sample, in rank order.
static void every_tail_matches_an_enumeration(void **state) {
    (void)state;
    enum { M = 7, N = 9, ORDERINGS = 11440 };
    double ways[M * N + 1] = {0}, tail = 0;
    for (unsigned bits = 0; bits < 1U << (M + N); bits++) {
        unsigned members = 0, u = 0;
        for (unsigned rank = 0; rank < M + N; rank++)
            if (bits >> rank & 1)
                u += rank - members++;
        if (members == M)
            ways[u]++;
    }
    for (long u = 0; u < M * N / 2; u++) {
        tail += ways[u];
        assert_int_equal(vb_rank_limit(M, N, tail / ORDERINGS), u);
        assert_int_equal(vb_rank_limit(M, N, (tail - 0.5) / ORDERINGS), u - 1);
    }
}

// These limits were worked out in integers of unlimited size.
static void large_samples_lose_no_precision(void **state) {
    (void)state;
    assert_int_equal(vb_rank_limit(64, 64, 0.05), 1702);
    assert_int_equal(vb_rank_limit(64, 64, 0.00025), 1325);
    assert_int_equal(vb_sign_limit(2000, 0.025), 955);
    assert_int_equal(vb_rank_limit(0, 12, 0.05), -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rank_limits_match_the_tables),
        cmocka_unit_test(sign_limits_match_the_tables),
        cmocka_unit_test(limits_for_200_cases),
        cmocka_unit_test(every_tail_matches_an_enumeration),
        cmocka_unit_test(large_samples_lose_no_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
