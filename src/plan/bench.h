// A benchmark is data: this descriptor, whose functions use neither Vulkan nor a clock.
// docs/adding-a-benchmark.md walks through one.
#pragma once

#include "base/error.h"
#include "plan/caps.h"
#include "plan/readings.h"
#include "result/traits.h"

enum { VB_MAX_AXES = 16, VB_MAX_BUFFERS = 32 };

// A problem axis says what the work is, and is part of a case's id. A tunable axis says only how it is done.
struct vb_axis {
    const char *name, *help;
    const char *const *choices; // a list ending in NULL, which the value indexes; NULL for a numeric axis
    uint64_t min, max;          // the range of a numeric axis
    uint64_t initial;           // the value if a case gives none; on a tunable axis, 0 lets the plan choose
    uint64_t safe;              // if not 0, the axis is a size, and up to this value any device is fast
    bool tunable;
    bool optional; // the id omits the axis when it has its initial value
    bool contrast; // a finding compares its values, so --quick keeps a case for each
};

#define VB_CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

struct vb_case {
    const struct vb_bench *bench;
    uint64_t value[VB_MAX_AXES];
    bool asked; // its size came from --set or was chosen for the device, so the time budget does not apply
};

// What an output holds before it is written. All ones is NaN in every float type, and a value that no integer
// kernel here produces.
#define VB_POISON 0xffffffffU

// What `fill` and `verify` work on.
struct vb_job {
    const struct vb_case *bench_case;
    const struct vb_plan *plan;
    uint64_t seed;              // derived from the run's seed and the case's id
    uint32_t run_seed;          // the same for every case
    bool exact;                 // `fill` must write inputs on which no operation rounds
    void *data[VB_MAX_BUFFERS]; // host copies: the inputs in `fill`, the outputs in `verify`
    void *reference;            // plan->reference_size bytes, zeroed for `fill` and kept for `verify`
    uint64_t runs;              // how many times the iteration ran since the reset
    uint32_t batch;             // how many iterations the last submit held
    // `verify` adds what the kernel reported about its own run, such as the subgroup size that it really had.
    // If that includes a metric, every round is verified, and gives one sample.
    struct vb_readings readings;
};

// Default cases that differ only in size. `vkbench summary` runs the largest that the device does quickly.
struct vb_sweep {
    const char *fixed; // the other axes, in the syntax of --set
    const char *along; // the axes that each take the size, separated by commas
    const char *sizes; // in rising order, separated by commas
};

#define VB_SWEEPS(...) ((const struct vb_sweep[]){__VA_ARGS__, {0}})

struct vb_bench {
    const char *name;  // "family/kernel"
    unsigned revision; // raise it when an id comes to mean other work
    const char *summary;
    const char *check; // how the output is verified
    struct vb_axis axes[VB_MAX_AXES];
    // The default cases, in the syntax of --set and ending in NULL. Each gives the product of its lists.
    const char *const *defaults;
    // Returns whether a case's values go together. A selection leaves out those that do not. It may be NULL.
    bool (*is_valid)(const struct vb_case *bench_case);

    const char *work_unit, *work_formula;
    double (*work)(const struct vb_case *bench_case);

    // Builds the plan, or calls vb_plan_skip.
    void (*plan)(const struct vb_case *bench_case, struct vb_plan *plan);
    // Writes seeded inputs, and what `verify` will need to know about them. It may be NULL.
    void (*fill)(struct vb_job *job);
    // Checks the outputs, and fails with VB_ERR_WRONG. It is NULL if there is no output to check.
    bool (*verify)(struct vb_job *job, struct vb_error *error);

    bool vendor_specific; // only one vendor's devices can run it
    // Why `tune` leaves it out, or NULL. The fastest configuration of some kernels avoids what they measure.
    const char *never_tuned;
    struct vb_traits traits;               // its ceilings, headline figures and charts
    const struct vb_sweep *summary_sweeps; // from VB_SWEEPS; NULL if the summary does not run it

    // Only a host benchmark has these: its functions (harness/host.h), and the name of its primary metric.
    const struct vb_host_bench *host;
    const char *primary;

    // Only the benchmark of a user's shader has this (plan/shader_job.h). Its name is then the whole id.
    const struct vb_shader_job *shader_job;
};

#define vb_wrong(error, ...) vb_fail(error, VB_ERR_WRONG, "wrong output: " __VA_ARGS__)
