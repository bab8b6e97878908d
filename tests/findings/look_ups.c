// Every look-up of a case finds a default case, so a renamed kernel or axis cannot quietly empty a view.
#include "benches/list.h"
#include "constructed.h"
#include "findings/charted.h"
#include "findings/findings.h"
#include "result/legacy.h"
#include "runner/selection/select.h"

enum { FINDINGS = 49 };

// Adds the selected cases to `made`, and the traits that a run of them would have.
static void make_run(struct vb_selection selection) {
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(&selection, &cases, &error), error);
    for (size_t i = 0; i < cases.count; i++) {
        struct vb_record *record = vb_result_add(&made);
        assert_ok(vb_case_record(&cases.list[i], record, &error), error);
        record->status = VB_VERIFIED;
        make_time(record->primary, 1e3 + record->work, 0.01);
    }
    assert_true(vb_benches_collect_traits(&made.header.traits, cases.list, cases.count));
    made.header.has_traits = true;
    vb_cases_free(&cases);
}

static void assert_finds(const char *selector, const char *axes) {
    for (size_t i = 0; i < made.record_count; i++) {
        if (!vb_id_selects(made.records[i].id, selector))
            continue;
        for (const char *at = axes; *at; at += strcspn(at, ","), at += *at == ',') {
            char axis[32];
            VB_FORMAT(axis, "%.*s", (int)strcspn(at, ","), at);
            if (!vb_id_number(made.records[i].id, axis))
                fail_msg("%s has no number for %s", made.records[i].id, axis);
        }
        return;
    }
    fail_msg("%s selects no default case", selector);
}

static void every_trait_selects_a_case(void **state) {
    (void)state;
    make_run((struct vb_selection){0});
    // This type has a ceiling, but runs only when it is asked for.
    make_run((struct vb_selection){.filters = {(const char *[]){"*/coopmat/*"}, 1},
                                   .sets = {(const char *[]){"type=e5m2"}, 1}});
    size_t ceilings = 0, headlines = 0, charts = 0, orders = 0;
    for (size_t b = 0; b < vb_bench_count; b++) {
        const struct vb_traits *traits = &vb_benches[b]->traits;
        for (size_t i = 0; i < traits->ceilings.count; i++, ceilings++) {
            assert_finds(traits->ceilings.list[i].cases, "");
            if (!traits->ceilings.list[i].stages[0])
                assert_finds(traits->ceilings.list[i].bound, traits->ceilings.list[i].same_size ? "" : "n");
        }
        for (size_t i = 0; i < traits->headlines.count; i++, headlines++)
            assert_finds(traits->headlines.list[i].cases, "");
        for (size_t i = 0; i < traits->charts.count; i++, charts++) {
            const struct vb_sweep_chart *chart = &traits->charts.list[i];
            assert_finds(chart->cases, chart->along);
            if (chart->larger_cases[0])
                assert_finds(chart->larger_cases, chart->along);
        }
        for (size_t i = 0; i < traits->metric_orders.count; i++, orders++)
            assert_finds(traits->metric_orders.list[i].cases, "");
    }
    // All of them reach the views of a full run.
    struct vb_traits seen = vb_result_traits(&made);
    assert_true(ceilings && headlines && charts && orders);
    assert_int_equal(seen.ceilings.count, ceilings);
    assert_int_equal(seen.headlines.count, headlines);
    assert_int_equal(seen.charts.count, charts);
    assert_int_equal(seen.metric_orders.count, orders);
}

static void every_chart_of_a_finding_has_its_cases(void **state) {
    (void)state;
    make_run((struct vb_selection){0});
    assert_finds(VB_FIRST_CALL_CASE, "");
    assert_finds(VB_ROOF_BANDWIDTH, "");
    assert_finds(VB_ROOF_MATMULS, "m,n,k");
    assert_finds(VB_ROOF_PEAK, "n");
    for (size_t i = 0; i < VB_COUNT(vb_offload_panels); i++)
        assert_finds(vb_offload_panels[i].cases, "n");
    for (size_t i = 0; i < VB_COUNT(vb_roofline_series); i++)
        assert_finds(vb_roofline_series[i].cases, "");
}

static size_t count_findings_that_miss_a_case(void) {
    size_t count = 0;
    vb_findings_derive(&made);
    for (size_t i = 0; i < made.header.findings.count; i++) {
        const struct vb_finding *found = &made.header.findings.list[i];
        if (strstr(found->text, "not in this run") || !found->cases.count) {
            print_message("%s: %s\n", found->id, found->text);
            count++;
        }
    }
    return count;
}

static void every_finding_has_its_cases(void **state) {
    (void)state;
    make_run((struct vb_selection){0});
    assert_int_equal(count_findings_that_miss_a_case(), 0);
    // A finding none of whose cases is in the run is left out, so it would be missing from this count.
    assert_int_equal(made.header.findings.count, FINDINGS);

    for (size_t i = 0; i < made.record_count; i++) {
        char *axis = strstr(made.records[i].id, "barrier=yes");
        if (axis)
            *axis = 'c';
    }
    assert_true(count_findings_that_miss_a_case() > 0 || made.header.findings.count < FINDINGS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(every_trait_selects_a_case),
        made_test(every_chart_of_a_finding_has_its_cases),
        made_test(every_finding_has_its_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
