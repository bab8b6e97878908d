// Each figure is where its axes say it is, and a missing one is a gap with a reason.
#include "drawn.h"
#include "result/ceiling.h"

// Checks the commands of the first line: "MLL" joins three points.
static void assert_line(const char *expected) {
    char commands[32] = "";
    size_t count = 0;
    for (const char *at = strstr(find_drawn("stroke-width=\"2\""), " d=\"") + 4; *at != '"' && count < 31;
         at++)
        if (*at == 'M' || *at == 'L')
            commands[count++] = *at;
    assert_string_equal(commands, expected);
}

static void assert_mark(const char *tip, const char *x, const char *y) {
    assert_at(find_mark(tip).x, find_tick(x).x);
    assert_at(find_mark(tip).y, find_tick(y).y);
}

static void rates_lie_on_logarithmic_axes(void **state) {
    (void)state;
    make_rate("matmul/tiled/type=f32,m=256,n=256,k=256", 1e12, 0);
    make_rate("matmul/tiled/type=f32,m=64,n=64,k=64", 1e9, 0);
    make_rate("matmul/tiled/type=f32,m=128,n=128,k=128", 31.623e9, 0);
    make_device("A", 1);
    assert_true(draw("matmul"));
    assert_mark("1.00 GFLOP/s", "64", "1 G");
    assert_mark("1.00 TFLOP/s", "256", "1 T");
    struct place low = find_mark("1.00 G"), middle = find_mark("31.6 G"), high = find_mark("1.00 T");
    assert_true(low.x < high.x && low.y > high.y);
    assert_at(middle.x, (low.x + high.x) / 2);
    assert_at(middle.y, (low.y + high.y) / 2);
    assert_line("MLL");
    assert_int_equal(picture_gap.length, 0);
}

static void other_work_stays_off_the_line(void **state) {
    (void)state;
    make_rate("matmul/tiled/type=f32,m=64,n=64,k=64", 1e9, 0);
    make_rate("matmul/tiled/type=f32,m=255,n=255,k=255", 1e9, 0);
    make_rate("matmul/tiled/type=f32,m=1024,n=2,k=1024", 1e9, 0);
    make_rate("matmul/tiled/type=f32,m=128,n=128,k=128,later=yes", 1e9, 0);
    make_rate("matmul/tiled/type=f16,m=128,n=128,k=128", 1e9, 0);
    make_device("New", 1)->shown.records[0].revision = 2;
    make_rate("matmul/tiled/type=f32,m=64,n=64,k=64", 1e9, 0);
    make_device("Old", 1);
    assert_true(draw("matmul"));
    assert_int_equal(count_drawn("GFLOP/s"), 1);
    assert_string_equal(
        picture_gap.data,
        "No figure on Old for matmul/tiled/type=f32,m=64,n=64,k=64 (revision 1, where the chart has 2).");
}

static void a_skip_breaks_the_line(void **state) {
    (void)state;
    make_rate("memory/read/bytes=1024", 1e9, 0);
    make_rate("memory/read/bytes=2048", 2e9, 0);
    make_skip("memory/read/bytes=4096", "no room");
    make_rate("memory/read/bytes=8192", 3e9, 0);
    make_device("A", 1);
    assert_true(draw("memory"));
    assert_line("MLM");
    find_drawn(">1 missing<");
    assert_string_equal(picture_gap.data, "No figure for memory/read/bytes=4096 (skipped: no room).");
    assert_false(draw("latency"));
    assert_contains(picture_gap.data, "not in the run");
}

static void latency_is_a_time_with_its_noise(void **state) {
    (void)state;
    make_rate("memory/latency/bytes=8192,steps=9", 1e8, 0);
    make_rate("memory/latency/bytes=16384,steps=9", 1e7, 1);
    make_rate("memory/latency/bytes=32768,steps=9", 5e6, 0);
    make_device("A", 1);
    assert_true(draw("latency"));
    assert_mark("10 ns", "8 KiB", "10 ns");
    assert_mark("100 ns +-50%", "16 KiB", "100 ns");
    double whisker[8];
    assert_int_equal(read_numbers(find_drawn("stroke-width=\"1.2\""), "d", whisker, 8), 4);
    assert_at(whisker[1], find_tick("50 ns").y);
}

