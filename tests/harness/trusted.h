// What the tests of a device with a good clock share.
#pragma once

#include "program.h"

// A machine that is very busy at start-up can make a good clock look slow, so a test tries again.
enum { ATTEMPTS = 20 };

// The launch writes its result to standard output.
static inline struct outcome run_trusted(struct launch launch) {
    for (int attempt = 1;; attempt++) {
        struct outcome outcome = program_run(launch);
        if (attempt == ATTEMPTS || !json_at(outcome_json(outcome), "device.timestamps.distrusted"))
            return outcome;
    }
}

// What `vkbench show` makes of the run's result.
static inline const char *shown_as(struct outcome run, const char *format) {
    scratch_write("run.json", run.out, strlen(run.out));
    struct outcome outcome = run_vkbench("show", "run.json", "--format", format);
    assert_status(outcome, 0);
    return outcome.out;
}

static inline const char *report_of(struct outcome run) {
    scratch_write("run.json", run.out, strlen(run.out));
    assert_status(run_vkbench("report", "run.json", "--out", "report.html"), 0);
    return scratch_read("report.html", NULL);
}
