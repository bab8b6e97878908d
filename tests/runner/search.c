// The search, on a made-up kernel whose times are formulas with known minima.
#include "runner/tuning/search.h"
#include "testing.h"

#include "benches/list.h"
#include "plan/plan.h"

enum { N, WORKGROUP, ITEMS, LAYOUT, UNUSED };

// The default is 64, 2, rows.
static void plan_fake(const struct vb_case *bench_case, struct vb_plan *plan) {
    (void)bench_case;
    vb_plan_program(plan, (struct vb_program){.constants = {vb_plan_tune_workgroup(plan, WORKGROUP, 64)}});
    vb_plan_tune(plan, ITEMS, 2);
    vb_plan_tune(plan, LAYOUT, 1);
}

static const struct vb_bench bench = {
    .name = "fake/kernel",
    .axes = {{"n", "", .min = 1, .max = 1024, .initial = 100},
             {"workgroup", "", .min = 1, .max = 1024, .tunable = true},
             {"items", "", .min = 1, .max = 8, .tunable = true},
             {"layout", "", VB_CHOICES("auto", "rows", "columns"), .tunable = true},
             {"unused", "", .min = 1, .max = 8, .tunable = true}},
    .plan = plan_fake,
};

struct fake {
    double (*formula)(const uint64_t *value);
    uint32_t max_invocations; // 0 for 1024
    unsigned allowed;         // timings; 0 for any number
    uint64_t bad_workgroup, fixed_items;
    enum vb_code bad_code;
    unsigned calls; // so far
    const struct vb_case *hint;

    struct vb_case asked[512];
    struct vb_search search;
    struct vb_trial_counts counts;
    bool cut_short;
    struct vb_error error;
};

static bool fake_time(void *context, const struct vb_case *config, double *ns, struct vb_error *error) {
    struct fake *fake = context;
    assert_int_equal(config->value[N], 100);
    assert_int_equal(config->value[UNUSED], 0);
    assert_in_range(config->value[WORKGROUP], 1, fake->search.caps->max_invocations);
    assert_in_range(config->value[ITEMS], 1, 8);
    assert_true(!fake->fixed_items || config->value[ITEMS] == fake->fixed_items);
    for (unsigned i = 0; i < fake->calls; i++)
        assert_memory_not_equal(fake->asked[i].value, config->value, sizeof config->value);
    fake->asked[fake->calls++] = *config;
    *ns = fake->formula(config->value);
    return config->value[WORKGROUP] != fake->bad_workgroup || vb_fail(error, fake->bad_code, "planted");
}

static bool fake_spent(void *context) {
    const struct fake *fake = context;
    return fake->allowed && fake->calls >= fake->allowed;
}

// The winner, or "failed".
static struct vb_id winner(struct fake *fake) {
    struct vb_caps caps = {.max_invocations = fake->max_invocations ? fake->max_invocations : 1024};
    struct vb_case bench_case = vb_case_initial(&bench);
    bench_case.value[ITEMS] = fake->fixed_items;
    fake->search = (struct vb_search){&caps, fake_time, fake_spent, fake};
    bool ok = vb_search_run(&fake->search, &bench_case, fake->hint, &fake->error);
    fake->counts = vb_count_trials(&fake->search.log);
    fake->cut_short = fake->search.log.cut_short;
    if (ok && fake->counts.faulty)
        assert_contains(vb_text_string(&fake->search.faults), "is rejected: planted");
    vb_search_free(&fake->search);
    fake->search.caps = NULL;
    return ok ? vb_config_show(&fake->search.best) : (struct vb_id){"failed"};
}

#define assert_winner(fake, expected)                                                                        \
    do {                                                                                                     \
        struct vb_id found = winner(fake);                                                                   \
        assert_string_equal(found.text, expected);                                                           \
    } while (0)

// Least at 512, 3, columns.
static double bowl(const uint64_t *v) {
    return 10 + 2 * fabs(log2((double)v[WORKGROUP]) - 9) + fabs((double)v[ITEMS] - 3) + (v[LAYOUT] != 2);
}

// Every step on one axis is worse. Least at 256, 8.
static double ridge(const uint64_t *v) {
    return v[WORKGROUP] == 32 * v[ITEMS] ? 20 - (double)v[ITEMS] : 100;
}