static void atomics_use_the_job_that_all_devices_ran(void **state) {
    (void)state;
    make_rate("atomic/global/type=u32,op=add,addresses=1,n=1048576", 1e9, 0);
    make_rate("atomic/global/type=u32,op=add,addresses=1,n=16777216", 2e9, 0);
    make_device("Fast", 1);
    assert_true(draw("atomics"));
    assert_mark("2.00 GOP/s: Fast", "1", "2 G");
    make_rate("atomic/global/type=u32,op=add,addresses=1,n=1048576", 1e8, 0);
    make_device("Slow", 1);
    assert_true(draw("atomics"));
    assert_mark("1.00 GOP/s: Fast", "1", "1 G");
}

static void thirty_devices_keep_their_looks(void **state) {
    (void)state;
    for (size_t i = 0; i < 30; i++) {
        make_rate("memory/read/bytes=1024", i == 29 ? 1e9 : 1e12, 0);
        if (i == 29)
            make_rate("reduce/shuffle/type=f32,op=sum,n=64,finish=pass", 1e9, 0);
        make_device(i == 29 ? "Last" : "GPU", 1)->software = i == 29;
    }
    static const char *const names[] = {"reduce", "memory"};
    for (size_t i = 0; i < VB_COUNT(names); i++) {
        assert_true(draw(names[i]));
        const char *group = find_drawn("GB/s: Last");
        while (strncmp(group, "<g ", 3))
            group--;
        assert_memory_equal(group, "<g class=\"v5\"", 13);
        assert_int_equal(count_drawn(">software<"), 1);
        assert_int_equal(count_drawn("dasharray"), 2); // its line and its key
    }
    // There are five panels, all with the same axis.
    assert_int_equal(count_drawn(">1 G<"), 5);
    assert_int_equal(count_drawn(">1 T<"), 5);
}

static void assert_bar(const char *tip, const char *from, const char *to, double separator) {
    double x = 0, width = 0;
    read_numbers(find_drawn("\"><title>%s</title></rect>", tip), "x", &x, 1);
    read_numbers(find_drawn("\"><title>%s</title></rect>", tip), "width", &width, 1);
    assert_at(x, find_tick(from).x);
    assert_at(x + width + separator, find_tick(to).x);
}

static void a_first_call_adds_up(void **state) {
    (void)state;
    make_case(0, "startup/first_call/n=64");
    make_time("total", 30e6, 0.1);
    make_time("loader", 4e6, 0);
    make_time("instance", 6e6, 0);
    make_time("pipeline", 20e6, 0);
    make_device("A", 1);
    assert_true(draw("first-call"));
    assert_bar("loader, instance: 10 ms", "0", "10 ms", 1);
    assert_bar("shader, pipeline: 20 ms", "10 ms", "30 ms", 1);
    assert_true(draw("first-call-steps"));
    assert_bar("pipeline: 20 ms", "10 ms", "30 ms", 0);
    find_drawn(">67%%<");
    find_drawn(">30 ms +-5.0%%<");
    assert_int_equal(count_drawn(">no figure<"), 8);
    assert_contains(picture_gap.data, "(no device time), and 7 more");
}

