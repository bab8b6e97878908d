// A job without a device, so that a test can hand a verifier the outputs that it chooses.
#pragma once

#include "benches/running.h"

static struct vb_plan played_plan;
static struct vb_job played;

static inline int played_end(void **state) {
    (void)state;
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++)
        free(played.data[i]);
    vb_job_free(&played);
    played = (struct vb_job){0};
    return 0;
}

// After one iteration, on a device with subgroups of this size. The inputs are filled, and the outputs are
// zero.
static inline void played_start(struct vb_case bench_case, uint32_t lanes) {
    played_end(NULL);
    struct vb_caps caps = caps_large_gpu();
    caps.subgroup_size = caps.min_subgroup_size = caps.max_subgroup_size = lanes;
    struct vb_error error;
    assert_ok(vb_plan_build(&played_plan, &bench_case, &caps, &error) &&
                  vb_job_create(&played, &played_plan, 1, &error),
              error);
    played.runs = 1;
    for (uint32_t i = 0; i < played_plan.buffer_count; i++) {
        played.data[i] = calloc(1, played_plan.buffers[i].size);
        assert_non_null(played.data[i]);
    }
    if (bench_case.bench->fill)
        bench_case.bench->fill(&played);
}

static inline void assert_played_right(void) {
    struct vb_error error;
    if (!played.bench_case->bench->verify(&played, &error))
        fail_msg("%s: %s", case_name(played.bench_case).text, error.message);
}

static inline void assert_played_wrong(const char *part_of_message) {
    struct vb_error error;
    assert_rejected(played.bench_case->bench->verify(&played, &error), &error, played.bench_case,
                    part_of_message);
    assert_contains(error.message, part_of_message);
}
