// What the matmul kernels share: the problem, its division among workgroups, its data and its check.
#pragma once

#include "benches/kernel.h"

enum { VB_MATMUL_TYPE, VB_MATMUL_M, VB_MATMUL_N, VB_MATMUL_K, VB_MATMUL_AXES };
enum { VB_MATMUL_A, VB_MATMUL_B, VB_MATMUL_C };

enum { VB_MATMUL_MAX_SLICES = 256 };

// clang-format off
#define VB_MATMUL_SIZES \
    {"m", "rows of A and C", .min = 1, .max = VB_GIB, .initial = 64, .safe = 64}, \
    {"n", "columns of B and C", .min = 1, .max = VB_GIB, .initial = 64, .safe = 64}, \
    {"k", "columns of A and rows of B", .min = 1, .max = VB_GIB, .initial = 64, .safe = 64}

// A kernel that takes either layout of B has this axis next.
#define VB_MATMUL_LAYOUT {"b", "how B is stored", VB_CHOICES("rows", "columns"), .optional = true}

#define VB_MATMUL_SPLIT_K \
    {"split_k", "workgroups that share a sum; a second pass joins them", .min = 1, \
     .max = VB_MATMUL_MAX_SLICES, .tunable = true}
// clang-format on

#define VB_MATMUL_SQUARE(size) "m=" #size ",n=" #size ",k=" #size

#define VB_MATMUL_COMMON                                                                                     \
    .work_unit = "FLOP", .work_formula = "2 * m * n * k", .work = vb_matmul_work,                            \
    .verify = vb_matmul_verify,                                                                              \
    .check = "Every row of C by a random projection, and 64 elements directly: exactly on small integers, "  \
             "then within a rounding bound on the random data that is timed."

double vb_matmul_work(const struct vb_case *bench_case);
void vb_matmul_fill(struct vb_job *job);
bool vb_matmul_verify(struct vb_job *job, struct vb_error *error);

// Does what vb_matmul_fill does, with exact inputs that suit the matrix units.
void vb_coop_matmul_fill(struct vb_job *job);

// C (m x n) = A (m x k) times B (k x n).
struct vb_matmul_problem {
    enum vb_type type; // of A and B
    uint64_t m, n, k;
};

// A benchmark whose only axis is a size multiplies square f32 matrices of that size.
struct vb_matmul_problem vb_matmul_problem(const struct vb_case *bench_case);

// Returns the case of `kernel` that solves the problem of such a benchmark.
struct vb_case vb_matmul_square(const struct vb_bench *kernel, const struct vb_case *bench_case);

// Whether the case has the axis `sums`, and chooses f16 on it.
bool vb_has_f16_sums(const struct vb_case *bench_case);

// Returns the type of C and of the sums.
enum vb_type vb_matmul_sum_type(const struct vb_case *bench_case);

// Adds the three buffers, and a dispatch of `program` in which each workgroup sums a tile of C over one of
// the slices of k. With several slices, that writes to a scratch buffer, and a second pass joins them in C.
void vb_matmul_plan(struct vb_plan *plan, struct vb_program program, uint32_t rows, uint32_t columns,
                    uint32_t slices);

// Returns the device's number of compute units, or that of a large GPU where Vulkan does not tell.
uint64_t vb_matmul_units(const struct vb_caps *caps);

// Whether tiles of this size give every unit a workgroup. With `may_split`, slices of k count too.
bool vb_matmul_fills_gpu(const struct vb_plan *plan, uint32_t rows, uint32_t columns, bool may_split);

// Returns how many slices of k suit tiles of this size, each summed by a workgroup of `threads`.
uint64_t vb_matmul_slices(const struct vb_plan *plan, uint32_t rows, uint32_t columns, uint32_t threads);
