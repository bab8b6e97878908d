// Each Vulkan call that vkbench makes fails in turn. A call is known by the innermost frames of its stack,
// and gets one of the three errors. With EVERY_FAILURE=1 it is known by all of its stack, and gets each.
#include "layer/modules/failing.h"

#include <sys/stat.h>

#define FILTER(pattern) WORDS("--filter", pattern, "--once", "--out", "-")
#define HERE(...) WORDS(__VA_ARGS__, "--once", "--out", "-", "--in-process")

static const char *const errors[] = {"VK_ERROR_OUT_OF_HOST_MEMORY", "VK_ERROR_OUT_OF_DEVICE_MEMORY",
                                     "VK_ERROR_DEVICE_LOST"};

static bool thorough;

// Returns whether a case ended because of the call.
static bool check_cases(json_t *result, const char *said) {
    bool blamed = false;
    size_t i;
    json_t *record;
    json_array_foreach (json_at(result, "cases"), i, record) {
        const char *status = text_at(record, "status");
        assert_string_not_equal(status, "wrong");
        if (!json_at(record, "reason") || !strstr(text_at(record, "reason"), said))
            continue;
        blamed = true;
        assert_true(!strcmp(status, "skipped") || !strcmp(status, "failed"));
        assert_null(json_at(record, "rate"));
        assert_int_equal(json_object_size(json_at(record, "metrics")), 0);
    }
    return blamed;
}

// A run does without these, and says so.
static bool is_dispensable(const char *call) {
    return strstr(call, "Calibrate") || strstr(call, "PipelineExecutable") || strstr(call, "CacheData");
}

// A paragraph may be wrapped anywhere.
static const char *unwrapped(const char *text) {
    char *line = scratch_format("%s", text), *end = line;
    for (; *text; text++)
        if (!strchr(" \n", *text) || (end > line && end[-1] != ' '))
            *end++ = *text == '\n' ? ' ' : *text;
    *end = 0;
    return line;
}

static void check(struct outcome run, const char *call, const char *error) {
    // The loader makes this call too, inside one that vkbench made.
    if (!strcmp(call, "vkEnumerateDeviceExtensionProperties") && !strstr(run.err, call) &&
        !strstr(run.out, call))
        call = "vkCreateDevice";
    // A semaphore's calls are named as in Vulkan 1.2.
    int length = (int)strlen(call) - (strstr(call, "Semaphore") && strstr(call, "KHR") ? 3 : 0);
    const char *said = scratch_format("%.*s returned %s", length, call, error);
    bool is_result = !strncmp(run.out, "{\"format\"", 9),
         named = strstr(run.err, said) || strstr(unwrapped(run.out), said);
    bool ended = !is_result || run.status == 3 || check_cases(scratch_json(run.out), said);
    if (run.status < 0 || run.status == 2 || run.status > 3 || !named || !(ended || is_dispensable(call)) ||
        strstr(run.err, LEAKED))
        fail_msg("%s, and the status is %d:\n%s%s", said, run.status, run.err, run.out);
}

static void fail_in_turn(const char *const *args, size_t first_error) {
    for (size_t turn = 0;; turn++) {
        size_t error = thorough ? first_error : turn % VB_COUNT(errors);
        remove("failed");
        remove("pipelines");
        struct outcome run = program_run(
            (struct launch){args, UNDER_LAYER(scratch_format("VKBENCH_FAIL_WITH=%d", 1 << error),
                                              thorough ? "VKBENCH_FAIL_DEPTH=64" : "VKBENCH_FAIL_DEPTH=2",
                                              scratch_format("TMPDIR=%s", scratch_folder()))});
        if (!scratch_glob("failed", NULL)) {
            assert_status(run, 0);
            assert_lacks(run.err, LEAKED);
            print_message("%4zu places in %s %s\n", turn, args[0], args[1] ? args[1] : "");
            return;
        }
        check(run, scratch_read("failed", NULL), errors[error]);
    }
}

