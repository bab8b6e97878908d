// Small cases of any benchmark, made from its axes alone, so that a new benchmark needs no new test.
#pragma once

#include "plan/case.h"
#include "plan/plan.h"
#include "runner/selection/assign.h"

// The initial case with some axes set: "reduce/shuffle", "n=7,items=2".
struct vb_case case_of(const char *bench, const char *assignments);

// Its id, and the tunable axes that are set.
struct vb_id case_name(const struct vb_case *bench_case);

bool case_plans(const struct vb_case *bench_case, const struct vb_caps *caps);

// Generic checks that cannot hold for every kernel.
enum check {
    CHECK_DROPPED_TERM, // the steps of a case that is smaller by one are rejected
    CHECK_SCALING,      // twice any size costs twice the time
};

bool is_exempt(const struct vb_bench *bench, enum check check);

// Every default case of every benchmark.
struct vb_cases cases_default(void);

// Seeded cases at safe sizes that reach every choice of the problem axes, and every pair of choices, as far
// as the device can run them. There are none of a host benchmark, or of a kernel that needs
// what the device or the build lacks. Any other reason to run none fails the test.
// To try one benchmark quickly, set ONLY_BENCH to a pattern for its name.
struct vb_cases cases_covering(const struct vb_bench *bench, const struct vb_caps *caps, uint64_t *random);

// A size that fills its last workgroup, so that one more needs another; the safe size if there is none.
uint64_t case_tile(const struct vb_case *bench_case, size_t axis, const struct vb_caps *caps);

// From `least` to `most`, with every order of magnitude about as likely.
uint64_t random_between(uint64_t *random, uint64_t least, uint64_t most);
uint64_t random_choice(uint64_t *random, const struct vb_axis *axis);

// Those of an H100, with every feature.
struct vb_caps caps_large_gpu(void);

struct work_count {
    const char *bench, *assignments, *unit;
    double work;
};

void assert_work(const struct work_count *rows, size_t count);
