// What the fresh processes of startup and pipeline do, run in this one with faults planted in Vulkan's calls.
#include "base/random.h"
#include "benches/running.h"
#include "gpu/cache.h"
#include "harness/host.h"
#include "scratch.h"
#include "validation.h"

#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// A delay moves vkbench's clock on by some ticks. A tick is longer than any real wait, however busy the
// machine.
#define TICK_SECONDS 1000
static atomic_long ticks;

// Hidden, so that the driver keeps the real clock.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("hidden"))) int clock_gettime(clockid_t clock, struct timespec *now) {
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += ticks * TICK_SECONDS;
    return result;
}

// The delay of each call.
enum { SUBMIT = 1, WAIT = 10, DISPATCH = 100, MODULE = 200, PIPELINE = 400, MEMORY = 5000, DEVICE = 20000 };
enum { MODULE_END = 50000, CACHE = 100000, OTHER_QUEUE = 200000 };

static struct {
    int dispatches, dropped;   // the dispatch with this number is left out
    uint32_t families, queues; // what the device is to claim, if not 0
    int submits, emptied;      // the submit with this number runs no commands
    uint32_t queues_created;
    VkQueue real_queue;
    atomic_uint pipelines;
    uint64_t constants[16]; // of the last pipelines, hashed
} plant;

#define OTHER_QUEUE_HANDLE ((VkQueue)(void *)&plant)

// clang-format off
#define HOOKS(X) \
    X(vkQueueSubmit) \
    X(vkWaitForFences) \
    X(vkCmdDispatch) \
    X(vkCreateShaderModule) \
    X(vkDestroyShaderModule) X(vkCreateComputePipelines) X(vkAllocateMemory) X(vkCreateDevice) \
    X(vkCreatePipelineCache) X(vkGetPhysicalDeviceQueueFamilyProperties) X(vkGetDeviceQueue) \
    X(vkCreateCommandPool)
// clang-format on
#define DECLARE(name) static PFN_##name real_##name;
HOOKS(DECLARE)
DECLARE(vkGetInstanceProcAddr)

static VkResult hook_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence) {
    ticks += queue == OTHER_QUEUE_HANDLE ? OTHER_QUEUE : SUBMIT;
    if (++plant.submits == plant.emptied)
        count = 0;
    return real_vkQueueSubmit(queue == OTHER_QUEUE_HANDLE ? plant.real_queue : queue, count, info, fence);
}

static VkResult hook_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                                     uint64_t timeout) {
    VkResult result = real_vkWaitForFences(device, count, fences, all, timeout);
    ticks += result == VK_SUCCESS ? WAIT : 0;
    return result;
}

static void hook_vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    ticks += DISPATCH;
    if (++plant.dispatches != plant.dropped)
        real_vkCmdDispatch(commands, x, y, z);
}

#define DELAY_CREATION(name, Info, Handle, delay)                                                            \
    static VkResult hook_##name(VkDevice device, const Info *info, const VkAllocationCallbacks *allocator,   \
                                Handle handle[1]) {                                                          \
        ticks += (delay);                                                                                    \
        return real_##name(device, info, allocator, handle);                                                 \
    }
DELAY_CREATION(vkCreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule, MODULE)
DELAY_CREATION(vkAllocateMemory, VkMemoryAllocateInfo, VkDeviceMemory, MEMORY)
DELAY_CREATION(vkCreatePipelineCache, VkPipelineCacheCreateInfo, VkPipelineCache, CACHE)

static void hook_vkDestroyShaderModule(VkDevice device, VkShaderModule module,
                                       const VkAllocationCallbacks *allocator) {
    ticks += MODULE_END;
    real_vkDestroyShaderModule(device, module, allocator);
}

static VkResult hook_vkCreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                              const VkComputePipelineCreateInfo *info,
                                              const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    const VkSpecializationInfo *constants = info->stage.pSpecializationInfo;
    plant.constants[plant.pipelines++ % VB_COUNT(plant.constants)] =
        vb_hash(0, constants->pData, constants->dataSize);
    ticks += PIPELINE;
    return real_vkCreateComputePipelines(device, cache, count, info, allocator, pipelines);
}

// The next four make lavapipe's one queue pass for several.
static void hook_vkGetPhysicalDeviceQueueFamilyProperties(VkPhysicalDevice physical, uint32_t *count,
                                                          VkQueueFamilyProperties *families) {
    real_vkGetPhysicalDeviceQueueFamilyProperties(physical, count, families);
    *count = VB_MAX(plant.families, 1);
    for (uint32_t i = 0; families && i < *count; i++) {
        families[i] = families[0];
        families[i].queueCount = VB_MAX(plant.queues, 1);
    }
}

