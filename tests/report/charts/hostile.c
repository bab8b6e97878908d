// Tests every chart on text and numbers that no honest run would hold.
#include "drawn.h"
#include "report/headline.h"

static const char markup[] =
    "</title><script>&x;\"']]>\x1b%s%n 日本語のとても長い名前、日本語のとても長い名前、日本語😀";

static void make_everything(double work, double time, double spread) {
    static const char *const ids[] = {
        "startup/first_call/n=64",
        "offload/add/n=1024",
        "offload/matmul/n=0",
        "memory/read/bytes=1024",
        "memory/read/bytes=99999999999999999999",
        "memory/latency/bytes=1,steps=1",
        "memory/triad/<b>",
        "alu/fma/type=f32,n=1048576,steps=1",
        "matmul/tiled/type=f32,m=2,n=2,k=2",
        "matmul/naive/type=f32,m=0",
        "reduce/shuffle/type=f32,op=sum,n=2,finish=pass",
        "atomic/global/type=u32,op=add,addresses=1,n=1048576",
        markup,
    };
    static const char *const metrics[] = {"total", "execute", "pipeline", "c_loop", "warm"};
    make_skip("memory/read/bytes=1", markup);
    make_skip("<i>/&", markup);
    for (size_t i = 0; i < VB_COUNT(ids); i++) {
        make_case(work, "%s", ids[i]);
        VB_COPY(made.records[made.record_count - 1].work_unit, markup);
        VB_COPY(made.records[made.record_count - 1].primary, i < 3 ? "total" : "execute");
        for (size_t j = 0; j < VB_COUNT(metrics); j++)
            make_time(metrics[j], j == 3 ? 1e6 : time, spread);
    }
    struct vb_report_model_run *runs = make_device(markup, 2)->history;
    runs[1] = (struct vb_report_model_run){
        .driver_changed = true,
        .assessment = {.compared = true, .slower = SIZE_MAX, .broken = 1, .doubts = 1}};
    VB_COPY(runs[1].started, markup);
    VB_COPY(runs[1].driver, markup);
    VB_COPY(runs[1].assessment.slowest.id, markup);
    VB_COPY(runs[1].assessment.first_broken.id, markup);
    VB_COPY(runs[1].assessment.doubtful.id, markup);
    for (size_t i = 0; i < VB_MAX_TRAITS; i++) {
        runs[0].rates[i] = work;
        runs[1].rates[i] = time;
        runs[1].spreads[i] = time;
    }
}

static void text_stays_text(void **state) {
    (void)state;
    make_everything(1e6, 1e6, 0.1);
    struct vb_charts charts = vb_charts_of(&model);
    for (const struct vb_chart *chart = charts.list; chart->name[0]; chart++) {
        assert_true(draw(chart->name));
        find_drawn("&#60;/title&#62;&#60;script&#62;&#38;x;");
        struct vb_text first = picture;
        picture = (struct vb_text){0};
        assert_true(draw(chart->name));
        assert_string_equal(picture.data, first.data);
        vb_text_free(&first);
    }
}

// `draw` checks that the picture is sound, or that there is a reason for having none.
static void any_number_is_drawn_or_explained(void **state) {
    static const double numbers[] = {0, 1e-100, 1e-6, 1, 1e9, 1e17, 1e100};
    for (size_t work = 0; work < VB_COUNT(numbers); work++)
        for (size_t time = 0; time < VB_COUNT(numbers); time++) {
            make_everything(numbers[work], numbers[time], 1.99);
            make_everything(numbers[time], numbers[work], 0);
            struct vb_charts charts = vb_charts_of(&model);
            for (const struct vb_chart *chart = charts.list; chart->name[0]; chart++)
                draw(chart->name);
            drawn_free(state);
            made_start(state);
        }
}

static void an_empty_run_has_only_reasons(void **state) {
    (void)state;
    make_device("A", 1);
    struct vb_charts charts = vb_charts_of(&model);
    for (const struct vb_chart *chart = charts.list; chart->name[0]; chart++) {
        assert_int_equal(draw(chart->name), !strcmp(chart->name, "history"));
        assert_contains(picture_gap.data, "in the run");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        drawn_test(text_stays_text),
        drawn_test(any_number_is_drawn_or_explained),
        drawn_test(an_empty_run_has_only_reasons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
