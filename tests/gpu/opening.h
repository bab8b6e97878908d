// An inspector as the command opens it.
#pragma once

#include "runner/schedule/inspect.h"
#include "testing.h"

static inline void inspector_open(struct vb_inspector *inspector, bool code) {
    struct vb_error error;
    *inspector = (struct vb_inspector){
        .run = {.settings.queue_family = VB_ANY_QUEUE_FAMILY, .client.executable = VKBENCH_PATH},
        .code = code};
    assert_ok(vb_inspector_open(inspector, &error), error);
}

static inline bool on_driver(const char *prefix) {
    const char *driver = getenv("TEST_DRIVER");
    return driver && !strncmp(driver, prefix, strlen(prefix));
}
