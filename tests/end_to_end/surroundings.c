// A decimal-comma locale, paths with spaces and other letters, and no home folder change no result.
#include "api/calls.h"

#include <ctype.h>
#include <locale.h>
#include <sys/stat.h>

#define FOLDER "gr\xc3\xbc\xc3\x9f dich, \xe4\xb8\x96\xe7\x95\x8c"
#define IN_FOLDER(name) (FOLDER "/" name)
#define EXPECTATION ("0=@" FOLDER "/want.bin")
#define SHADER_ID "shader/gain/GAIN=1.5,bias=0.25,groups=1"

static void write_text(const char *path, const char *text) {
    scratch_write(path, text, strlen(text));
}

// The shader must turn 0.5 into 0.5 * 1.5 + 0.25.
static void write_shader(void) {
    assert_int_equal(mkdir(FOLDER, 0700), 0);
    write_text(IN_FOLDER("gain.comp"), "#version 450\n"
                                       "layout(constant_id = 0) const float GAIN = 1;\n"
                                       "layout(push_constant) uniform Push { float bias; };\n"
                                       "layout(binding = 0) buffer Data { float x; };\n"
                                       "void main() { x = x * GAIN + bias; }\n");
    write_text(IN_FOLDER("gain.json"),
               "{\"version\": 1, \"shader\": \"gain.comp\", \"spec\": {\"GAIN\": 1.5}}");
    scratch_write(IN_FOLDER("want.bin"), &(float){1}, sizeof(float));
}

// It has a decimal comma and, as Turkish has, an I that is not the capital of i. Its sources are here because
// a system need have none.
static void make_locale(void) {
    write_text("letters",
               "<code_set_name> ISO-8859-1\n<escape_char> /\nCHARMAP\n<U0000>..<U00FF> /x00\nEND CHARMAP\n");
    write_text("source",
               "LC_CTYPE\nupper <U0041>..<U005A>\nlower <U0061>..<U007A>;<U00FD>\n"
               "tolower (<U0049>,<U00FD>)\nEND LC_CTYPE\n"
               "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    struct outcome made = program_run((struct launch){
        .executable = "localedef", .args = WORDS("-c", "-f", "./letters", "-i", "./source", "./comma")});
    assert_in_range(made.status, 0, 1); // 1 warns of the categories that are left out
    setenv("LOCPATH", scratch_folder(), 1);
    setenv("LC_ALL", "comma", 1);
}

static int leave_locale(void **state) {
    unsetenv("LOCPATH");
    unsetenv("LC_ALL");
    setlocale(LC_ALL, "C");
    return scratch_leave(state);
}

static bool locale_is_in_force(void) {
    return !strcmp(scratch_format("%.1f", 1.5), "1,5") && tolower('I') != 'i';
}

static void assert_no_decimal_comma(const char *text) {
    for (const char *comma = text; (comma = strchr(comma + 1, ','));)
        if (strspn(comma - 1, "0123456789,") > 2)
            fail_msg("a decimal comma: %s", text);
}

// The saved file holds findings, whose text has figures with a point.
static void assert_plain_findings(const char *path) {
    json_t *findings = json_at(scratch_load(path), "findings");
    assert_true(json_array_size(findings));
    for (size_t i = 0; i < json_array_size(findings); i++)
        assert_no_decimal_comma(text_at(json_array_get(findings, i), "text"));
}

static struct outcome run_homeless(const char *const *args) {
    struct outcome outcome =
        program_run((struct launch){.executable = IN_FOLDER("vk bench"),
                                    .args = args,
                                    .env = WORDS("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME",
                                                 scratch_format("TMPDIR=%s/" FOLDER, scratch_folder()))});
    assert_status(outcome, 0);
    return outcome;
}

static void the_command_gives_the_same_results(void **state) {
    (void)state;
    const char *stored;
    assert_true(scratch_glob(SOURCE_DIR "/results/*/*/*.json", &stored));
    const char *shown = run_vkbench("show", stored).out;
    write_shader();
    make_locale();
    assert_string_equal(program_run((struct launch){WORDS("decimal_point"), .executable = "locale"}).out,
                        ",\n");
    // A copy, because the command starts itself as its worker.
    assert_status(
        program_run((struct launch){WORDS(VKBENCH_PATH, IN_FOLDER("vk bench")), .executable = "cp"}), 0);
    assert_string_equal(run_homeless(WORDS("show", stored)).out, shown);

    run_homeless(WORDS("--filter", SMALL_CASE, "--once", "--pipeline-cache", IN_FOLDER("a cache"), "--out",
                       IN_FOLDER("a run.json")));
    json_t *result = scratch_load(IN_FOLDER("a run.json"));
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_int_equal(scratch_glob(IN_FOLDER("a cache"), NULL), 1);
    const char *verdicts = run_homeless(WORDS("compare", IN_FOLDER("a run.json"), IN_FOLDER("a run.json"),
                                              "--threshold", "2.5%"))
                               .out;
    assert_contains(verdicts, "2.5%");
    run_homeless(WORDS("report", IN_FOLDER("a run.json"), "--out", IN_FOLDER("a page.html")));
    assert_contains(scratch_read(IN_FOLDER("a page.html"), NULL), "matmul/naive");

    result =
        outcome_json(run_homeless(WORDS("shader", IN_FOLDER("gain.json"), "--push", "bias=0.25", "--buffer",
                                        "0=f32[1]:0.5", "--expect", EXPECTATION, "--once", "--out", "-")));
    assert_string_equal(text_at(result, "cases.0.id"), SHADER_ID);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
}

