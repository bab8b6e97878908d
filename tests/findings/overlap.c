#include "benches/list.h"
#include "constructed.h"
#include "runner/selection/select.h"

static void make_job(const char *downloads, unsigned fmas, double overlapped, double in_turn, double spread) {
    make_case(1 << 26, "offload/overlap/downloads=%s,fmas=%u,chunks=16,bytes=67108864", downloads, fmas);
    make_time("overlapped", overlapped * VB_MS, spread);
    make_time("in_turn", in_turn * VB_MS, spread);
    make_time("upload", 2 * VB_MS, spread);
    make_time("kernel", 4.5 * VB_MS, spread);
    make_time("download", 3 * VB_MS, spread);
}

static void the_largest_gain_answers_for_each_number_of_queues(void **state) {
    (void)state;
    make_job("copy_queue", 1, 9, 10, 0.02);
    make_job("compute_queue", 2, 6, 10, 0.02);
    make_job("third_queue", 3, 5, 10, 0.02);
    assert_answer("overlap", "Up to 40% less time, on two queues.");
    assert_near(finding_value("overlap"), 1.6667, 0);
    assert_contains(finding_text("overlap"),
                    "64 MiB in 16 chunks, with 2 multiply-adds on each element and downloads=compute_queue, "
                    "takes 10.0 ms (+-1%) in turn and 6.00 ms (+-1%) overlapped: 40% shorter. Its slowest "
                    "stage, the kernel, takes 4.50 ms (+-1%) alone, which is 75% of the overlapped time. 64");
    assert_true(finding_cites("overlap", made.records[0].id));
    assert_false(finding_cites("overlap", made.records[2].id));
    assert_answer("overlap/third_queue", "Up to 50% less time, on three queues.");
}

static void no_gain_is_claimed_from_noise(void **state) {
    (void)state;
    make_job("copy_queue", 1, 15, 10, 0.02);
    assert_answer("overlap", "Nothing at 64 MiB: one queue is faster.");
    make_job("copy_queue", 2, 10, 10, 0.02);
    assert_answer("overlap", "Nothing at 64 MiB: one queue is as fast.");
    make_job("copy_queue", 3, 6, 10, 0.5);
    assert_too_noisy("overlap");
    make_job("copy_queue", 4, 8, 10, 0.02);
    assert_answer("overlap", "Up to 20% less time, on two queues.");
    make_job("copy_queue", 5, 9, 10, 0.02);
    assert_contains(finding_text("overlap"), "The table has 1 more.");
}

static void a_missing_figure_has_its_reason(void **state) {
    (void)state;
    make_skip("offload/overlap/downloads=copy_queue,fmas=1,chunks=1,bytes=256",
              "the device lacks a second queue");
    assert_no_value("overlap", "was skipped: the device lacks a second queue");
    assert_null(finding("overlap/third_queue"));
    make_job("third_queue", 3, 5, 10, 0.02);
    vb_record_remove(&made.records[1], "download");
    assert_no_value("overlap/third_queue", "lacks one of its five times");
}

static void the_result_names_the_stage_that_is_the_ceiling(void **state) {
    (void)state;
    struct vb_cases cases;
    struct vb_error error;
    assert_ok(vb_select(&(struct vb_selection){.filters = {(const char *[]){"offload"}, 1}}, &cases, &error),
              error);
    assert_true(vb_benches_collect_traits(&made.header.traits, cases.list, cases.count));
    made.header.has_traits = true;
    vb_cases_free(&cases);
    make_job("copy_queue", 1, 5, 10, 0.02);
    assert_null(finding("break_even"));
    const struct vb_ceiling_details *ceiling = &made.records[0].details.ceiling;
    assert_string_equal(ceiling->id, made.records[0].id);
    assert_string_equal(ceiling->metric, "kernel");
    assert_near(ceiling->share, 0.9, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_largest_gain_answers_for_each_number_of_queues),
        made_test(no_gain_is_claimed_from_noise),
        made_test(a_missing_figure_has_its_reason),
        made_test(the_result_names_the_stage_that_is_the_ceiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
