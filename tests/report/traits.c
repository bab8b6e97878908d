// A kernel that this vkbench has never heard of is shown by the traits in its result.
#include "program.h"

#define CASE(id, work, ns)                                                                                   \
    "{\"id\": \"" id "\", \"status\": \"verified\", \"work\": {\"value\": " #work ", \"unit\": \"B\"},"      \
    "\"metrics\": {\"execute\": {\"rounds\": [[" #ns "], [" #ns "]]}}}"

static void write_result(const char *chart_name) {
    const char *text = scratch_format(
        "{\"format\": 1, \"device\": {\"name\": \"GPU\"}, \"traits\": {"
        "\"ceilings\": [{\"cases\": \"sort/radix/*\", \"bound\": \"sort/copy/*\", \"same_size\": true}],"
        "\"headlines\": [{\"cases\": \"sort/radix/type=u32,*\", \"label\": \"u32 <sort>\", \"ceiling\": \"of "
        "a copy\"}],"
        "\"charts\": [{\"cases\": \"sort/radix/type=u32,n=*\", \"name\": \"%s\", \"title\": \"Sorting "
        "<fast>\","
        "\"heading\": \"Radix sort\", \"along\": \"n\", \"x_label\": \"Keys\", \"y_label\": \"Rate\"}]},"
        "\"cases\": [%s, %s, %s]}",
        chart_name, CASE("sort/radix/n=256,type=u32", 1024, 1024),
        CASE("sort/radix/n=1024,type=u32", 4096, 2048), CASE("sort/copy/n=1024", 4096, 512));
    scratch_write("run.json", text, strlen(text));
}

static void it_has_a_headline_a_ceiling_and_a_chart(void **state) {
    (void)state;
    write_result("sorting");
    struct outcome shown = run_vkbench("show", "run.json");
    assert_status(shown, 0);
    assert_contains(shown.out, "u32 <sort>");
    assert_contains(shown.out, "25%");
    assert_status(run_vkbench("report", "run.json", "--out", "page.md"), 0);
    const char *page = scratch_read("page.md", NULL);
    assert_contains(page, "of a copy");
    assert_contains(page, "25%");
    assert_contains(page, "Sorting &lt;fast&gt;");
    assert_lacks(page, "memory read</");
    assert_contains(scratch_read("page-files/sorting.svg", NULL), "2.00 GB/s");
}

static void the_name_of_a_chart_stays_in_its_folder(void **state) {
    (void)state;
    write_result("../x\\\"><b>");
    assert_status(run_vkbench("report", "run.json", "--out", "page.md"), 0);
    assert_contains(scratch_read("page-files/x-b.svg", NULL), "Radix sort");
    assert_status(run_vkbench("report", "run.json", "--out", "page.html"), 0);
    assert_lacks(scratch_read("page.html", NULL), "<fast>");
    assert_lacks(scratch_read("page.html", NULL), "<sort>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_has_a_headline_a_ceiling_and_a_chart),
        scratch_test(the_name_of_a_chart_stays_in_its_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
