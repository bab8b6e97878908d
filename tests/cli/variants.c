// Several variants: checked against each other, and ranked.
#include "cli/user.h"

#include "compare/ranking.h"
#include "runner/paired/variants.h"

#include <signal.h>

#define EXAMPLES SOURCE_DIR "/examples/shaders"

// The element of a list whose id holds `part`.
static json_t *with_id(json_t *result, const char *list, const char *part) {
    json_t *items = json_at(result, list);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (strstr(text_at(json_array_get(items, i), "id"), part))
            return json_array_get(items, i);
    fail_msg("no id in %s holds %s", list, part);
    return NULL;
}

static void assert_standing(json_t *result, const char *part, const char *status, const char *verdict) {
    assert_string_equal(text_at(with_id(result, "cases", part), "status"), status);
    assert_string_equal(text_at(with_id(result, "ranking.variants", part), "verdict"), verdict);
}

// The second takes some 10 ms, and the first a thousandth of that. With no threads of the driver's to wake, a
// busy machine would have to stall the first in 4 of its 15 brief samples to hide it.
static void a_slow_variant_is_ranked_last_and_is_no_failure(void **state) {
    (void)state;
    struct outcome run = program_run((struct launch){
        .args = WORDS("shader", DATA("spin.comp"), "--spec", "SPIN=0,60000", "--groups", "12", "--buffer",
                      "0=u32[64]", "--quick", "--out", "run.json"),
        .env = WORDS("LP_NUM_THREADS=0"),
    });
    assert_status(run, 0);
    json_t *result = scratch_load("run.json");
    assert_standing(result, "SPIN=0", "unchecked", "same");
    assert_standing(result, "SPIN=60000", "verified", "slower");
    assert_string_equal(text_at(result, "ranking.baseline"), text_at(result, "cases.0.id"));
    assert_string_equal(text_at(result, "ranking.variants.1.id"), text_at(result, "cases.1.id"));
    assert_true(number_at(result, "ranking.variants.1.interval.0") > 1);
    assert_contains(run.out, "Ranking");
    assert_contains(run.out, "This run took 15 pairs");
}

static void a_variant_that_differs_is_wrong_and_not_ranked(void **state) {
    (void)state;
    struct outcome run = run_vkbench("shader", DATA("nudge.comp"), "--spec", "NUDGE=0,0.0001,0.1",
                                     "--tolerance", "1e-3", "--buffer", "0=f32[4]:1", "--once", "--out", "-");
    assert_status(run, 1);
    json_t *result = scratch_json(run.out);
    assert_standing(result, "=0.0001", "verified", "inconclusive");
    assert_standing(result, "=0.1", "wrong", "incomparable");
    assert_contains(text_at(result, "cases.2.reason"), text_at(result, "cases.0.id"));
    assert_null(json_at(result, "ranking.variants.2.ratio"));
    assert_contains(run.err, "too few pairs");
}

static void exact_floats_that_differ_suggest_a_tolerance(void **state) {
    (void)state;
    struct outcome run = run_vkbench("shader", DATA("nudge.comp"), "--spec", "NUDGE=0,0.0001", "--buffer",
                                     "0=f32[4]:1", "--once", "--out", "-");
    assert_status(run, 1);
    assert_contains(run.err, "give --tolerance");
}

static void a_scratch_buffer_is_not_compared(void **state) {
    (void)state;
    static const char manifest[] =
        "{\"version\": 1, \"shader\": \"nudge.comp\", \"spec\": {\"NUDGE\": [1, 2]},"
        "\"buffers\": {\"scratch_a\": \"f32[4]\"}, \"bindings\": {\"0\": \"scratch_a\"}}";
    copy_in(DATA("nudge.comp"), "nudge.comp");
    scratch_write("job.json", manifest, strlen(manifest));
    struct outcome run =
        run_vkbench("shader", "job.json", "--dump", "scratch_a=out.bin", "--once", "--out", "-");
    assert_string_equal(text_at(outcome_json(run), "cases.1.status"), "unchecked");
    assert_contains(run.err, "shares no output");
}

static void a_wrong_first_variant_gives_way_to_the_next(void **state) {
    (void)state;
    static const float twos[] = {2, 2, 2, 2}, threes[] = {3, 3, 3, 3};
    scratch_write("want.bin", twos, sizeof twos);
    struct outcome run =
        run_vkbench("shader", DATA("nudge.comp"), "--spec", "NUDGE=2,1", "--buffer", "0=f32[4]:1", "--expect",
                    "0=@want.bin", "--dump", "0=out.bin", "--once", "--out", "-");
    assert_status(run, 1);
    json_t *result = scratch_json(run.out);
    assert_standing(result, "NUDGE=2", "wrong", "incomparable");
    assert_standing(result, "NUDGE=1", "verified", "same");
    assert_string_equal(text_at(result, "ranking.baseline"), text_at(result, "cases.1.id"));
    assert_contains(run.err, "is the reference");
    assert_file_holds("out.bin", threes, sizeof threes);
}

