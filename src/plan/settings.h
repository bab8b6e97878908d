// The part of a run's configuration that its worker sees. It holds no pointers, so it is sent as it is.
#pragma once

#include "base/file.h"
#include "plan/caps.h"
#include "result/header.h"

enum { VB_ANY_QUEUE_FAMILY = -1, VB_DEVICE_SIZE = 256 };

// The most rounds of a run, samples of a round, and samples of a case in all. A result keeps every sample, so
// the last limit keeps the file of a full run small enough to be opened again.
enum { VB_MAX_ROUNDS = 1000, VB_MAX_SAMPLES = 1000, VB_MAX_CASE_SAMPLES = 12000 };

// One submit may take this long. That is far beyond any that we plan, because lavapipe compiles inside the
// first one.
#define VB_DEFAULT_WAIT_LIMIT (40 * VB_SECOND)

// In place of a limit on the warm-up, this lets vb_warm_up_limit choose one.
#define VB_DEFAULT_WARM_UP (-1.0)

// These are the three presets for sampling. vb_sampling_set_rounds gives one to settings that have other
// options.
#define VB_SAMPLING_FULL ((struct vb_sampling){.rounds = 12, .warm_ups = 1, .samples = 5, .sample_ns = VB_MS})
#define VB_SAMPLING_QUICK ((struct vb_sampling){.rounds = 3, .warm_ups = 1, .samples = 5, .sample_ns = VB_MS})
#define VB_SAMPLING_ONCE ((struct vb_sampling){.rounds = 1, .samples = 1})

struct vb_settings {
    char device[VB_DEVICE_SIZE]; // an index, part of a name or driver, or a UUID; empty for the best one
    int queue_family;            // an index, or VB_ANY_QUEUE_FAMILY
    char pipeline_cache[VB_PATH_SIZE]; // empty to compile everything cold
    uint32_t seed;                     // of the inputs and the order of sampling
    struct vb_sampling sampling;
    // These two are in nanoseconds.
    double deadline;   // how long the supervisor waits for a sign of life; a subprocess gets half
    double wait_limit; // how long one submit may take; 0 for the defaults
    // vb_shader_job_cases_create sets these two for a user's shaders.
    bool wanted[VB_FEATURE_COUNT]; // the features to enable, beyond those of the built-in kernels
    bool user_loops;               // a shader job has a loop
};

// Returns the longest that one warm-up may last. By default only a GPU is warmed up, and not when a profiler
// is to see a single iteration.
static inline double vb_warm_up_limit(const struct vb_settings *settings, const struct vb_caps *caps) {
    if (settings->sampling.warm_up_ns >= 0)
        return settings->sampling.warm_up_ns;
    return caps->type == VB_SOFTWARE || settings->sampling.sample_ns <= 0 ? 0 : 2 * VB_SECOND;
}

// One time, on both clocks.
struct vb_elapsed {
    double host;
    double device; // 0 if the timestamps are not trusted, or were impossible this time
};

// Returns the device's time, or the host's where there is none.
static inline double vb_elapsed_best(struct vb_elapsed elapsed) {
    return elapsed.device > 0 ? elapsed.device : elapsed.host;
}

// What is known of a case's speed. Zero means that a field is unknown.
struct vb_pace {
    uint32_t batch;      // the iterations in a sample
    double iteration_ns; // stays 0 if the sampling settings never have an iteration timed
    double round_ns;     // the time that each round is expected to take
    double settled_ns; // the time of an iteration once warm; a later warm-up ends as soon as it is that fast
};

// What a host benchmark asks of a subprocess, in which the driver starts from nothing.
struct vb_subprocess_request {
    char disk_cache[VB_PATH_SIZE]; // a folder for the driver's disk cache; empty to keep that off
    // The runner passes these through unread, from a benchmark to its own function in the subprocess.
    char file[VB_PATH_SIZE]; // a file to read or write, such as a pipeline cache
    uint32_t task;           // which of the benchmark's tasks to do
    uint32_t salt;           // makes its shaders differ from any that a cache holds
};
