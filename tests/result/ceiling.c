// The search for ceilings against a plain scan. tests/findings/ceiling.c has the rules themselves.
#include "result/ceiling.h"

#include "base/random.h"
#include "testing.h"

static void add_case(struct vb_result *result, const char *kernel, uint64_t *random) {
    struct vb_record *record = vb_result_add(result);
    VB_FORMAT(record->id, "%s/i=%zu", kernel, result->record_count);
    VB_COPY(record->primary, "execute");
    record->work = 1000.25 + (double)vb_random_below(random, 3000);
    double ns = 1 + (double)vb_random_below(random, 1000);
    assert_true(vb_metric_add_round(vb_record_metric(record, "execute", "ns", VB_CLOCK_DEVICE), &ns, 1));
}

static const struct vb_record *scan(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_record *best = NULL;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *other = &result->records[i];
        bool near = other->work >= record->work / 1.1 && other->work <= record->work * 1.1;
        if (near && vb_id_selects(other->id, "memory/read") &&
            (!best || vb_record_rate(other) > vb_record_rate(best)))
            best = other;
    }
    return best;
}

static void the_fastest_case_of_the_same_size_is_found(void **state) {
    (void)state;
    uint64_t random = 1;
    size_t bounded = 0;
    for (size_t reads = 0; reads < 70; reads++) {
        struct vb_result result = {0};
        for (size_t i = 0; i < reads + 20; i++)
            add_case(&result, i < 20 ? "reduce/shuffle" : "memory/read", &random);
        assert_true(vb_ceilings_find(&result));
        for (size_t i = 0; i < 20; i++) {
            assert_ptr_equal(vb_ceiling_case(&result, &result.records[i]), scan(&result, &result.records[i]));
            bounded += vb_ceiling_case(&result, &result.records[i]) != NULL;
        }
        vb_result_free(&result);
    }
    assert_in_range(bounded, 700, 1380);
}

static void a_share_that_overflows_is_none(void **state) {
    (void)state;
    struct vb_result result = {0};
    uint64_t random = 1;
    add_case(&result, "reduce/shuffle", &random);
    add_case(&result, "memory/read", &random);
    result.records[0].work = result.records[1].work = 1;
    result.records[0].metrics->samples[0] = 1e-250;
    result.records[1].metrics->samples[0] = 1e100;
    assert_true(vb_ceilings_find(&result));
    assert_ptr_equal(vb_ceiling_case(&result, result.records), &result.records[1]);
    assert_true(vb_ceiling_share(&result, result.records) == 0);
    vb_result_free(&result);
}

static void add_time(struct vb_record *record, const char *name, double ns) {
    assert_true(vb_metric_add_round(vb_record_metric(record, name, "ns", VB_CLOCK_HOST), &ns, 1));
}

static void the_slowest_stage_bounds_a_case_that_has_them_all(void **state) {
    (void)state;
    struct vb_result result = {.header.has_traits = true};
    struct vb_ceiling ceiling = {"sort/*", .stages = "read merge write"};
    memcpy(vb_any_list_add(&result.header.traits.ceilings, sizeof ceiling), &ceiling, sizeof ceiling);
    uint64_t random = 1;
    for (size_t i = 0; i < 3; i++) {
        add_case(&result, i == 2 ? "other/piped" : "sort/piped", &random);
        result.records[i].metrics->samples[0] = 400;
        add_time(&result.records[i], "read", 100);
        add_time(&result.records[i], "merge", 300);
        if (i != 1)
            add_time(&result.records[i], "write", 200);
    }
    assert_true(vb_ceilings_find(&result));
    assert_ptr_equal(vb_ceiling_case(&result, result.records), result.records);
    assert_string_equal(vb_ceiling_stage(&result, result.records), "merge");
    assert_near(vb_ceiling_share(&result, result.records), 0.75, 0);
    for (size_t i = 1; i < 3; i++) {
        assert_null(vb_ceiling_case(&result, &result.records[i]));
        assert_null(vb_ceiling_stage(&result, &result.records[i]));
    }
    vb_result_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_fastest_case_of_the_same_size_is_found),
                                       cmocka_unit_test(a_share_that_overflows_is_none),
                                       cmocka_unit_test(the_slowest_stage_bounds_a_case_that_has_them_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
