#include "constructed.h"

#include "base/text.h"

#define IDLE "dispatch/split/queue=idle,by=block"
#define BUSY "dispatch/split/queue=busy,by=block"
#define PLAIN "call=direct,record=once,barrier=no"
#define BARRIERS "call=direct,record=once,barrier=yes"

static struct vb_record *last(void) {
    return &made.records[made.record_count - 1];
}

static void make_missing(const char *name, const char *reason) {
    assert_true(vb_values_set_text(&last()->details.unmeasured, name, reason));
}

// With 2 us to record, 5 to submit and 3 to execute.
static void make_split(const char *id, double launch) {
    make_case(0, "%s", id);
    make_time("launch", launch, 0.02);
    make_time("record", 2e3, 0.02);
    make_time("submit", 5e3, 0.02);
    make_time("execute", 3e3, 0.02);
}

static void make_gaps(double queued, double spread) {
    make_time("queued", queued, spread);
    make_time("to_start", queued + 5e3, spread);
    make_time("wake", 30e3, 0.02);
}

static void make_wait(const char *by, double round_trip, double spread, double cpu) {
    make_case(0, "dispatch/wait/by=%s", by);
    make_time("round_trip", round_trip, spread);
    if (cpu > 0)
        make_time("cpu", cpu, 0.02);
}

static void make_batch(const char *axes, int n, double launch, double spread) {
    make_case(n, "dispatch/batch/%s,n=%d", axes, n);
    make_time("launch", launch, spread);
}

static void a_launch_is_split_into_five_parts(void **state) {
    (void)state;
    make_split("dispatch/split/queue=idle,by=poll", 20e3);
    assert_near(finding_value("launch_latency"), 20e3, 0);
    assert_contains(finding_text("launch_latency"), "by=poll");
    make_split(IDLE, 50e3);
    make_gaps(10e3, 0.02);
    assert_near(finding_value("launch_latency"), 50e3, 0);
    assert_contains(
        finding_text("launch_latency"),
        "record 2.00 us, submit 5.00 us, queued to start 10.0 us, execute 3.00 us, end to wake 30.0 us.");
    assert_contains(finding_text("launch_latency"), "6% of it");
    assert_answer("launch_latency", "50.0 us on an idle queue.");
    assert_null(strstr(finding_text("launch_latency"), "no figure"));
    assert_true(finding_cites("launch_latency", IDLE));
    assert_null(finding("launch_latency/busy"));
}

static void parts_that_are_missing_say_why(void **state) {
    (void)state;
    make_split(IDLE, 50e3);
    make_missing("queued", "no clock");
    make_missing("wake", "no clock");
    assert_near(finding_value("launch_latency"), 50e3, 0);
    assert_contains(finding_text("launch_latency"), "submit 5.00 us, execute 3.00 us.");
    assert_contains(finding_text("launch_latency"),
                    "no figure for queued to start or end to wake (no clock).");
    make_missing("queued", "too short");
    assert_contains(finding_text("launch_latency"), "queued to start (too short) or end to wake (no clock).");
}

static void a_part_that_most_rounds_missed_has_no_figure(void **state) {
    (void)state;
    make_split(IDLE, 50e3);
    struct vb_metric *queued = vb_record_metric(last(), "queued", "ns", VB_CLOCK_HOST);
    VB_COPY(queued->note, "often too short");
    for (int round = 0; round < 2; round++)
        assert_true(vb_metric_add_round(queued, &(double){9e3}, 1));
    assert_contains(finding_text("launch_latency"), "no figure for queued to start (often too short)");
    assert_true(vb_metric_add_round(queued, &(double){9e3}, 1));
    assert_contains(finding_text("launch_latency"), "queued to start 9.00 us");
}

static void the_question_is_raised_by_any_case_of_the_family(void **state) {
    (void)state;
    make_case(1, "matmul/naive/type=f32,m=1,n=1,k=1");
    assert_null(finding("launch_latency"));
    make_wait("poll", 14e3, 0.02, 0);
    assert_no_value("launch_latency", "was not in this run");
    make_skip(IDLE, "no reason at all");
    assert_no_value("launch_latency", "no reason at all");
}

static void a_busy_queue_delays_the_start_alone(void **state) {
    (void)state;
    make_split(BUSY, 1.6e6);
    make_gaps(1.495e6, 0.02);
    assert_near(finding_value("launch_latency/busy"), 1.5e6, 1);
    assert_answer("launch_latency/busy", "1.50 ms pass before the kernel starts.");
    assert_null(strstr(finding_text("launch_latency/busy"), "idle"));
    make_split(IDLE, 50e3);
    make_gaps(10e3, 0.02);
    assert_contains(finding_text("launch_latency/busy"), "against 15.0 us on an idle queue: 100x as long");
    assert_contains(finding_text("launch_latency/busy"), "against 3.00 us on an idle queue: the same");
    assert_true(finding_cites("launch_latency/busy", IDLE) && finding_cites("launch_latency/busy", BUSY));
}

