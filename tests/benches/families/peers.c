// Each case that docs/reference/peers.md offers for a row of clpeak or vkpeak can be run by that id.
#include "base/file.h"
#include "benches/cases.h"
#include "runner/selection/select.h"
#include "testing.h"

static struct vb_text page;

static int read_page(void **state) {
    (void)state;
    struct vb_error error;
    assert_ok(vb_file_read(SOURCE_DIR "/docs/reference/peers.md", VB_MIB, &page, &error), error);
    return 0;
}

static int free_page(void **state) {
    (void)state;
    vb_text_free(&page);
    return 0;
}

static bool has_case(const struct vb_cases *cases, const char *id) {
    for (size_t i = 0; i < cases->count; i++)
        if (!strcmp(vb_case_id(&cases->list[i]).text, id))
            return true;
    return false;
}

static void every_id_is_a_default_case_unless_its_row_says_otherwise(void **state) {
    (void)state;
    struct vb_cases defaults = cases_default();
    size_t checked = 0;
    for (const char *at = vb_text_string(&page); (at = strstr(at, "| `")); at++, checked++) {
        char id[VB_ID_SIZE], row[512];
        VB_FORMAT(id, "%.*s", (int)strcspn(at + 3, "`"), at + 3);
        VB_FORMAT(row, "%.*s", (int)strcspn(at, "\n"), at);
        struct vb_cases selected;
        struct vb_error error;
        assert_ok(vb_select(&(struct vb_selection){.filters = {(const char *[]){id}, 1}}, &selected, &error),
                  error);
        assert_true(has_case(&selected, id));
        vb_cases_free(&selected);
        if (has_case(&defaults, id) == (strstr(row, "not in `--all`") != NULL))
            fail_msg("the page is wrong about whether --all has %s", id);
    }
    vb_cases_free(&defaults);
    assert_true(checked >= 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_id_is_a_default_case_unless_its_row_says_otherwise),
    };
    return cmocka_run_group_tests(tests, read_page, free_page);
}