static void a_reference_that_differs_from_itself_is_named(void **state) {
    (void)state;
    struct outcome run = run_vkbench("shader", DATA("clock.comp"), "--spec", "0=1,2", "--buffer", "0=u32[2]",
                                     "--once", "--out", "-");
    assert_status(run, 1);
    assert_contains(run.err, "does not agree with itself");
    assert_contains(run.err, "--tolerance");
}

// Each point writes other values to a buffer of another size, so a reference from another point would not do.
static void variants_are_checked_and_ranked_within_each_point(void **state) {
    (void)state;
    struct outcome run =
        run_vkbench("shader", DATA("nudge.comp"), "--param", "N=4,8", "--spec", "NUDGE=1,1.0001,2",
                    "--buffer", "0=f32[N]:ramp", "--groups", "1", "--tolerance", "1e-3", "--dump",
                    "0=out{N}.bin", "--once", "--out", "run.json");
    assert_status(run, 1);
    json_t *result = scratch_load("run.json");
    static const char *const statuses[] = {"unchecked", "verified", "wrong"};
    for (int i = 0; i < 6; i++) {
        assert_string_equal(text_at(result, scratch_format("cases.%d.status", i)), statuses[i % 3]);
        assert_contains(text_at(result, scratch_format("ranking.variants.%d.id", i)), i < 3 ? "N=4" : "N=8");
    }
    assert_contains(text_at(result, "cases.5.reason"), text_at(result, "cases.3.id"));
    assert_string_equal(text_at(result, "ranking.baseline"), text_at(result, "cases.0.id"));
    assert_string_equal(text_at(result, "ranking.variants.5.baseline"), text_at(result, "cases.3.id"));
    static const float dumped[] = {1, 2, 3, 4, 4, 5, 6, 7};
    assert_file_holds("out4.bin", dumped, sizeof dumped / 2);
    assert_file_holds("out8.bin", dumped, sizeof dumped);

    const char *rest = strstr(run_vkbench("show", "run.json").out, "Ranking");
    for (const char *const *part =
             WORDS("N=4\n", "  baseline ", "  NUDGE=2\n", "N=8\n", "  baseline ", "  NUDGE=2\n");
         *part; part++) {
        assert_contains(rest, *part);
        rest = strstr(rest, *part);
    }
}

static void points_with_one_variant_are_not_ranked(void **state) {
    (void)state;
    json_t *result = run_result("shader", DATA("nudge.comp"), "--param", "N=4,8", "--spec", "NUDGE=1",
                                "--buffer", "0=f32[N]", "--once");
    assert_string_equal(text_at(result, "cases.1.status"), "unchecked");
    assert_null(json_at(result, "ranking"));
}

// A run below the command line, where a test can act between two requests.
struct staged_run {
    struct vb_custom custom;
    struct vb_shader_job_cases made;
    struct vb_comparison ranking;
    struct vb_run run;
    int faults;
};

static void load(struct staged_run *s, const char *spec, struct vb_sampling sampling) {
    const char *file = DATA("spin.comp"), *buffer = "0=u32[64]";
    struct vb_custom_words words = {.files = {&file, 1}, .specs = {&spec, 1}, .buffers = {&buffer, 1}};
    struct vb_error error;
    *s = (struct staged_run){
        .run = {.settings = {.queue_family = VB_ANY_QUEUE_FAMILY, .seed = 1, .sampling = sampling},
                .client = {.executable = VKBENCH_PATH},
                .context = s},
    };
    assert_ok(vb_custom_load(&s->custom, &words, (struct vb_cancel){0}, &error), error);
}

// The first variant must fail alone, and the second take its place.
static void assert_first_fails(struct staged_run *s, const char *reason) {
    const struct vb_shader_job *variants = s->custom.variants;
    const struct vb_result *result = &s->run.result;
    struct vb_error error;
    assert_ok(vb_shader_job_cases_create(&s->made, variants, s->custom.count, &s->run.settings, &error) &&
                  vb_run_open(&s->run, &error) &&
                  vb_run_custom(&s->run, &s->custom, &s->made.cases,
                                (struct vb_variant_options){VB_DEFAULT_THRESHOLD}, &error),
              error);
    assert_true(vb_ranking_load(result, &s->ranking));
    assert_true(result->complete);
    assert_int_equal(result->record_count, s->custom.count);
    assert_string_equal(result->records[0].id, variants[0].id);
    assert_int_equal(result->records[0].status, VB_FAILED);
    assert_contains(result->records[0].reason, reason);
    assert_int_equal(result->records[0].metric_count, 0);
    assert_string_equal(s->ranking.old_name, variants[1].id);
    for (size_t i = 0; i < s->custom.count; i++)
        assert_true((s->ranking.list[i].ratio > 0) == (i + 1 < s->custom.count));
    assert_string_equal(s->ranking.list[s->custom.count - 1].id, variants[0].id);
    vb_comparison_free(&s->ranking);
    vb_run_free(&s->run);
    vb_shader_job_cases_free(&s->made);
    vb_custom_free(&s->custom);
}

