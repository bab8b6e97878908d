#include "running.h"

#include "base/random.h"

struct vb_context context;

static const char *driver(void) {
    const char *name = getenv("TEST_DRIVER");
    if (name)
        return name;
    fail_msg("%s", "run this through tests/on-driver");
    return "";
}

bool driver_is(const char *name) {
    return !strcmp(driver(), name);
}

uint64_t driver_seed(void) {
    return vb_hash(1, driver(), strlen(driver()));
}

struct vb_settings settings_for_tests(void) {
    return (struct vb_settings){.queue_family = VB_ANY_QUEUE_FAMILY,
                                .seed = (uint32_t)driver_seed(),
                                .sampling = {.rounds = 2, .samples = 1}};
}

void context_open(const struct vb_settings *settings) {
    // Compiling is nearly all of these tests' time, so they share a shader cache in the build folder.
    char folder[VB_PATH_SIZE];
    VB_FORMAT(folder, "%s/shaders-%s", CACHES_DIR, driver());
    setenv("MESA_SHADER_CACHE_DIR", folder, true);
    struct vb_error error;
    assert_ok(vb_context_open(&context, settings, &error), error);
}

int context_setup(void **state) {
    (void)state;
    struct vb_settings settings = settings_for_tests();
    context_open(&settings);
    return 0;
}

int context_restore(void **state) {
    (void)state;
    context.caps = context.gpu.physical->caps;
    context.settings = settings_for_tests();
    return 0;
}

int context_teardown(void **state) {
    (void)state;
    vb_context_close(&context);
    return 0;
}

bool case_run(const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_kernel kernel;
    struct vb_launch_times launch;
    struct vb_elapsed elapsed;
    bool ok = vb_kernel_create(&kernel, &context, bench_case, VB_NO_SALT, error) &&
              vb_kernel_load(&kernel, kernel.workload.plan.exact_pass, error) &&
              vb_kernel_launch(&kernel, &launch, error) && vb_kernel_verify(&kernel, error) &&
              vb_kernel_load(&kernel, false, error) && vb_kernel_set_batch(&kernel, 3, error) &&
              vb_kernel_sample(&kernel, &elapsed, error) && vb_kernel_verify(&kernel, error);
    vb_kernel_destroy(&kernel);
    return ok;
}

void assert_right(const struct vb_case *bench_case) {
    struct vb_error error;
    if (!case_run(bench_case, &error))
        fail_msg("%s: %s", case_name(bench_case).text, error.message);
}

void assert_rejected(bool ok, const struct vb_error *error, const struct vb_case *bench_case,
                     const char *fault) {
    if (ok || error->code != VB_ERR_WRONG)
        fail_msg("%s with %s: %s", case_name(bench_case).text, fault, ok ? "accepted" : error->message);
}

uint32_t plan_result(const struct vb_plan *plan) {
    uint32_t index = 0;
    while (index + 1 < plan->buffer_count && !(plan->buffers[index].role & VB_OUTPUT))
        index++;
    assert_true(plan->buffers[index].role & VB_OUTPUT);
    return index;
}
