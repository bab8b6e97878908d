// How a run measures. Plain data, which a supervisor sends to its worker as it is.
#pragma once

#include "base/file.h"
#include "plan/caps.h"

enum { VB_MAX_SAMPLES = 8, VB_ANY_QUEUE_FAMILY = -1 };

// The longest that one body of a user's shader may take, in seconds.
enum { VB_BODY_LIMIT = 10 };

struct vb_sampling {
    uint32_t rounds;
    uint32_t warm_ups, samples; // in each round
    double sample_ns;           // the batch grows until a sample lasts this long; 0 keeps it at one body
};

#define VB_SAMPLING_FULL ((struct vb_sampling){.rounds = 12, .warm_ups = 1, .samples = 5, .sample_ns = VB_MS})
#define VB_SAMPLING_QUICK ((struct vb_sampling){.rounds = 3, .warm_ups = 1, .samples = 5, .sample_ns = VB_MS})
#define VB_SAMPLING_ONCE ((struct vb_sampling){.rounds = 1, .samples = 1})

struct vb_settings {
    char device[256]; // an index, part of a name or driver, or a UUID; empty for the best one
    int queue_family;
    char pipeline_cache[VB_PATH_SIZE]; // empty to compile everything cold
    bool cold_cache;
    uint32_t seed;
    struct vb_sampling sampling;
    double deadline; // the supervisor's for each request, of which a fresh process gets half
    // For recipes. See vb_recipe_cases_create.
    bool wanted[VB_FEATURE_COUNT]; // the features to enable, beyond those of the built-in kernels
    bool user_loops;               // a recipe has a loop
    uint32_t body_limit;           // 0 for VB_BODY_LIMIT
};

// What a host benchmark asks of a fresh process.
struct vb_errand {
    char disk_cache[VB_PATH_SIZE]; // a folder for the driver's disk cache; empty to keep that off
    // These mean what the benchmark makes them mean.
    char file[VB_PATH_SIZE];
    uint32_t task, salt;
};
