// What the tests of live sides share.
#pragma once

#include "program.h"

// The words of a side that runs under the test layer. tests/under_layer.h lists the faults.
#define FAULTY(fault) ("VK_LAYER_PATH='" LAYER_DIR "' VK_INSTANCE_LAYERS=VK_LAYER_VKBENCH_test " fault)

// The loader takes a copy of a manifest for a second driver. Fills `env` for a launch.
static inline const char *const *with_two_devices(const char *env[3]) {
    const char *manifest = getenv("VK_DRIVER_FILES");
    size_t size;
    const char *contents = scratch_read(manifest, &size);
    scratch_write("second.json", contents, size);
    env[0] = scratch_format("VK_DRIVER_FILES=%s:%s/second.json", manifest, scratch_folder());
    env[1] = scratch_format("VK_ICD_FILENAMES=%s", strchr(env[0], '=') + 1);
    env[2] = NULL;
    return env;
}
