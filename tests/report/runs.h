// Result files made up by a test. Use them in a scratch_test.
#pragma once

#include "program.h"

// Real runs of one device, which give every chart.
#define REAL_RUNS (SOURCE_DIR "/results/mesa/llvmpipe-llvm-15.0.6-256-bits")

// In a run at speed 1, each does 1e9 of work. The times are 10, 1 and 4 ms.
#define READ_CASE "memory/read/bytes=1000000000"
#define FMA_CASE "alu/fma/type=f32,n=1048576"
#define MATMUL_CASE "matmul/tiled/type=f32,m=1024,n=1024,k=1024"
#define SKIPPED_CASE "alu/fma/type=f64,n=1048576"

// Zero is a full run with no noise, on the first day, of a discrete NVIDIA device called "Card" at speed 1.
struct run {
    const char *name, *vendor, *type, *driver;
    const char *words; // the skip's reason, and a finding's text
    int day, rounds;
    double speed, spread;
    bool interrupted, filtered, cold;
    bool old_file; // it is from a version that did not record the selection
};

// It has a case in each family. A filtered one has only the four above.
json_t *run_make(struct run run);
void run_add_case(json_t *result, struct run run, const char *id, double ns, const char *unit);

// Takes the result, and writes it to a new file in the folder "runs".
void run_save(json_t *result);
#define run_write(...) run_save(run_make((struct run){__VA_ARGS__}))

// Makes a report of that folder, and returns the file's text.
const char *run_report(const char *out);