// `calls` must all be reached.
static void fail_all(const char *const *const *commands, const char *const *calls) {
    for (size_t error = 0; error < (thorough ? VB_COUNT(errors) : 1); error++) {
        assert_int_equal(mkdir("sites", 0700), 0);
        for (const char *const *const *args = commands; *args; args++)
            fail_in_turn(*args, error);
        for (const char *const *call = calls; *call; call++)
            if (!scratch_glob(scratch_format("sites/%s.*", *call), NULL))
                fail_msg("%s never failed", *call);
        assert_int_equal(rename("sites", errors[error]), 0);
    }
}

#define COMMANDS(...) ((const char *const *const[]){__VA_ARGS__, NULL})
#define NAME(call, ...) "vk" #call,
#define ODD_NAME(call) "vk" #call,

// One case for each way in which the host drives the device. The layer supplies the further queues.
static void in_a_run(void **state) {
    (void)state;
    setenv("VKBENCH_QUEUES", "gc2,t2", true);
    fail_all(
        COMMANDS(WORDS("devices", "--in-process"), HERE("--filter", TINY_CASE),
                 HERE("--filter", TINY_CASE, "--pipeline-cache", "pipelines"),
                 HERE("--filter", TINY_CASE, "--cold-cache"),
                 HERE("--filter", TINY_CASE, "--warm-up", "0.01"),
                 HERE("--filter", "memory/upload/bytes=4096"), HERE("--filter", "memory/download/bytes=4096"),
                 HERE("--filter", "memory/upload/bytes=16,via=transfer"),
                 HERE("--filter", "memory/upload/bytes=16,via=mapped"),
                 HERE("--filter", "memory/download/bytes=16,via=mapped"), FILTER("startup/queues"),
                 HERE("--filter", "dispatch/wait/by=timeline"), HERE("--filter", "dispatch/wait/by=memory"),
                 HERE("--filter", "dispatch/split/queue=busy,by=block"),
                 HERE("--filter", "dispatch/batch/call=indirect,record=once,barrier=no,n=1"),
                 HERE("--filter", "offload/add/n=1024"),
                 HERE("--filter", "offload/overlap/downloads=third_queue,fmas=1,chunks=2,bytes=512"),
                 FILTER("startup/first_call/n=64"), FILTER("pipeline/caches/shader=tiny"),
                 HERE("shader", (SOURCE_DIR "/tests/cli/shaders/resources.comp"), "--buffer",
                      "0=r32f[4x2]:ramp", "--buffer", "1=r32f[4x2]", "--buffer", "values=f32[4]", "--push",
                      "table=values", "--push", "gain=2", "--dump", "1=out.bin")),
        (const char *const[]){CREATIONS(NAME) ODD_CREATIONS(ODD_NAME) PLAIN_CALLS(NAME) NULL});
}

static void in_listing_matrices(void **state) {
    (void)state;
    fail_all(COMMANDS(WORDS("devices", "--in-process")), (const char *const[]){MATRIX_CALLS(NAME) NULL});
}

static void in_inspecting(void **state) {
    (void)state;
    fail_all(COMMANDS(WORDS("inspect", "--filter", TINY_CASE, "--assembly", "--in-process")),
             (const char *const[]){STATISTICS_CALLS(NAME) NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(in_a_run),
        scratch_test(in_listing_matrices),
        scratch_test(in_inspecting),
    };
    const char *driver = getenv("TEST_DRIVER");
    // Mesa's layer for choosing a device crashes if a call of its own fails.
    setenv("NODEVICE_SELECT", "1", true);
    thorough = getenv("EVERY_FAILURE");
    cmocka_set_test_filter(!driver || !strcmp(driver, "lavapipe") ? "in_a_run"
                           : !strcmp(driver, "lavapipe26")        ? "in_listing_matrices"
                                                                  : "in_inspecting");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