static VkResult hook_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                    const VkAllocationCallbacks *allocator, VkDevice *device) {
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        assert_int_equal(info->pQueueCreateInfos[i].queueFamilyIndex, i);
        assert_in_range(info->pQueueCreateInfos[i].queueCount, 1, VB_MAX(plant.queues, 1));
        plant.queues_created += info->pQueueCreateInfos[i].queueCount;
    }
    VkDeviceCreateInfo one = *info;
    VkDeviceQueueCreateInfo queue = info->pQueueCreateInfos[0];
    queue.queueCount = one.queueCreateInfoCount = 1;
    one.pQueueCreateInfos = &queue;
    ticks += DEVICE;
    return real_vkCreateDevice(physical, &one, allocator, device);
}

static void hook_vkGetDeviceQueue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue) {
    assert_true(family < VB_MAX(plant.families, 1) && index < VB_MAX(plant.queues, 1));
    real_vkGetDeviceQueue(device, 0, 0, &plant.real_queue);
    *queue = family || index ? OTHER_QUEUE_HANDLE : plant.real_queue;
}

static VkResult hook_vkCreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info,
                                         const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
    VkCommandPoolCreateInfo first = *info;
    first.queueFamilyIndex = 0;
    return real_vkCreateCommandPool(device, &first, allocator, pool);
}

