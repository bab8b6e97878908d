#include "validation.h"

#include "scratch.h"

#include <dlfcn.h>

#define LAYER_LIBRARY "libVkLayer_khronos_validation.so"
#define LOGGING                                                                                              \
    "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"                                        \
    "khronos_validation.report_flags = error,warn\n"                                                         \
    "khronos_validation.log_filename = layer.log\n"

// The layer leaks its own records. It reports any Vulkan object that we leak, so this hides none of ours.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): LeakSanitizer looks for this name
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:" LAYER_LIBRARY;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

bool validation_is_recent(void) {
    return getenv("TEST_RECENT_LAYER") != NULL;
}

void validation_start(void) {
    // A recent layer warns of the older names of these settings, and Debian 12's knows no others.
    static const char older[] =
        "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
        "khronos_validation.disables = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT\n" LOGGING;
    static const char recent[] = "khronos_validation.validate_sync = true\n"
                                 "khronos_validation.syncval_shader_accesses_heuristic = true\n"
                                 "khronos_validation.check_shaders_caching = false\n" LOGGING;
    const char *settings = validation_is_recent() ? recent : older;
    scratch_write("vk_layer_settings.txt", settings, strlen(settings));
    setenv("VK_LAYER_SETTINGS_PATH", scratch_folder(), true);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", true);
    dlopen(LAYER_LIBRARY, RTLD_LAZY); // a suppression can name only a library that is still loaded
}

const char *validation_log(void) {
    return scratch_read("layer.log", NULL);
}
