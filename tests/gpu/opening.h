// An inspector as the command opens it.
#pragma once

#include "runner/schedule/inspect.h"
#include "testing.h"

static inline void inspector_open(struct vb_inspector *inspector, bool code) {
    static struct vb_run run;
    struct vb_error error;
    run = (struct vb_run){.settings.queue_family = VB_ANY_QUEUE_FAMILY, .client.executable = VKBENCH_PATH};
    *inspector = (struct vb_inspector){&run, code};
    assert_ok(vb_run_open(&run, &error), error);
}

static inline void inspector_close(struct vb_inspector *inspector) {
    vb_run_free(inspector->run);
    json_decref(inspector->known);
}

static inline bool on_driver(const char *prefix) {
    const char *driver = getenv("TEST_DRIVER");
    return driver && !strncmp(driver, prefix, strlen(prefix));
}
