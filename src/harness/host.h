// A host benchmark times Vulkan calls, where a kernel benchmark times an iteration. Its descriptor still has
// a `plan`, which gives the reasons to skip and the memory that it takes, and may hold a kernel to run.
#pragma once

#include "harness/context.h"

// One case of a host benchmark. It must not be moved once it is prepared.
struct vb_host_job {
    struct vb_context *context;
    const struct vb_case *bench_case; // with the tunable axes as the plan chose them
    struct vb_workload workload;      // has only its plan until `setup` creates more; it is destroyed for you
    void *state;                      // `state_size` bytes, zeroed before `setup`
    // This is set for one sample before the timed ones, and for the last. The sample must then poison its
    // output before it starts timing, and verify it afterwards.
    bool checking;
    // This is set where only the primary metric is kept, as in a paired comparison. The sample may then leave
    // out the others.
    bool primary_only;
    struct vb_readings readings; // of the last sample
};

struct vb_host_bench {
    size_t state_size;
    // A sample is costly, so a round is one sample with no warm-up, and every sample is `checking`. Having
    // `in_fresh_process` implies this.
    bool costly;

    // These two may be NULL. `teardown` is called even if `setup` failed.
    bool (*setup)(struct vb_host_job *job, struct vb_error *error);
    void (*teardown)(struct vb_host_job *job);

    // Takes one sample, which must give the descriptor's primary metric. A round keeps the other metrics only
    // from its median sample, so that parts add up to their whole.
    bool (*sample)(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error);

    // vb_host_fresh calls this in a new process that has not used Vulkan yet. It is NULL if none is needed.
    bool (*in_fresh_process)(const struct vb_case *bench_case, const struct vb_settings *settings,
                             const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                             struct vb_error *error);
    // The primary metric needs no such process, so the case also runs where the context has no `run_fresh`.
    bool fresh_is_optional;
};

// Starts a process, has it call `in_fresh_process`, which adds to `readings`, and waits until it has exited.
bool vb_host_fresh(struct vb_host_job *job, const struct vb_subprocess_request *subprocess,
                   struct vb_readings *readings, struct vb_error *error);

// Serves as a `sample` that runs one such process, with a fresh salt and the driver's disk cache off.
bool vb_host_sample_fresh(struct vb_host_job *job, struct vb_readings *readings, struct vb_error *error);

enum { VB_MAX_RANKED = VB_MAX(VB_MAX_SAMPLES, 64) };

// Returns the index of the value that sorting would move to `rank`. There are at most VB_MAX_RANKED.
size_t vb_index_of_rank(const double *values, size_t count, size_t rank);

// harness/bench_instance.h describes these calls. Destroy a job even if preparing it fails.
bool vb_host_prepare(struct vb_host_job *job, struct vb_context *context, const struct vb_case *bench_case,
                     struct vb_record *record, double *round_ns, struct vb_error *error);
bool vb_host_round(struct vb_host_job *job, bool last, struct vb_record *record, struct vb_error *error);
bool vb_host_take(struct vb_host_job *job, struct vb_elapsed *sample, struct vb_error *error);
bool vb_host_check(struct vb_host_job *job, struct vb_error *error);
void vb_host_destroy(struct vb_host_job *job);
