// A small result file, for a scratch_test to change and save.
#pragma once

#include "program.h"

#define SAMPLE_MATMUL "matmul/tiled/type=f32,m=64,n=64,k=64"

// Its cases, in order:
//   0 SAMPLE_MATMUL: 4e6 FLOP in round medians of 1, 2 and 3 ms; pipeline 5 ms
//   1 memory/read: 1000 B in one round of 500 ns
//   2 alu/fma: 8e6 FLOP in 1 ms, which is the ceiling of the first
//   3 skipped; 4 wrong, with samples; 5 a count, not a time
json_t *sample_run(const char *started);

// Sets the text at a path such as "device.name".
void sample_set(json_t *run, const char *path, const char *text);

// Makes the folders that it needs.
void sample_save(const char *path, const json_t *run);
void sample_write(const char *path, const char *text);
