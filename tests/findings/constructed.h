// A result made up by a test, and the findings that are derived from it.
#pragma once

#include "result/result.h"
#include "testing.h"

extern struct vb_result made;

// In place of cmocka_unit_test: `made` starts empty.
#define made_test(bench_case) cmocka_unit_test_setup_teardown(bench_case, made_start, made_free)
int made_start(void **state);
int made_free(void **state);

// Adds a verified case. The first metric that it gets is its primary one.
void make_case(double work, const char *format, ...) VB_PRINTF(2, 3);
void make_skip(const char *id, const char *reason);

// Adds a metric to the last case: five rounds with exactly this median and spread.
void make_time(const char *name, double median, double spread);
void make_metric(const char *name, const char *unit, double median, double spread);

// These derive the findings afresh. The first returns NULL if there is no such finding; the others fail the
// test.
const struct vb_finding *finding(const char *id);
const char *finding_text(const char *id);
double finding_value(const char *id);

bool finding_cites(const char *id, const char *case_id);
void assert_no_value(const char *id, const char *part_of_text);

// The first requires that the finding is decided, and the second that it is not.
void assert_answer(const char *id, const char *answer);
void assert_too_noisy(const char *id);