// Short for that variant alone, so that a busy machine fails no other.
static void shorten_deadline(void *context, const struct vb_progress *progress) {
    struct staged_run *s = context;
    bool endless = !strcmp(progress->id, s->custom.variants[0].id);
    s->faults += endless;
    s->run.client.deadline = endless ? 300 * VB_MS : 0;
}

// The executable would wait 90 s. lavapipe ends any loop at last, so here it is the dispatch that takes
// hours.
static void a_shader_that_never_ends_fails_and_is_waited_for_once(void **state) {
    (void)state;
    struct staged_run s;
    load(&s, "SPIN=60000,0", VB_SAMPLING_ONCE);
    s.custom.variants[0].steps[0].dispatch.groups[0] = 65535;
    s.custom.variants[0].steps[0].dispatch.groups[1] = 256;
    s.run.progress = shorten_deadline;
    assert_first_fails(&s, "300 ms");
    assert_int_equal(s.faults, 1);
}

// The next request loads the baseline.
static void kill_at_ranking(void *context, const struct vb_progress *progress) {
    struct staged_run *s = context;
    if (!progress->stage || strcmp(progress->stage, "ranking") != 0 || s->faults++)
        return;
    assert_true(s->run.client.process.id > 0);
    assert_int_equal(kill((pid_t)s->run.client.process.id, SIGKILL), 0);
}

static void a_baseline_that_is_lost_in_the_ranking_is_replaced(void **state) {
    (void)state;
    struct staged_run s;
    load(&s, "SPIN=0,1,2", (struct vb_sampling){.rounds = 1, .samples = 2});
    s.run.progress = kill_at_ranking;
    assert_first_fails(&s, "signal");
}

static json_t *run_example(const char *line) {
    return outcome_json(run_typed(EXAMPLES, scratch_format("%s --once --out -", line)));
}

static void the_examples_run_as_their_comments_say(void **state) {
    (void)state;
    json_t *result = run_example(command_in(scratch_read(EXAMPLES "/saxpy.comp", NULL)));
    assert_string_equal(text_at(result, "cases.1.status"), "verified");
    assert_string_equal(text_at(result, "cases.2.status"), "verified");
    result = run_example(command_in(scratch_read(EXAMPLES "/shuffle_scale.comp", NULL)));
    assert_string_equal(text_at(with_id(result, "cases", "double"), "status"), "verified");
}

static void the_manifest_example_gives_a_softmax(void **state) {
    (void)state;
    enum { ROWS = 256, WIDTH = 1024 };
    static float logits[ROWS][WIDTH];
    for (int i = 0; i < ROWS * WIDTH; i++)
        logits[i / WIDTH][i % WIDTH] = 100 + (float)(i * 37 % 101) / 10; // exp() of these overflows a float
    scratch_write("in.bin", logits, sizeof logits);
    run_result("shader", (EXAMPLES "/softmax/softmax.json"), "--buffer", "0=@in.bin", "--dump", "0=out.bin",
               "--once");
    size_t size;
    const float *shares = (const void *)scratch_read("out.bin", &size);
    assert_int_equal(size, sizeof logits);
    for (size_t row = 0; row < ROWS; row++) {
        double sum = 0;
        for (size_t i = 0; i < WIDTH; i++)
            sum += exp((double)logits[row][i]);
        for (size_t i = 0; i < WIDTH; i++)
            assert_near((double)shares[row * WIDTH + i] * sum / exp((double)logits[row][i]), 1, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_slow_variant_is_ranked_last_and_is_no_failure),
        scratch_test(a_variant_that_differs_is_wrong_and_not_ranked),
        scratch_test(exact_floats_that_differ_suggest_a_tolerance),
        scratch_test(variants_are_checked_and_ranked_within_each_point),
        scratch_test(points_with_one_variant_are_not_ranked),
        scratch_test(a_scratch_buffer_is_not_compared),
        scratch_test(a_wrong_first_variant_gives_way_to_the_next),
        scratch_test(a_reference_that_differs_from_itself_is_named),
        scratch_test(a_baseline_that_is_lost_in_the_ranking_is_replaced),
        scratch_test(a_shader_that_never_ends_fails_and_is_waited_for_once),
        scratch_test(the_examples_run_as_their_comments_say),
        scratch_test(the_manifest_example_gives_a_softmax),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