static void a_kernel_shows_its_smallest_case(void **state) {
    (void)state;
    make_case(200, "alu/fma/n=2");
    make_time("execute", 7e3, 0);
    make_case(100, "alu/fma/n=1");
    make_time("execute", 1e3, 0);
    make_time("round_trip", 1e4, 0);
    make_time("first_dispatch", 1e5, 0);
    make_time("pipeline", 1e6, 0);
    make_skip("alu/dot/n=1", "no int8");
    make_device("A", 1);
    assert_true(draw("kernels"));
    assert_at(find_mark("execution").x, find_tick("1 us").x);
    assert_at(find_mark("round trip").x, find_tick("10 us").x);
    assert_at(find_mark("first dispatch").x, find_tick("100 us").x);
    assert_at(find_mark("pipeline").x, find_tick("1 ms").x);
    find_drawn("<title>no int8</title>skipped<");
}

static void offload_is_the_loop_over_the_device(void **state) {
    (void)state;
    make_case(1, "offload/add/n=1024");
    make_time("total", 1e6, 0);
    make_time("warm", 1e4, 0);
    make_time("resident", 1e3, 0);
    make_time("c_loop", 1e4, 0);
    make_case(1, "offload/add/n=2048");
    make_time("total", 1e6, 0);
    make_device("A", 1);
    assert_true(draw("offload"));
    assert_mark("0.01x: whole job", "1024", "0.01x");
    assert_mark("1x: buffers kept", "1024", "1x");
    assert_mark("10x: data on the device", "1024", "10x");
    assert_contains(picture_gap.data, "offload/add/n=2048 (no c_loop time)");
}

static void a_blas_has_a_panel_with_its_name(void **state) {
    (void)state;
    make_case(1, "offload/matmul/n=64");
    make_time("warm", 1e4, 0);
    make_time("blas", 1e3, 0);
    assert_true(vb_values_set_text(&made.records->details.observed, "blas_library", "MKL 2024.2"));
    assert_true(vb_values_set_number(&made.records->details.observed, "blas_threads", 8));
    make_device("A", 1);
    assert_true(draw("offload"));
    assert_mark("0.1x: buffers kept", "64", "0.1x");
    find_drawn("Against MKL 2024.2 on 8 threads");
}

static void the_roof_bends_where_the_ceilings_meet(void **state) {
    (void)state;
    make_rate("memory/read/bytes=1024", 1e12, 0);
    make_rate("alu/fma/type=f32,n=1048576,steps=1", 1e13, 0);
    make_rate("matmul/tiled/type=f32,m=600,n=600,k=600", 1e12, 0); // 2 n^3 over 12 n^2
    make_rate("reduce/shuffle/type=f32,op=sum,n=64,finish=pass", 4e10, 0);
    struct vb_report_model_device *device = make_device("A", 1);
    assert_true(draw("roofline"));
    assert_mark("1.00 TFLOP/s: tiled", "100", "1 T");
    assert_at(find_mark("10.0 GFLOP/s: sum").y, find_tick("10 G").y);
    double roof[6];
    assert_int_equal(read_numbers(find_drawn("stroke-width=\"2\""), "d", roof, 6), 6);
    assert_at(roof[0], find_tick("0.1").x);
    assert_at(roof[1], find_tick("100 G").y);
    assert_at(roof[2], find_tick("10").x);
    assert_at(roof[3], find_tick("10 T").y);
    VB_COPY(device->shown.records[1].id, "alu/fma/type=f32,n=4096,steps=1");
    assert_true(vb_ceilings_find(&device->shown));
    assert_false(draw("roofline"));
    assert_contains(picture_gap.data, "large enough to fill the device");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        drawn_test(rates_lie_on_logarithmic_axes),
        drawn_test(other_work_stays_off_the_line),
        drawn_test(a_skip_breaks_the_line),
        drawn_test(latency_is_a_time_with_its_noise),
        drawn_test(atomics_use_the_job_that_all_devices_ran),
        drawn_test(thirty_devices_keep_their_looks),
        drawn_test(a_first_call_adds_up),
        drawn_test(a_kernel_shows_its_smallest_case),
        drawn_test(offload_is_the_loop_over_the_device),
        drawn_test(a_blas_has_a_panel_with_its_name),
        drawn_test(the_roof_bends_where_the_ceilings_meet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