static PFN_vkVoidFunction find_function(VkInstance instance, const char *wanted) {
    PFN_vkVoidFunction real = real_vkGetInstanceProcAddr(instance, wanted);
#define OFFER(name)                                                                                          \
    if (!strcmp(wanted, #name))                                                                              \
        return real_##name = (PFN_##name)real, (PFN_vkVoidFunction)hook_##name;
    HOOKS(OFFER)
    return real;
}

static int install_hooks(void **state) {
    (void)state;
    struct vb_error error;
    vb_cache_disable_disk();
    assert_ok(vb_loader_open(&error), error);
    real_vkGetInstanceProcAddr = vkGetInstanceProcAddr;
    vkGetInstanceProcAddr = find_function;
    return 0;
}

extern const struct vb_bench vb_startup_queues; // the one with no axis to assign

static struct vb_readings readings;
static bool validating;

static bool run_here(const struct vb_case *bench_case, const struct vb_settings *settings,
                     const struct vb_subprocess_request *subprocess, struct vb_readings *found,
                     struct vb_error *error) {
    bool ok = bench_case->bench->host->in_fresh_process(bench_case, settings, subprocess, found, error);
    if (validating)
        assert_string_equal(validation_log(), "");
    return ok;
}

static bool sample(const char *bench, const char *assignments, struct vb_error *error) {
    struct vb_case bench_case =
        assignments[0] ? case_of(bench, assignments) : (struct vb_case){&vb_startup_queues};
    struct vb_caps caps = caps_large_gpu();
    context = (struct vb_context){.settings = settings_for_tests(), .run_fresh = run_here};
    struct vb_host_job job = {&context, &bench_case, .checking = true};
    assert_ok(vb_plan_build(&job.workload.plan, &bench_case, &caps, error), *error);
    job.state = calloc(1, bench_case.bench->host->state_size + 1);
    readings.count = plant.queues_created = 0;
    plant.dispatches = plant.submits = 0;
    bool ok = bench_case.bench->host->sample(&job, &readings, error);
    free(job.state);
    return ok;
}

static void assert_samples(const char *bench, const char *assignments) {
    struct vb_error error;
    assert_ok(sample(bench, assignments, &error), error);
}

static long ticks_in(const char *metric) {
    const struct vb_reading *reading = vb_readings_find(&readings, metric);
    return reading ? (long)(reading->value / (TICK_SECONDS * VB_SECOND)) : -1;
}

enum { TRIP = SUBMIT + WAIT, CREATION = MODULE + PIPELINE + MODULE_END, RUN = DISPATCH + TRIP };

static void a_delay_shows_in_its_own_part_of_a_first_call(void **state) {
    (void)state;
    for (int warmed = 0; warmed < 2; warmed++) {
        assert_samples(warmed ? "startup/warmed_call" : "startup/first_call", "n=3");
        assert_int_equal(ticks_in("loader"), 0);
        assert_int_equal(ticks_in("instance"), 0);
        assert_int_equal(ticks_in("device"), DEVICE);
        assert_int_equal(ticks_in("warmup"), warmed ? CREATION + RUN : -1);
        assert_int_equal(ticks_in("allocation"), 4 * MEMORY); // three matrices, and staging
        assert_int_equal(ticks_in("shader_module"), MODULE);
        assert_int_equal(ticks_in("pipeline"), PIPELINE);
        assert_int_equal(ticks_in("upload"), 2 * TRIP);
        assert_int_equal(ticks_in("record"), DISPATCH);
        assert_int_equal(ticks_in("first_submit"), TRIP);
        assert_int_equal(ticks_in("download"), TRIP);
        assert_int_equal(ticks_in("rest"), MODULE_END);
        assert_int_equal(ticks_in("second_submit"), TRIP);
        assert_int_equal(ticks_in("total"), DEVICE + 4 * MEMORY + (1 + warmed) * (CREATION + RUN) + 3 * TRIP);
    }
}

static void a_second_queue_is_found_in_the_same_family_or_another(void **state) {
    (void)state;
    for (uint32_t families = 1; families <= 2; families++) {
        plant.families = families;
        plant.queues = 3 - families;
        assert_samples("startup/queues", "");
        assert_int_equal(plant.queues_created, 3); // the second device has one
        assert_int_equal(ticks_in("first_queue"), RUN);
        assert_int_equal(ticks_in("reused"), RUN);
        assert_int_equal(ticks_in("second_queue"), DISPATCH + OTHER_QUEUE + WAIT);
        assert_int_equal(ticks_in("second_device"), RUN);
        assert_int_equal(ticks_in("its_creation"), DEVICE);
        assert_int_equal(ticks_in("its_pipeline"), MODULE + PIPELINE);
    }
    plant.families = plant.queues = 0;
}

static void a_pipelines_time_is_its_creation_and_first_dispatch(void **state) {
    (void)state;
    assert_samples("pipeline/caches", "shader=tiny");
    assert_int_equal(ticks_in("cold_create"), CREATION);
    assert_int_equal(ticks_in("cold"), CREATION + RUN);
    assert_int_equal(ticks_in("changed"), CREATION + RUN);
    assert_int_equal(ticks_in("memory"), CREATION + RUN);
    assert_int_equal(ticks_in("file"), CACHE + CREATION + RUN);
    assert_int_equal(ticks_in("threads_create"), 4 * CREATION);
    assert_int_equal(ticks_in("threads"), 4 * (CREATION + RUN));
    // The driver's disk cache is off here, so a time from it would be false.
    assert_int_equal(ticks_in("disk"), -1);
    assert_int_equal(readings.list[1].kind, VB_READING_MISSING);
    assert_contains(readings.list[1].text, "no disk cache");
}

static void only_the_cached_ways_repeat_a_pipeline(void **state) {
    (void)state;
    enum { ROUND = 8, CACHED = 6 }; // cold, changed, four threads; then from the file, and from memory
    plant.pipelines = 0;
    assert_samples("pipeline/caches", "shader=tiny");
    assert_samples("pipeline/caches", "shader=tiny");
    assert_int_equal(plant.pipelines, 2 * ROUND);
    for (size_t i = 0; i < plant.pipelines; i++)
        for (size_t j = 0; j < i; j++) {
            bool same =
                i / ROUND == j / ROUND && i % ROUND >= CACHED && (j % ROUND == 0 || j % ROUND >= CACHED);
            assert_int_equal(plant.constants[i] == plant.constants[j], same);
        }
}

static void every_dispatch_is_verified(void **state) {
    (void)state;
    static const struct {
        const char *bench, *assignments;
        int dispatches;
    } rows[] = {
        {"startup/first_call", "n=3", 1}, {"startup/queues", "", 4}, {"pipeline/caches", "shader=tiny", 8}};
    plant.queues = 2;
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_error error;
        for (plant.dropped = 1; !sample(rows[i].bench, rows[i].assignments, &error); plant.dropped++) {
            assert_int_equal(error.code, VB_ERR_WRONG);
            assert_true(plant.dropped <= rows[i].dispatches);
        }
        assert_int_equal(plant.dropped, rows[i].dispatches + 1);
        assert_int_equal(plant.dispatches, rows[i].dispatches);
    }
    plant.queues = 0;
    plant.dropped = 0;
}

static void the_second_submit_is_verified(void **state) {
    (void)state;
    struct vb_error error;
    plant.emptied = 6; // after two uploads, the first submit, a download and the poison
    assert_false(sample("startup/first_call", "n=3", &error));
    assert_int_equal(error.code, VB_ERR_WRONG);
    assert_non_null(vb_readings_find(&readings, "second_submit"));
    plant.emptied = 0;
}

static void the_validation_layer_is_silent(void **state) {
    (void)state;
    validation_start();
    validating = true;
    plant.queues = 2;
    assert_samples("startup/warmed_call", "n=33");
    assert_samples("startup/queues", "");
    assert_samples("pipeline/caches", "shader=tiny");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delay_shows_in_its_own_part_of_a_first_call),
        cmocka_unit_test(a_second_queue_is_found_in_the_same_family_or_another),
        cmocka_unit_test(a_pipelines_time_is_its_creation_and_first_dispatch),
        cmocka_unit_test(only_the_cached_ways_repeat_a_pipeline),
        cmocka_unit_test(every_dispatch_is_verified),
        cmocka_unit_test(the_second_submit_is_verified),
        scratch_test(the_validation_layer_is_silent),
    };
    return cmocka_run_group_tests(tests, install_hooks, NULL);
}
