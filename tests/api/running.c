// The library on a device: in this process, and through a worker.
#include "calls.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define OTHER_FAMILY "reduce/shared/type=f32,op=sum,n=65536,finish=pass"

static struct vkbench_error error;

struct listener {
    const char *stop_at; // cancels once, when this case is in hand
    bool stopping, refuses;
    unsigned starts, reports;
    char notes[4096];
};

static int on_start(void *context, const struct vkbench_result *result) {
    struct listener *listener = context;
    struct vkbench_fact name = {sizeof name};
    listener->starts += !listener->reports && !vkbench_result_fact(result, "device.name", &name, NULL);
    return listener->refuses;
}

static void on_progress(void *context, const struct vkbench_progress *progress) {
    struct listener *listener = context;
    listener->reports += progress->size == sizeof *progress && progress->done <= progress->total;
    if (listener->stop_at && !strcmp(progress->id, listener->stop_at)) {
        listener->stopping = true;
        listener->stop_at = NULL;
    }
}

static void on_note(void *context, const char *line) {
    struct listener *listener = context;
    size_t used = strlen(listener->notes);
    snprintf(listener->notes + used, sizeof listener->notes - used, "<%s>", line);
}

static int on_cancel(void *context) {
    struct listener *listener = context;
    bool stopping = listener->stopping;
    listener->stopping = false;
    return stopping;
}

static struct vkbench_options options_for(struct listener *listener, const char *executable) {
    return (struct vkbench_options){
        .size = sizeof(struct vkbench_options),
        .executable = executable,
        .sampling = VKBENCH_SAMPLING_ONCE,
        .flags = VKBENCH_NO_TUNING,
        .context = listener,
        .started = on_start,
        .progress = on_progress,
        .note = on_note,
        .cancel = on_cancel,
    };
}

static struct vkbench_cases *cases_of(struct vkbench_words filters) {
    struct vkbench_selection selection = {sizeof selection, filters, .smallest = 1};
    struct vkbench_cases *cases;
    assert_works(vkbench_cases_select(&selection, &cases, &error));
    return cases;
}

static struct vkbench_fact fact_of(const struct vkbench_result *result, const char *path) {
    struct vkbench_fact fact = {sizeof fact};
    assert_works(vkbench_result_fact(result, path, &fact, &error));
    return fact;
}

static struct vkbench_case case_of(const struct vkbench_result *result, size_t index) {
    struct vkbench_case found = {sizeof found};
    assert_works(vkbench_result_case(result, index, &found, &error));
    return found;
}

static const char *pipeline_note(const struct vkbench_result *result, size_t index) {
    struct vkbench_figure figure = {sizeof figure};
    for (size_t i = 0; !figure.name || strcmp(figure.name, "pipeline"); i++)
        assert_works(vkbench_result_figure(result, index, i, &figure, &error));
    return figure.note;
}

// The environment, and who handles the signals that the command does.
static const char *process_state(void) {
    const char *state = "";
    for (char **entry = environ; *entry; entry++)
        state = scratch_format("%s%s\n", state, *entry);
    for (const int *number = (const int[]){SIGINT, SIGTERM, SIGPIPE, SIGCHLD, 0}; *number; number++) {
        struct sigaction action;
        sigaction(*number, NULL, &action);
        state = scratch_format("%s%d%d", state, action.sa_handler == SIG_DFL, action.sa_handler == SIG_IGN);
    }
    return state;
}

static void a_run_in_this_process_leaves_it_alone(void **state) {
    (void)state;
    for (const char *const *name =
             WORDS("MESA_SHADER_CACHE_DISABLE", "__GL_SHADER_DISK_CACHE", "AMD_VK_USE_PIPELINE_CACHE");
         *name; name++)
        unsetenv(*name);
    setenv("XDG_CACHE_HOME", scratch_folder(), 1);
    const char *before = process_state();
    struct listener listener = {0};
    struct vkbench_options options = options_for(&listener, NULL);
    struct vkbench_devices *devices;
    struct vkbench_device device = {sizeof device};
    assert_works(vkbench_devices_list(NULL, &devices, &error));
    assert_fails(vkbench_devices_get(devices, 1, &device, &error), VKBENCH_NOT_FOUND, "no device 1");
    assert_works(vkbench_devices_get(devices, 0, &device, &error));
    assert_contains(device.name, "llvmpipe");
    assert_string_equal(device.type, "software");
    assert_true(device.is_default && !device.unusable);

    struct vkbench_cases *cases = cases_of(LIST("startup/first_call", SMALL_CASE));
    struct vkbench_result *result;
    options.device = device.selector;
    options.seed = &(uint32_t){0};
    assert_works(vkbench_run(cases, &options, &result, &error));
    assert_true(listener.starts == 1 && listener.reports > 0);
    assert_string_equal(fact_of(result, "device.name").text, device.name);
    assert_near(fact_of(result, "seed").number, 0, 0);
    assert_near(fact_of(result, "complete").number, 1, 0);
    assert_near(fact_of(result, "sampling.in_process").number, 1, 0);
    assert_int_equal(case_of(result, 0).outcome, VKBENCH_SKIPPED);
    assert_contains(case_of(result, 0).reason, "process");
    size_t last = 1;
    while (strcmp(case_of(result, last).id, SMALL_CASE))
        last++;
    assert_int_equal(case_of(result, last).outcome, VKBENCH_VERIFIED);
    assert_near(case_of(result, last).work, 2 * 64 * 64 * 64, 0);
    assert_contains(pipeline_note(result, last), "disk cache was left on");
    assert_string_equal(process_state(), before);
    vkbench_result_free(result);

    listener.refuses = true;
    assert_fails(vkbench_run(cases, &options, &result, &error), VKBENCH_CANCELLED, "");
    assert_null(result);
    vkbench_cases_free(cases);
    vkbench_devices_free(devices);
}

