// The language of expressions, with a fixed set of names.
#include "custom/expression.h"
#include "loading.h"

static const struct vb_named_value names[] = {
    {"M", "1000"},
    {"BM", "64"},
    {"SUM", "1+2"},
    {"HALF", "7/2"},
    {"ZERO", "0"},
    {"A", "B+1"},
    {"B", "C"},
    {"C", "2*A"},
    {"OPEN", "(1"},
    {"CLOSE", "1)"},
    {"REAL", "0.5"},
    {"X4", "X3+X3+X3+X3+X3+X3+X3+X3"},
    {"X3", "X2+X2+X2+X2+X2+X2+X2+X2"},
    {"X2", "X1+X1+X1+X1+X1+X1+X1+X1"},
    {"X1", "1+1+1+1+1+1+1+1"},
};

static bool find(void *context, const char *name, const void *inside, struct vb_meaning *meaning,
                 struct vb_error *error) {
    (void)context, (void)inside;
    for (size_t i = 0; i < VB_COUNT(names); i++)
        if (!strcmp(name, names[i].name)) {
            *meaning = (struct vb_meaning){names[i].text, 0, &names[i]};
            return true;
        }
    return vb_fail(error, VB_ERR_USAGE, "%s is unknown", name);
}

static void assert_value(const char *text, int64_t expected) {
    struct vb_expression_value value;
    struct vb_error error;
    if (!vb_expression_evaluate(text, (struct vb_scope){find}, &value, &error))
        fail_msg("%s: %s", text, error.message);
    if (value.number != expected)
        fail_msg("%s is %lld, not %lld", text, (long long)value.number, (long long)expected);
}

static void assert_fault(const char *text, const char *part) {
    struct vb_expression_value value;
    struct vb_error error;
    if (vb_expression_evaluate(text, (struct vb_scope){find}, &value, &error))
        fail_msg("this was accepted: %s", text);
    assert_int_equal(error.code, VB_ERR_USAGE);
    assert_contains(error.message, part);
}

// The C compiler gives the right value.
#define assert_as_in_c(expression) assert_value(#expression, expression)

static void operators_work_as_in_c(void **state) {
    (void)state;
    assert_as_in_c(1 + 2 * 3 - 4);
    assert_as_in_c(100 - 10 - 1);
    assert_as_in_c(100 / 7 / 2 * 3 % 4);
    assert_as_in_c(-7 / 2 + -7 % 3 * 10);
    assert_as_in_c(-(2 + 3) * +4 - -1);
    assert_as_in_c(!0 + !5 + !!7);
    assert_as_in_c((1 < 2) + 2 * (2 < 2) + 4 * (2 <= 2) + 8 * (3 > 2) + 16 * (2 >= 3) + 32 * (2 != 3));
    assert_value("1 || 0 && 0", 1);
    assert_value("2 == 1 < 2", 0);
    assert_value("1 + 1 == 2 && 5", 1);
    assert_value("2^20 + 1Ki + 0x10 + 1e3 + 4u + true", 1048576 + 1024 + 16 + 1000 + 4 + 1);
    assert_value("min(M, BM) + max(1, 5, -3) * min(4, 3, max(1, 2))", 74);
    assert_value("SUM*2", 6);
}

static void ceil_rounds_a_quotient_up(void **state) {
    (void)state;
    assert_value("ceil(M/BM)", 16);
    assert_value("ceil(1024/BM)", 16);
    assert_value("ceil((M+25)/(BM/2)) * 2", 66);
    assert_value("ceil(2*M/3)", 667);
    assert_value("ceil((7/2))", 4);
    assert_value("ceil(-7/2)", -3);
    assert_value("ceil(-7/-2)", 4);
    assert_value("ceil(9223372036854775807/2)", INT64_C(1) << 62);
    assert_fault("ceil(M/BM+1)", "ceil takes one quotient");
    assert_fault("ceil(HALF)", "ceil takes one quotient");
    assert_fault("ceil(1/2,3/4)", "ceil takes one quotient");
}

static void faults_are_named(void **state) {
    (void)state;
    assert_fault("M/ZERO", "\"M/ZERO\" divides by zero");
    assert_fault("ceil(M/ZERO)", "divides by zero");
    assert_fault("!(M%ZERO) || 1", "divides by zero");
    assert_fault("2^62*2", "\"2^62*2\" overflows");
    assert_fault("2^62+2^62", "overflows");
    assert_fault("-(-2^62-2^62)", "overflows");
    assert_fault("(-2^62-2^62)/-1", "overflows");
    assert_value("(-2^62-2^62)%-1", 0);
    assert_fault("2^63", "2^63 is not an integer below");
    assert_fault("1+A", "A -> B -> C -> A");
    assert_fault("2*REAL", "the value of REAL, 0.5 is not an integer");
    assert_fault("010+1", "octal");
    assert_fault("M*Q", "in \"M*Q\", Q is unknown");
    assert_fault("floor(1)", "floor is not a function");
    assert_fault("min(1)", "two values or more");
    assert_fault("M=1", "such as ==");
    const char *malformed[] = {"",    "1+",    "(1",  "1)",  "()",    "1 2",
                               "1,2", "(1,2)", "M^2", "1&1", "OPEN)", "(CLOSE"};
    for (size_t i = 0; i < VB_COUNT(malformed); i++)
        assert_fault(malformed[i], "in \"");
}

static void a_condition_guards_a_division(void **state) {
    (void)state;
    assert_value("ZERO && M/ZERO", 0);
    assert_value("!ZERO || M/ZERO", 1);
    assert_fault("ZERO && Q", "Q is unknown");
}

static void the_work_is_limited(void **state) {
    (void)state;
    assert_value("X3", 512);
    assert_fault("X4", "limit of 4096 tokens");
    char deep[2 * VB_MAX_EXPRESSION_DEPTH + 2] = "";
    memset(deep, '(', VB_MAX_EXPRESSION_DEPTH);
    deep[VB_MAX_EXPRESSION_DEPTH] = '7';
    memset(deep + VB_MAX_EXPRESSION_DEPTH + 1, ')', VB_MAX_EXPRESSION_DEPTH);
    assert_fault(deep, "deeper than the limit of 64");
    deep[sizeof deep - 2] = '\0';
    assert_value(deep + 1, 7);
}

int run_expression_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_work_as_in_c), cmocka_unit_test(ceil_rounds_a_quotient_up),
        cmocka_unit_test(faults_are_named),       cmocka_unit_test(a_condition_guards_a_division),
        cmocka_unit_test(the_work_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
