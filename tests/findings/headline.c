// Every headline has a size that fills any device, and says when it has not.
#include "report/headline.h"
#include "benches/list.h"
#include "constructed.h"
#include "report/views.h"
#include "runner/selection/select.h"

#include <string.h>

// A device runs the largest size that fits its time budget. With no step above 16, that size takes it at
// least a sixteenth of the budget. The smallest size is for --quick, and any device can run the next.
static void no_headline_has_a_gap_in_its_sizes(void **state) {
    (void)state;
    for (size_t b = 0; b < vb_bench_count; b++)
        for (size_t h = 0; h < vb_benches[b]->traits.headlines.count; h++) {
            const struct vb_headline *headline = &vb_benches[b]->traits.headlines.list[h];
            struct vb_cases cases;
            struct vb_error error;
            assert_ok(vb_select(&(struct vb_selection){0}, &cases, &error), error);
            size_t kept = 0;
            for (size_t i = 0; i < cases.count; i++)
                if (vb_id_selects(vb_case_id(&cases.list[i]).text, headline->cases))
                    cases.list[kept++] = cases.list[i];
            cases.count = kept;
            assert_true(kept > 1);
            double least = INFINITY, most = 0;
            for (size_t i = 0; i < cases.count; i++) {
                least = fmin(least, vb_case_work(&cases.list[i]));
                most = fmax(most, vb_case_work(&cases.list[i]));
            }
            assert_true(most >= 100 * least);
            for (size_t i = 0; i < cases.count; i++) {
                double work = vb_case_work(&cases.list[i]), below = least;
                for (size_t j = 0; j < cases.count; j++)
                    if (vb_case_work(&cases.list[j]) < work)
                        below = fmax(below, vb_case_work(&cases.list[j]));
                if (work > (below == least ? 64 : 16) * below)
                    fail_msg("%s is %g times the size below it", vb_case_id(&cases.list[i]).text,
                             work / below);
            }
            vb_cases_free(&cases);
        }
}

// A rate of 0 is a skip.
static bool is_marked(const double *rates, size_t count, double spread) {
    made_free(NULL);
    made_start(NULL);
    for (size_t i = 0; i < count; i++) {
        double work = pow(16, (double)i + 5);
        char id[64];
        VB_FORMAT(id, "alu/fma/type=f32,n=%.0f,steps=1", work);
        if (rates[i] > 0) {
            make_case(work, "%s", id);
            make_time("execute", work / rates[i], spread);
        } else {
            make_skip(id, "beyond the time budget");
            made.records[i].work = work;
        }
    }
    struct vb_document terminal = {&vb_terminal_backend}, markdown = {&vb_markdown_backend};
    vb_view_run_results(&terminal, &made);
    vb_view_run_results(&markdown, &made);
    bool marked = strstr(vb_text_string(&terminal.text), VB_STILL_RISING);
    assert_int_equal(strstr(vb_text_string(&markdown.text), VB_STILL_RISING) != NULL, marked);
    vb_text_free(&terminal.text);
    vb_text_free(&markdown.text);
    return marked;
}

#define MARKED(spread, ...) is_marked((double[]){__VA_ARGS__}, VB_COUNT(((double[]){__VA_ARGS__})), spread)

static void a_figure_that_is_still_rising_is_marked(void **state) {
    (void)state;
    assert_true(MARKED(0.01, 1, 10, 50));
    assert_true(MARKED(0.01, 1, 10, 0));
    assert_true(MARKED(0.01, 1, 0, 0));
    assert_false(MARKED(0.01, 1, 48, 50));
    assert_false(MARKED(0.01, 1, 50, 48));
    assert_false(MARKED(0.01, 48, 50, 0));
    assert_false(MARKED(0.3, 40, 50));
    assert_false(MARKED(0.01, 50));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_headline_has_a_gap_in_its_sizes),
        made_test(a_figure_that_is_still_rising_is_marked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