// Counts the callbacks that ran in the program's locale, and those that did not.
static int count_locale(void *counts) {
    ((size_t *)counts)[locale_is_in_force()]++;
    return 0;
}

static void count_progress(void *counts, const struct vkbench_progress *progress) {
    (void)progress;
    count_locale(counts);
}

static int count_start(void *counts, const struct vkbench_result *result) {
    (void)result;
    return count_locale(counts);
}

// Frees the cases, and returns the saved result.
static json_t *run_and_save(struct vkbench_cases *cases, const char *executable, const char *path) {
    size_t counts[2] = {0};
    struct vkbench_options options = {.size = sizeof options,
                                      .executable = executable,
                                      .device = "LLVMPIPE",
                                      .sampling = VKBENCH_SAMPLING_QUICK,
                                      .flags = VKBENCH_NO_TUNING,
                                      .context = counts,
                                      .started = count_start,
                                      .progress = count_progress,
                                      .cancel = count_locale};
    struct vkbench_result *result;
    struct vkbench_error error;
    assert_works(vkbench_run(cases, &options, &result, &error));
    assert_works(vkbench_result_save(result, path, NULL, 0, &error));
    assert_true(counts[true] && !counts[false]);
    vkbench_result_free(result);
    vkbench_cases_free(cases);
    return scratch_load(path);
}

static const char *saved_again(const char *from, const char *to) {
    struct vkbench_result *result;
    struct vkbench_error error;
    assert_works(vkbench_result_load(from, &result, &error));
    assert_works(vkbench_result_save(result, to, NULL, 0, &error));
    vkbench_result_free(result);
    return scratch_read(to, NULL);
}

static void a_program_with_a_locale_gets_the_same_results(void **state) {
    (void)state;
    write_shader();
    make_locale();
    assert_non_null(setlocale(LC_ALL, ""));
    assert_true(locale_is_in_force());

    struct vkbench_cases *cases;
    struct vkbench_error error;
    struct vkbench_shader shader = {.size = sizeof shader,
                                    .files = LIST(IN_FOLDER("gain.json")),
                                    .pushes = LIST("bias=0.25"),
                                    .buffers = LIST("0=f32[1]:0.5"),
                                    .expects = LIST(EXPECTATION),
                                    .flops = "2.5"};
    assert_works(vkbench_cases_compile(&shader, NULL, &cases, &error));
    json_t *result = run_and_save(cases, NULL, "shader.json");
    assert_string_equal(text_at(result, "cases.0.id"), SHADER_ID);
    assert_string_equal(text_at(result, "cases.0.status"), "verified");
    assert_near(number_at(result, "cases.0.work.value"), 2.5, 0);

    struct vkbench_selection selection = {
        .size = sizeof selection, .filters = LIST("dispatch/wait"), .smallest = 1};
    assert_works(vkbench_cases_select(&selection, &cases, &error));
    run_and_save(cases, VKBENCH_PATH, IN_FOLDER("run.json"));
    assert_plain_findings(IN_FOLDER("run.json"));
    assert_string_equal(saved_again(IN_FOLDER("run.json"), "again.json"),
                        scratch_read(IN_FOLDER("run.json"), NULL));

    struct vkbench_result *loaded;
    struct vkbench_comparison *comparison;
    struct vkbench_criteria criteria = {.size = sizeof criteria, .threshold = &(double){-0.5}};
    assert_works(vkbench_result_load("again.json", &loaded, &error));
    assert_invalid(vkbench_compare(loaded, loaded, &criteria, &comparison, &error), "-0.5");
    vkbench_result_free(loaded);
    assert_true(locale_is_in_force());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_command_gives_the_same_results, scratch_enter, leave_locale),
        cmocka_unit_test_setup_teardown(a_program_with_a_locale_gets_the_same_results, scratch_enter,
                                        leave_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
