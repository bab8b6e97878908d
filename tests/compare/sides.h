// Two runs made up by a test, and their comparison.
#pragma once

#include "compare/runs.h"
#include "program.h"

enum { ROUNDS = 12 };

extern struct vb_result old, new;
extern struct vb_comparison compared;

// In place of scratch_test: both runs start empty.
#define sides_test(bench_case) cmocka_unit_test_setup_teardown(bench_case, sides_start, sides_end)
int sides_start(void **state);
int sides_end(void **state);
void sides_clear(void);

// Adds a verified case with one sample in each round.
struct vb_record *add_rounds(struct vb_result *run, const char *id, const double *rounds, size_t count);

// Twelve rounds, evenly spaced, with this median and an interquartile range of 0.11% of it.
struct vb_record *add_quiet(struct vb_result *run, const char *id, double median);

// A quiet case of 10 us, and the same `ratio` times as slow.
void add_pair(const char *id, double ratio);

// So many unchanged cases, in the family "filler".
void add_fillers(size_t count);

// Merges this JSON into the run's header.
void set_header(struct vb_result *run, const char *json);

// These fill `compared`. The second returns one case of it, and uses the default threshold.
void compare_sides(double threshold);
const struct vb_judgement *judged(const char *id);

void save_run(const struct vb_result *run, const char *path);
