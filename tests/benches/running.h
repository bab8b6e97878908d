// Running cases on the driver that tests/on-driver chose.
#pragma once

#include "cases.h"
#include "harness/bench_instance.h"
#include "harness/kernel.h"
#include "testing.h"

// The tests' one context. A test may change its `caps` and `settings`, after which it calls context_restore.
extern struct vb_context context;

struct vb_settings settings_for_tests(void);
void context_open(const struct vb_settings *settings);

// cmocka fixtures.
int context_setup(void **state);
int context_restore(void **state);
int context_teardown(void **state);

bool driver_is(const char *name);

// Differs from driver to driver, so that together they try more.
uint64_t driver_seed(void);

// Verifies one iteration on exact inputs where the plan has them, then a batch of them on random inputs.
bool case_run(const struct vb_case *bench_case, struct vb_error *error);

// A skip fails the test too.
void assert_right(const struct vb_case *bench_case);

// For a call that must have failed with VB_ERR_WRONG.
void assert_rejected(bool ok, const struct vb_error *error, const struct vb_case *bench_case,
                     const char *fault);

// The index of the plan's first output, which is its result; any others report on the run.
uint32_t plan_result(const struct vb_plan *plan);
