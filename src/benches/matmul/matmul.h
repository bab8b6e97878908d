// What the matmul kernels share: the problem, its data and its check.
#pragma once

#include "benches/numbers.h"

enum { VB_MATMUL_TYPE, VB_MATMUL_M, VB_MATMUL_N, VB_MATMUL_K, VB_MATMUL_AXES };
enum { VB_MATMUL_A, VB_MATMUL_B, VB_MATMUL_C };

enum { VB_MATMUL_MAX_SLICES = 256 };

#define VB_MATMUL_SIZE(name, help)                                                                           \
    { name, help, .min = 1, .max = VB_GIB, .initial = 64, .safe = 64 }
#define VB_MATMUL_SIZES                                                                                      \
    VB_MATMUL_SIZE("m", "rows of A and C"), VB_MATMUL_SIZE("n", "columns of B and C"),                       \
        VB_MATMUL_SIZE("k", "columns of A and rows of B")

// A kernel that takes either layout of B has this axis next.
#define VB_MATMUL_LAYOUT                                                                                     \
    { "b", "how B is stored", VB_CHOICES("rows", "columns"), .optional = true }

#define VB_MATMUL_SPLIT_K                                                                                    \
    {                                                                                                        \
        "split_k", "workgroups that share a sum; a second pass joins them",                                  \
            .min = 1, .max = VB_MATMUL_MAX_SLICES, .tunable = true                                           \
    }

#define VB_MATMUL_SQUARE(size) "m=" #size ",n=" #size ",k=" #size

#define VB_MATMUL_COMMON                                                                                     \
    .work_unit = "FLOP", .work_formula = "2 * m * n * k", .work = vb_matmul_work,                            \
    .check = "Every row of C by a random projection, and 64 elements directly: exactly on small integers, "  \
             "then within a rounding bound on the random data that is timed."

double vb_matmul_work(const struct vb_case *bench_case);
void vb_matmul_fill(struct vb_job *job);
bool vb_matmul_verify(struct vb_job *job, struct vb_error *error);

// These are the fill and the check for a kernel whose sums are not those of IEEE 754. `fill` makes a matrix
// for sums of so many terms, and `tolerance` bounds the error of an element on the random data.
typedef void vb_matrix_fill(enum vb_type type, void *data, uint64_t count, bool exact, uint64_t terms,
                            uint64_t *random);
void vb_matmul_fill_with(struct vb_job *job, vb_matrix_fill *fill);
bool vb_matmul_verify_within(struct vb_job *job, double tolerance, struct vb_error *error);

// C (m x n) = A (m x k) times B (k x n).
struct vb_matmul_problem {
    enum vb_type type; // of A and B
    uint64_t m, n, k;
};

struct vb_matmul_problem vb_matmul_problem(const struct vb_case *bench_case);

// The first returns the type of A and B, and the second that of C and of the sums.
enum vb_type vb_matmul_type(const struct vb_case *bench_case);
enum vb_type vb_matmul_sum_type(const struct vb_case *bench_case);

// Adds the three buffers, and a dispatch of `program` with one workgroup for each tile of C.
void vb_matmul_plan(const struct vb_case *bench_case, struct vb_plan *plan, struct vb_program program,
                    uint32_t tile_rows, uint32_t tile_columns);
