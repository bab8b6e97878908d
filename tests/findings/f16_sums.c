// f16 sums may be twice as fast as f32 sums, so the two must never stand for each other.
#include "benches/list.h"
#include "constructed.h"
#include "plan/case.h"
#include "report/headline.h"
#include "result/ceiling.h"
#include "runner/selection/select.h"

#define PEAK "alu/coopmat/type=f16,n=16777216,steps=1024"
#define MATMUL "matmul/coopmat/type=f16,m=4096,n=4096,k=4096,b=columns"
#define VENDORS "matmul/coopmat2/type=f16,m=4096,n=4096,k=4096,b=columns"
#define F16_SUMS ",sums=f16"

static void make_run(void) {
    const char *filters[] = {PEAK, PEAK F16_SUMS, MATMUL, MATMUL F16_SUMS, VENDORS, VENDORS F16_SUMS};
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(&(struct vb_selection){.filters = {filters, VB_COUNT(filters)}}, &cases, &error),
              error);
    for (size_t i = 0; i < cases.count; i++) {
        struct vb_record *record = vb_result_add(&made);
        assert_ok(vb_case_record(&cases.list[i], record, &error), error);
        record->status = VB_VERIFIED;
        make_time(record->primary, strstr(record->id, F16_SUMS) ? 1e6 : 2e6, 0.01);
    }
    assert_true(vb_benches_collect_traits(&made.header.traits, cases.list, cases.count));
    made.header.has_traits = true;
    assert_true(vb_ceilings_find(&made));
    vb_cases_free(&cases);
}

static void each_kind_of_sum_has_its_own_ceiling(void **state) {
    (void)state;
    make_run();
    assert_int_equal(made.record_count, 6);
    for (const struct vb_record *record = made.records + 2; record < made.records + 6; record++) {
        const struct vb_record *ceiling = vb_ceiling_case(&made, record);
        assert_non_null(ceiling);
        assert_string_equal(ceiling->id, strstr(record->id, F16_SUMS) ? PEAK F16_SUMS : PEAK);
    }
}

// A report takes its headlines from the first run, which may be older than f16 sums.
static void the_headlines_are_of_f32_sums(void **state) {
    (void)state;
    make_run();
    const struct vb_result old = {0};
    const struct vb_result *const sources[] = {&made, &old};
    for (size_t s = 0; s < VB_COUNT(sources); s++) {
        struct vb_headlines headlines = vb_headlines_of(sources[s]);
        size_t found = 0;
        for (size_t i = 0; i < headlines.count; i++) {
            const struct vb_record *record = vb_headline_case(headlines.list[i], &made);
            if (record)
                assert_string_equal(record->id, found++ ? MATMUL : PEAK);
        }
        assert_int_equal(found, 2);
    }
}

static void setting_another_type_makes_no_case_of_f16_sums(void **state) {
    (void)state;
    struct vb_selection selection = {.filters = {(const char *[]){"*/coopmat*"}, 1},
                                     .sets = {(const char *[]){"type=i8,bf16"}, 1}};
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(&selection, &cases, &error), error);
    for (size_t i = 0; i < cases.count; i++)
        assert_null(strstr(vb_case_id(&cases.list[i]).text, "sums"));
    vb_cases_free(&cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(each_kind_of_sum_has_its_own_ceiling),
        made_test(the_headlines_are_of_f32_sums),
        cmocka_unit_test(setting_another_type_makes_no_case_of_f16_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