static void a_busy_queue_without_calibration_has_no_value(void **state) {
    (void)state;
    make_split(IDLE, 50e3);
    make_split(BUSY, 1e6);
    make_missing("to_start", "no clock");
    assert_no_value("launch_latency/busy", "no clock");
    assert_contains(finding_text("launch_latency/busy"), "20x as long");
}

static void the_fastest_wait_is_named(void **state) {
    (void)state;
    make_skip("dispatch/wait/by=timeline", "the device lacks timelineSemaphore");
    assert_no_value("launch_latency/wait", "timelineSemaphore");
    make_wait("block", 42e3, 0.02, 9e3);
    assert_null(strstr(finding_text("launch_latency/wait"), "fastest"));
    make_wait("poll", 14e3, 0.1, 0);
    assert_near(finding_value("launch_latency/wait"), 14e3, 0);
    assert_string_equal(
        finding_text("launch_latency/wait"),
        "A round trip takes 42.0 us by blocking on the fence (CPU 9.00 us), 14.0 us by polling "
        "the fence. The lowest time is by polling the fence.");
    assert_answer("launch_latency/wait", "Polling the fence.");
    make_wait("memory", 13e3, 0.1, 13e3);
    assert_near(finding_value("launch_latency/wait"), 13e3, 0);
    assert_contains(finding_text("launch_latency/wait"),
                    "mapped memory; against polling the fence, that is too noisy to tell. Vulkan does not");
    assert_too_noisy("launch_latency/wait");
}

static void the_largest_batch_gives_the_time_of_a_dispatch(void **state) {
    (void)state;
    make_batch(PLAIN, 1, 14e3, 0.02);
    assert_no_value("launch_latency/batch", "more than one");
    make_batch(PLAIN, 1000, 280e3, 0.02);
    make_batch(PLAIN, 100, 40e3, 0.02);
    make_skip("dispatch/batch/" PLAIN ",n=5000", "too slow");
    assert_near(finding_value("launch_latency/batch"), 280, 0);
    assert_contains(finding_text("launch_latency/batch"), "against 14.0 us alone: 98% shorter");
    assert_answer("launch_latency/batch", "Yes, it takes 280 ns in place of 14.0 us.");
}

static void variants_are_compared_at_one_size(void **state) {
    (void)state;
    make_batch(BARRIERS, 1000, 1e6, 0.02);
    assert_no_value("launch_latency/barrier", "barrier=no,n=1000 was not in this run");
    make_batch(BARRIERS, 100, 120e3, 0.02);
    make_batch(PLAIN, 100, 40e3, 0.02);
    make_batch("call=indirect,record=once,barrier=no", 100, 44e3, 0.2);
    make_batch("call=direct,record=again,barrier=no", 100, 50e3, 0.02);
    assert_near(finding_value("launch_latency/barrier"), 1200, 0);
    assert_contains(finding_text("launch_latency/barrier"), "against 400 ns with none: 3.0x as long");
    assert_answer("launch_latency/barrier", "A dispatch takes 3.0x as long.");
    assert_false(finding_cites("launch_latency/barrier", "dispatch/batch/" BARRIERS ",n=1000"));
    assert_contains(finding_text("launch_latency/indirect"), "too noisy to tell");
    assert_too_noisy("launch_latency/indirect");
    assert_near(finding_value("launch_latency/rerecord"), 500, 0);
    assert_contains(finding_text("launch_latency/rerecord"), "25% longer");
}

static void cases_without_figures_give_no_value(void **state) {
    (void)state;
    make_case(0, IDLE);
    make_case(0, BUSY);
    make_case(0, "dispatch/wait/by=block");
    make_case(0, "dispatch/batch/" PLAIN ",n=10");
    make_batch(PLAIN, 0, 1e3, 0);
    assert_no_value("launch_latency", "has no");
    assert_no_value("launch_latency/busy", "has no");
    assert_no_value("launch_latency/wait", "has no");
    assert_no_value("launch_latency/batch", "has no");
}

static void steady_ways_of_waiting_can_tie(void **state) {
    (void)state;
    make_wait("block", 20e3, 0.01, 0);
    make_wait("poll", 20.2e3, 0.01, 0);
    make_wait("timeline", 40e3, 0.01, 0);
    assert_answer("launch_latency/wait", "2 ways tie, at about 20.0 us.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(a_launch_is_split_into_five_parts),
        made_test(parts_that_are_missing_say_why),
        made_test(a_part_that_most_rounds_missed_has_no_figure),
        made_test(the_question_is_raised_by_any_case_of_the_family),
        made_test(a_busy_queue_delays_the_start_alone),
        made_test(a_busy_queue_without_calibration_has_no_value),
        made_test(the_fastest_wait_is_named),
        made_test(the_largest_batch_gives_the_time_of_a_dispatch),
        made_test(variants_are_compared_at_one_size),
        made_test(cases_without_figures_give_no_value),
        made_test(steady_ways_of_waiting_can_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
