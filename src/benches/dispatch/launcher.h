// What the dispatch benchmarks share: launching an empty kernel, and showing that it runs.
#pragma once

#include "harness/host.h"

#define VB_LAUNCHER_CHECK                                                                                    \
    "Before and after it is timed, the same launch is made with a push constant that has each dispatch add " \
    "to a total, which must be exact."

// Describes one launch: what its command buffer holds, and how the host waits for it.
struct vb_launch_form {
    uint32_t dispatches;
    enum vb_wait wait;
    bool barriers; // there is a barrier before each dispatch
    bool indirect;
    bool again;       // the commands are recorded again for each launch
    bool timestamped; // the dispatches are between two timestamps
    bool behind;      // it is submitted just after a long kernel
    bool times_cpu;   // the CPU time of the wait is measured
};

// The state of each dispatch benchmark.
struct vb_launcher {
    struct vb_gpu *gpu;
    struct vb_staging *staging;
    struct vb_launch_form form;
    struct vb_workload *workload;
    struct vb_waiter waiter;
    VkCommandBuffer commands, busy;
    uint32_t value; // what a dispatch adds or stores; it is seeded, and never 0
};

// Starts the initialiser of a dispatch benchmark's vb_host_bench.
#define VB_LAUNCHER_HOST .state_size = sizeof(struct vb_launcher), .teardown = vb_launcher_teardown

void vb_launcher_plan(struct vb_plan *plan, struct vb_launch_form form);
bool vb_launcher_setup(struct vb_host_job *job, struct vb_launch_form form, struct vb_error *error);
void vb_launcher_teardown(struct vb_host_job *job);

// Makes one launch, and gives its times.
bool vb_launcher_run(struct vb_launcher *launcher, struct vb_launch_times *launched, struct vb_error *error);

// Launches back to back for about `ns`, at least once, and gives the times of the median launch.
bool vb_launcher_repeat(struct vb_launcher *launcher, double ns, struct vb_launch_times *launched,
                        struct vb_error *error);

// Makes the launch once more, untimed, with dispatches that count themselves.
bool vb_launcher_check(struct vb_launcher *launcher, struct vb_error *error);