// Less than 1 % from end to end.
static double flat(const uint64_t *v) {
    return 1e6 - (double)v[WORKGROUP];
}

static double needle(const uint64_t *v) {
    return v[WORKGROUP] == 1 && v[ITEMS] == 7 ? 1 : 2;
}

static void finds_known_minima(void **state) {
    (void)state;
    assert_winner(&(struct fake){bowl}, "workgroup=512,items=3,layout=columns");
    assert_winner(&(struct fake){ridge}, "workgroup=256,items=8,layout=rows");
    assert_winner(&(struct fake){flat}, "workgroup=64,items=2,layout=rows");
}

static void goes_on_from_an_earlier_winner(void **state) {
    (void)state;
    const struct vb_case hint = {&bench, {100, 1, 7, 1}};
    assert_winner(&(struct fake){needle}, "workgroup=64,items=2,layout=rows");
    assert_winner((&(struct fake){needle, .hint = &hint}), "workgroup=1,items=7,layout=rows");
    assert_winner((&(struct fake){needle, .hint = &hint, .fixed_items = 5}),
                  "workgroup=64,items=5,layout=rows");
}

static void tells_what_became_of_an_earlier_winner(void **state) {
    (void)state;
    const struct vb_case hint = {&bench, {100, 1, 7, 1}};
    struct fake fakes[] = {{flat, .hint = &hint},
                           {flat, .hint = &hint, .bad_workgroup = 1, .bad_code = VB_ERR_WRONG},
                           {flat, .hint = &hint, .bad_workgroup = 128, .bad_code = VB_ERR_WRONG},
                           {flat, .hint = &hint, .allowed = 1},
                           {flat, .hint = &hint, .fixed_items = 2}};
    for (size_t i = 0; i < VB_COUNT(fakes); i++) {
        assert_winner(&fakes[i], "workgroup=64,items=2,layout=rows");
        assert_int_equal(fakes[i].search.hint_tried, i < 3);
        assert_int_equal(fakes[i].search.hint_faulty, i == 1);
    }
}

static void keeps_to_limits_sets_and_budget(void **state) {
    (void)state;
    struct fake small = {bowl, .max_invocations = 128}, hurried = {bowl, .allowed = 2};
    assert_winner(&small, "workgroup=128,items=3,layout=columns");
    assert_true(small.counts.pruned > 0 && !small.cut_short);
    assert_winner((&(struct fake){bowl, .fixed_items = 7}), "workgroup=512,items=7,layout=columns");
    assert_winner(&hurried, "workgroup=128,items=2,layout=rows");
    assert_true(hurried.calls == 2 && hurried.cut_short);
}

static void a_bad_candidate_never_wins(void **state) {
    (void)state;
    const enum vb_code codes[] = {VB_ERR_WRONG, VB_ERR_LOST, VB_ERR_DRIVER};
    for (size_t i = 0; i < VB_COUNT(codes); i++) {
        struct fake fake = {bowl, .bad_workgroup = 512, .bad_code = codes[i]};
        assert_winner(&fake, "workgroup=256,items=3,layout=columns");
        assert_true(fake.counts.faulty > 0);
    }
    assert_winner((&(struct fake){bowl, .bad_workgroup = 64, .bad_code = VB_ERR_WRONG}), "failed");
    assert_winner((&(struct fake){bowl, .bad_workgroup = 128, .bad_code = VB_ERR_CANCELLED}), "failed");
}

static void only_rate_kernels_are_tuned(void **state) {
    (void)state;
    for (size_t i = 0; i < vb_bench_count; i++) {
        const char *name = vb_benches[i]->name;
        if (vb_benches[i]->host || strstr(name, "scaling/") || strstr(name, "latency"))
            assert_non_null(vb_search_refusal(vb_benches[i]));
        if (strstr(name, "matmul/tiled") || strstr(name, "reduce/"))
            assert_null(vb_search_refusal(vb_benches[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_known_minima),
        cmocka_unit_test(goes_on_from_an_earlier_winner),
        cmocka_unit_test(tells_what_became_of_an_earlier_winner),
        cmocka_unit_test(keeps_to_limits_sets_and_budget),
        cmocka_unit_test(a_bad_candidate_never_wins),
        cmocka_unit_test(only_rate_kernels_are_tuned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
