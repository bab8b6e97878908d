// What the dispatch benchmarks share: launching an empty kernel, and showing that it runs.
#pragma once

#include "gpu/submit.h"
#include "harness/host.h"

#define VB_LAUNCHER_CHECK                                                                                    \
    "Before and after it is timed, the same launch is made with a push constant that has each dispatch add " \
    "to a total, which must be exact."

// What one launch is.
struct vb_launch_form {
    uint32_t dispatches;
    enum vb_wait wait;
    bool barriers; // one before each dispatch
    bool indirect;
    bool again;       // recorded again for each launch
    bool timestamped; // between two timestamps
    bool behind;      // submitted just after a long kernel
};

// The state of a host benchmark.
struct vb_launcher {
    struct vb_context *context;
    struct vb_launch_form form;
    struct vb_workload workload;
    struct vb_waiter waiter;
    VkCommandBuffer commands, busy;
    uint32_t value; // seeded, and odd
};

void vb_launcher_plan(struct vb_plan *plan, struct vb_launch_form form);
bool vb_launcher_setup(struct vb_host_job *job, struct vb_launch_form form, struct vb_error *error);
void vb_launcher_teardown(struct vb_host_job *job);

bool vb_launcher_run(struct vb_launcher *launcher, struct vb_launch_times *launched, struct vb_error *error);

// Launches back to back for about `ns`, at least once, and gives the launch whose time is in the middle.
bool vb_launcher_repeat(struct vb_launcher *launcher, double ns, struct vb_launch_times *launched,
                        struct vb_error *error);

// Makes the launch once more, untimed, with dispatches that count themselves.
bool vb_launcher_check(struct vb_launcher *launcher, struct vb_error *error);
