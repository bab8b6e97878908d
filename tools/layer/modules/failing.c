// failing.h describes the settings.
#include "layer/layer.h"
#include "layer/modules/fallible.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// Returns a hash of the call stack, which is the same in every run of one executable, wherever it is loaded.
static uint64_t hash_site(void) {
    void *frames[64];
    int count = backtrace(frames, VB_COUNT(frames)), left = (int)setting("VKBENCH_FAIL_DEPTH");
    Dl_info program, found;
    if (!dladdr((void *)getauxval(AT_ENTRY), &program)) // NOLINT(performance-no-int-to-ptr)
        abort();
    uint64_t hash = 0;
    for (int i = 0; i < count && left; i++)
        if (dladdr(frames[i], &found) && found.dli_fbase == program.dli_fbase) {
            hash = hash * 1000003 + (uint64_t)((char *)frames[i] - (char *)program.dli_fbase);
            left--;
        }
    return hash;
}

static bool create_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wx");
    if (file && (fputs(text, file) < 0 || fclose(file)))
        abort();
    return file != NULL;
}

static VkResult injected_result(const char *call) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    char site[128];
    if (!access("failed", F_OK))
        return VK_SUCCESS;
    snprintf(site, sizeof site, "sites/%s.%" PRIx64, call, hash_site());
    pthread_mutex_lock(&lock);
    bool fails = access("failed", F_OK) && create_file(site, "") && create_file("failed", call);
    pthread_mutex_unlock(&lock);
    return fails ? (VkResult)-setting("VKBENCH_FAIL_WITH") : VK_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
#define PLAIN(call, parameters, arguments)                                                                   \
    static VkResult(*next_##call) parameters;                                                                \
    static VkResult hook_##call parameters {                                                                 \
        VkResult injected = injected_result("vk" #call);                                                     \
        return injected ? injected : next_##call arguments;                                                  \
    }
PLAIN_CALLS(PLAIN)
STATISTICS_CALLS(PLAIN)
MATRIX_CALLS(PLAIN)

// What a failed call leaves in its output is undefined.
#define MAKER(call, parameters, arguments)                                                                   \
    static PFN_vk##call next_##call;                                                                         \
    static atomic_int alive_##call;                                                                          \
    static VkResult hook_##call parameters {                                                                 \
        VkResult result = injected_result("vk" #call);                                                       \
        if (result)                                                                                          \
            memset(out, 0xA5, sizeof(uint64_t));                                                             \
        else if (!(result = next_##call arguments))                                                          \
            alive_##call++;                                                                                  \
        return result;                                                                                       \
    }
#define UNMAKER(call, maker, parameters, arguments)                                                          \
    static PFN_vk##call next_##call;                                                                         \
    static void hook_##call parameters {                                                                     \
        alive_##maker -= handle != VK_NULL_HANDLE;                                                           \
        next_##call arguments;                                                                               \
    }
typedef const VkAllocationCallbacks *allocator;
#define PAIR(create, destroy, Info, Handle)                                                                  \
    MAKER(create, (VkDevice a, const Info *b, allocator c, Handle *out), (a, b, c, out))                     \
    UNMAKER(destroy, create, (VkDevice a, Handle handle, allocator c), (a, handle, c))
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
CREATIONS(PAIR)
MAKER(CreateInstance, (const VkInstanceCreateInfo *a, allocator b, VkInstance *out), (a, b, out))
UNMAKER(DestroyInstance, CreateInstance, (VkInstance handle, allocator b), (handle, b))
MAKER(CreateDevice, (VkPhysicalDevice a, const VkDeviceCreateInfo *b, allocator c, VkDevice *out), (a, b, c, out))
UNMAKER(DestroyDevice, CreateDevice, (VkDevice handle, allocator b), (handle, b))
MAKER(CreateComputePipelines,
      (VkDevice a, VkPipelineCache b, uint32_t c, const VkComputePipelineCreateInfo *d, allocator e, VkPipeline *out),
      (a, b, c, d, e, out))
UNMAKER(DestroyPipeline, CreateComputePipelines, (VkDevice a, VkPipeline handle, allocator c), (a, handle, c))
// clang-format on

static void report(const char *call, int alive) {
    if (alive)
        fprintf(stderr, "test layer: leaked %d of vk%s\n", alive, call);
}

__attribute__((destructor)) static void report_leaks(void) {
#define REPORT(call) report(#call, alive_##call);
#define REPORT_PAIR(create, ...) REPORT(create)
    CREATIONS(REPORT_PAIR)
    ODD_CREATIONS(REPORT)
}

// A plain call is not held to its type in the headers, which may be too old to have one.
#define WRAP_PLAIN(call, parameters, arguments)                                                              \
    if (!strcmp(name, "vk" #call)) {                                                                         \
        memcpy(&next_##call, &next, sizeof next);                                                            \
        return (PFN_vkVoidFunction)hook_##call;                                                              \
    }

static PFN_vkVoidFunction wrap_plain(const char *name, PFN_vkVoidFunction next) {
    PLAIN_CALLS(WRAP_PLAIN)
    STATISTICS_CALLS(WRAP_PLAIN)
    MATRIX_CALLS(WRAP_PLAIN)
    return next;
}

PFN_vkVoidFunction failing_wrap(const char *name, PFN_vkVoidFunction next) {
    if (!getenv("VKBENCH_FAIL_WITH"))
        return next;
#define WRAP_PAIR(create, destroy, ...) WRAP(create) WRAP(destroy)
    CREATIONS(WRAP_PAIR)
    ODD_CREATIONS(WRAP)
    WRAP(DestroyInstance)
    WRAP(DestroyDevice)
    WRAP(DestroyPipeline)
    return wrap_plain(name, next);
}
