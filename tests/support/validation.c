#include "support/validation.h"

#include "support/scratch.h"

#include <dlfcn.h>

#define LAYER_LIBRARY "libVkLayer_khronos_validation.so"

// The layer leaks its own records. It reports any Vulkan object that we leak, so this hides none of ours.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): LeakSanitizer looks for this name
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:" LAYER_LIBRARY;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void validation_start(void) {
    static const char settings[] =
        "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
        "khronos_validation.disables = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT\n"
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
        "khronos_validation.report_flags = error,warn\n"
        "khronos_validation.log_filename = layer.log\n";
    scratch_write("vk_layer_settings.txt", settings, strlen(settings));
    setenv("VK_LAYER_SETTINGS_PATH", scratch_folder(), true);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", true);
    dlopen(LAYER_LIBRARY, RTLD_LAZY); // a suppression can name only a library that is still loaded
}

const char *validation_log(void) {
    return scratch_read("layer.log", NULL);
}