static void cancelling_keeps_the_finished_cases(void **state) {
    (void)state;
    struct vkbench_cases *cases = cases_of(LIST(SMALL_CASE, OTHER_FAMILY));
    for (int worker = 0; worker < 2; worker++) {
        struct listener listener = {.stop_at = OTHER_FAMILY};
        struct vkbench_options options = options_for(&listener, worker ? VKBENCH_PATH : NULL);
        struct vkbench_result *result;
        struct vkbench_case found = {sizeof found};
        assert_fails(vkbench_run(cases, &options, &result, &error), VKBENCH_CANCELLED, "interrupted");
        assert_near(fact_of(result, "complete").number, 0, 0);
        assert_near(fact_of(result, "sampling.in_process").number, !worker, 0);
        assert_string_equal(case_of(result, 0).id, SMALL_CASE);
        assert_int_equal(case_of(result, 0).outcome, VKBENCH_VERIFIED);
        assert_lacks(pipeline_note(result, 0), "left on");
        assert_int_equal(vkbench_result_case(result, 1, &found, NULL), VKBENCH_NOT_FOUND);
        vkbench_result_free(result);
    }
    vkbench_cases_free(cases);
}

static void write_text(const char *path, const char *text) {
    scratch_write(path, text, strlen(text));
}

static void a_worker_of_another_build_is_refused(void **state) {
    (void)state;
    write_text("other", "#!/bin/sh\necho \"$@\" >>asked\necho 'vkbench 0.0.1 (abc, Release, glslang 1)'\n");
    assert_int_equal(chmod("other", 0700), 0);
    struct vkbench_cases *cases = cases_of(LIST(SMALL_CASE));
    struct vkbench_options options = {sizeof options, "./other"};
    struct vkbench_result *result;
    struct vkbench_devices *devices;
    assert_invalid(vkbench_run(cases, &options, &result, &error), "vkbench 0.0.1 (abc");
    assert_contains(error.message, vkbench_version());
    assert_invalid(vkbench_devices_list(&options, &devices, &error), "vkbench 0.0.1 (abc");
    assert_string_equal(scratch_read("asked", NULL), "--version\n--version\n");
    options.executable = "./absent";
    assert_invalid(vkbench_run(cases, &options, &result, &error), "./absent");
    assert_true(!result && !devices);
    vkbench_cases_free(cases);
}

static const char scale[] = "#version 450\n"
                            "layout(local_size_x = 2) in;\n"
                            "layout(binding = 0) buffer Data { uint data[]; };\n"
                            "layout(push_constant) uniform Push { uint add, unset; };\n"
                            "void main() {\n"
                            "    uint i = gl_GlobalInvocationID.x;\n"
                            "    data[i] = data[i] * MUL + add + unset;\n"
                            "}\n";

