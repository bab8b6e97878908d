#include "constructed.h"

#include "base/common.h"

// In ms. The parts that are not given add up to 2.
struct call {
    double instance, pipeline, first_submit, second_submit;
};

static void make_call(const char *id, struct call call, double spread) {
    static const char *const small[] = {"loader", "allocation", "shader_module", "upload",
                                        "record", "download",   "rest",          "device"};
    make_case(0, "startup/%s", id);
    make_time("total", (2 + call.instance + call.pipeline + call.first_submit) * VB_MS, spread);
    make_time("instance", call.instance * VB_MS, spread);
    make_time("pipeline", call.pipeline * VB_MS, spread);
    make_time("first_submit", call.first_submit * VB_MS, spread);
    make_time("second_submit", call.second_submit * VB_MS, spread);
    for (size_t i = 0; i < VB_COUNT(small); i++)
        make_time(small[i], 0.25 * VB_MS, spread);
}

static void the_first_call_is_split_at_the_puzzles_size(void **state) {
    (void)state;
    make_call("first_call/n=64", (struct call){100, 37, 1, 0.5}, 0.02);
    make_call("first_call/n=256", (struct call){102, 35, 3, 2}, 0.02);
    assert_near(finding_value("first_call"), 142 * VB_MS, 0);
    assert_contains(finding_text("first_call"),
                    "256 x 256 matmul took 142 ms (+-1%), and submitting it again 2.00 ms");
    assert_contains(finding_text("first_call"), "instance 102 ms (72%)");
    assert_answer("first_call", "Of its 142 ms, 72% is the instance.");
    assert_contains(finding_text("first_call"), "rest 250 us.");
    assert_null(strstr(finding_text("first_call"), "compiles inside"));
    assert_true(finding_cites("first_call", "startup/first_call/n=256"));
    assert_false(finding_cites("first_call", "startup/first_call/n=64"));
    // All but the first submit and the rest.
    assert_near(finding_value("first_call/fixed"), (102 + 35 + 1.75) * VB_MS, 0);
    assert_contains(finding_text("first_call/fixed"), "142 ms: the same, within 10%");
    assert_answer("first_call/fixed", "About 139 ms does not grow with the size.");
    assert_contains(finding_text("first_call/fixed"), "These grew: first_submit from 1.00 ms to 3.00 ms.");
    assert_contains(finding_text("first_call/fixed"), "by 500 us at the small size and 1.00 ms at the large");
}

static void noise_is_not_growth(void **state) {
    (void)state;
    make_call("first_call/n=64", (struct call){100, 30, 2, 2}, 0.5);
    make_call("first_call/n=256", (struct call){150, 30, 2, 2}, 0.5);
    assert_null(strstr(finding_text("first_call/fixed"), "grew"));
    assert_too_noisy("first_call/fixed");
}

static void a_compile_in_the_first_submit_is_pointed_out(void **state) {
    (void)state;
    make_call("first_call/n=100", (struct call){20, 1, 50, 10}, 0.02);
    assert_contains(finding_text("first_call"), "100 x 100");
    assert_contains(finding_text("first_call"), "extra 40.0 ms is more than creating the pipeline took");
    assert_no_value("first_call/fixed", "two sizes");
    assert_null(finding("second_queue"));
}

static void medians_that_do_not_add_up_say_so(void **state) {
    (void)state;
    make_call("first_call/n=256", (struct call){50, 36, 2, 2}, 0.02);
    assert_null(strstr(finding_text("first_call"), "add up"));
    vb_record_remove(made.records, "total");
    make_time("total", 100 * VB_MS, 0.3);
    assert_contains(finding_text("first_call"), "add up to 90% of the whole");
}

static void missing_parts_give_no_value(void **state) {
    (void)state;
    make_call("first_call/n=256", (struct call){50, 36, 2, 2}, 0.02);
    assert_true(vb_metric_add_round(vb_record_find(made.records, "device"), &(double){1}, 1));
    assert_no_value("first_call", "not from the same rounds");
    vb_record_remove(made.records, "device");
    assert_no_value("first_call", "has no device");
}

static void skips_give_their_reason(void **state) {
    (void)state;
    make_skip("startup/first_call/n=256", "no process");
    make_skip("startup/warmed_call/n=256", "no process");
    make_skip("startup/queues", "no process");
    const char *const ids[] = {"first_call", "first_call/fixed", "second_queue", "second_queue/device",
                               "warmup_transfer"};
    for (size_t i = 0; i < VB_COUNT(ids); i++)
        assert_no_value(ids[i], "was skipped: no process");
}

static void an_empty_kernel_absorbs_a_part(void **state) {
    (void)state;
    // The kernel's own small parts add up to 1.5 ms, and the instance is not its own.
    make_call("warmed_call/n=256", (struct call){500, 26.5, 2, 1}, 0.02);
    make_time("warmup", 25 * VB_MS, 0.02);
    assert_no_value("warmup_transfer", "startup/first_call/n=256 was not in this run");
    make_call("first_call/n=256", (struct call){100, 34.5, 4, 1}, 0.02);
    assert_near(finding_value("warmup_transfer"), 75, 0.01);
    assert_answer("warmup_transfer", "Yes, it takes 30.0 ms in place of 40.0 ms.");
    assert_contains(finding_text("warmup_transfer"),
                    "25% shorter. The empty kernel took 25.0 ms and absorbed 10.0 ms");
}

static void noise_hides_what_an_empty_kernel_absorbs(void **state) {
    (void)state;
    make_call("warmed_call/n=256", (struct call){100, 26.5, 2, 1}, 0.4);
    make_time("warmup", 25 * VB_MS, 0.02);
    make_call("first_call/n=256", (struct call){100, 34.5, 4, 1}, 0.4);
    assert_contains(finding_text("warmup_transfer"), "too noisy to tell");
    assert_null(strstr(finding_text("warmup_transfer"), "absorbed"));
    assert_too_noisy("warmup_transfer");
}

static void queues_and_devices_are_held_against_a_used_queue(void **state) {
    (void)state;
    make_case(0, "startup/queues");
    make_time("second_device", VB_MS, 0.02);
    make_time("its_creation", 90 * VB_MS, 0.02);
    make_time("its_pipeline", 9 * VB_MS, 0.02);
    make_time("reused", 50 * VB_US, 0.1);
    assert_true(vb_values_set_text(&made.records->details.unmeasured, "second_queue", "one queue"));
    assert_no_value("second_queue", "second_queue: one queue");
    assert_near(finding_value("second_queue/device"), 100 * VB_MS, 0);
    assert_contains(finding_text("second_queue/device"), "2000x as long");

    make_time("second_queue", 200 * VB_US, 0.1);
    assert_near(finding_value("second_queue"), 200 * VB_US, 0);
    assert_contains(finding_text("second_queue"), "4.0x as long. Keeping one queue saves 150 us");

    vb_record_remove(made.records, "second_queue");
    make_time("second_queue", 55 * VB_US, 0.1);
    assert_too_noisy("second_queue");
    assert_null(strstr(finding_text("second_queue"), "saves"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_first_call_is_split_at_the_puzzles_size),
        made_test(noise_is_not_growth),
        made_test(a_compile_in_the_first_submit_is_pointed_out),
        made_test(medians_that_do_not_add_up_say_so),
        made_test(missing_parts_give_no_value),
        made_test(skips_give_their_reason),
        made_test(an_empty_kernel_absorbs_a_part),
        made_test(noise_hides_what_an_empty_kernel_absorbs),
        made_test(queues_and_devices_are_held_against_a_used_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