static void variants_are_checked_and_ranked(void **state) {
    (void)state;
    static const uint32_t wanted[] = {7, 10, 13, 16};
    write_text("scale.comp", scale);
    scratch_write("want.bin", wanted, sizeof wanted);
    struct listener listener = {0};
    struct vkbench_options options = options_for(&listener, NULL);
    struct vkbench_shader shader = {
        .size = sizeof shader,
        .files = LIST("scale.comp"),
        .defines = LIST("MUL=3,3u,4"),
        .pushes = LIST("add=7"),
        .buffers = LIST("0=u32[4]:ramp"),
        .expects = LIST("0=@want.bin"),
        .dumps = LIST("0=out.bin"),
        .groups = "2",
        .bytes = "32",
    };
    struct vkbench_cases *cases;
    struct vkbench_result *result, *loaded;
    options.sampling = VKBENCH_SAMPLING_QUICK;
    assert_works(vkbench_cases_compile(&shader, &options, &cases, &error));
    assert_contains(listener.notes, "unset");
    assert_works(vkbench_run(cases, &options, &result, &error));
    assert_memory_equal(scratch_read("out.bin", NULL), wanted, sizeof wanted);
    for (size_t i = 0; i < 3; i++) {
        const char *id;
        assert_works(vkbench_cases_id(cases, i, &id, &error));
        assert_string_equal(case_of(result, i).id, id);
        assert_int_equal(case_of(result, i).outcome, i < 2 ? VKBENCH_VERIFIED : VKBENCH_WRONG);
    }
    vkbench_cases_free(cases);
    assert_near(case_of(result, 0).work, 32, 0);

    assert_works(vkbench_result_save(result, "run.json", NULL, 0, &error));
    assert_works(vkbench_result_load("run.json", &loaded, &error));
    struct vkbench_judgement live = {sizeof live}, stored = {sizeof stored};
    for (size_t i = 0; i < 3; i++) {
        assert_works(vkbench_result_ranking(result, i, &live, &error));
        assert_works(vkbench_result_ranking(loaded, i, &stored, &error));
        assert_string_equal(live.id, stored.id);
        assert_true(live.verdict == stored.verdict && (live.ratio > 0) == (i < 2));
    }
    assert_string_equal(live.id, case_of(result, 2).id);
    vkbench_result_free(loaded);
    vkbench_result_free(result);
}

static void the_compilers_errors_arrive_as_notes(void **state) {
    (void)state;
    write_text("scale.comp", scale);
    struct listener listener = {0};
    struct vkbench_options options = options_for(&listener, NULL);
    struct vkbench_shader shader = {sizeof shader, LIST("scale.comp")};
    struct vkbench_cases *cases;
    assert_int_not_equal(vkbench_cases_compile(&shader, &options, &cases, &error), VKBENCH_OK);
    assert_null(cases);
    assert_contains(listener.notes, "scale.comp:7");
}

static void parameters_and_conditions_make_the_cases(void **state) {
    (void)state;
    write_text("scale.comp", scale);
    struct vkbench_shader shader = {
        .size = sizeof shader,
        .files = LIST("scale.comp"),
        .defines = LIST("MUL=3"),
        .buffers = LIST("0=u32[16]"),
        .groups = "N/2",
        .params = LIST("N=2,4,8"),
        .conditions = LIST("N>MUL"),
    };
    struct vkbench_cases *cases;
    const char *id;
    assert_int_equal(vkbench_cases_compile(&shader, NULL, &cases, &error), VKBENCH_OK);
    assert_int_equal(vkbench_cases_id(cases, 1, &id, &error), VKBENCH_OK);
    assert_string_equal(id, "shader/scale/N=8,MUL=3,groups=4");
    assert_int_equal(vkbench_cases_id(cases, 2, &id, &error), VKBENCH_NOT_FOUND);
    vkbench_cases_free(cases);
}

static void mistakes_that_would_lose_data_are_refused(void **state) {
    (void)state;
    struct vkbench_cases *cases;
    struct vkbench_selection selection = {sizeof selection, LIST("memory/copy"), LIST("bytes=1,024")};
    assert_invalid(vkbench_cases_select(&selection, &cases, &error), "write 1024.");

    static const char saved[] = "{\"format\": 1, \"cases\": []}";
    scratch_write("a.json", saved, strlen(saved));
    struct vkbench_options options = {.size = sizeof options, .pipeline_cache = "a.json"};
    struct vkbench_result *result;
    cases = cases_of(LIST(SMALL_CASE));
    assert_int_not_equal(vkbench_run(cases, &options, &result, &error), VKBENCH_OK);
    assert_contains(error.message, "a.json holds a result");
    assert_string_equal(scratch_read("a.json", NULL), saved);
    vkbench_cases_free(cases);
}

// No driver keeps a cache in the user's folders, but where a test says so.
static int enter(void **state) {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    return scratch_enter(state);
}

#define device_test(bench_case) cmocka_unit_test_setup_teardown(bench_case, enter, scratch_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(a_run_in_this_process_leaves_it_alone),
        device_test(cancelling_keeps_the_finished_cases),
        device_test(a_worker_of_another_build_is_refused),
        device_test(variants_are_checked_and_ranked),
        device_test(the_compilers_errors_arrive_as_notes),
        device_test(parameters_and_conditions_make_the_cases),
        device_test(mistakes_that_would_lose_data_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
