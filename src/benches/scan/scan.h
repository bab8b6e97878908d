// What the two prefix sums share: their axes, their tiles, their inputs and their check.
#pragma once

#include "benches/whole.h"
#include "shaders/scan/scan.h"

// The first axes of both kernels. Their first buffers are those of whole.h.
enum { VB_SCAN_TYPE, VB_SCAN_N, VB_SCAN_WORKGROUP, VB_SCAN_ITEMS, VB_SCAN_SUBGROUP, VB_SCAN_AXIS_COUNT };

// The shaders load and store words of this many elements.
enum { VB_SCAN_WORD = 4 };

// clang-format off
#define VB_SCAN_AXES \
    {"type", "of the elements; a u32 sum wraps around", VB_CHOICES("u32", "f32")}, \
    {"n", "elements", .min = 1, .max = 2 * VB_GIB, .initial = 64 * VB_KIB, .safe = 64 * VB_KIB}, \
    VB_WORKGROUP_AXIS, \
    {"items", "16-byte loads an invocation", .min = 1, .max = 32, .tunable = true}, \
    VB_SUBGROUP_AXIS
// clang-format on

#define VB_SCAN_WORK                                                                                         \
    .work_unit = "B", .work_formula = "8 * n: each element read once and written once, as in a copy",        \
    .work = vb_scan_work

#define VB_SCAN_CHECK                                                                                        \
    "Every element must be exact. The inputs are the differences of a random sequence, which the scan must " \
    "give back. In f32 its values are such that no order of the additions rounds."

double vb_scan_work(const struct vb_case *bench_case);

// Chooses the tile and adds the first buffers. Returns a program that lacks only its shader.
struct vb_program vb_scan_plan_tiles(struct vb_plan *plan);

// Returns the variant of a shader of the family for the case's type.
const struct vb_shader *vb_scan_shader(struct vb_plan *plan, const char *name);

// Adds a buffer for `n` elements that a shader will scan.
uint32_t vb_scan_input(struct vb_plan *plan, enum vb_role role, uint64_t n);

// Returns how many tiles an array of `n` elements has. All but the last are whole.
uint32_t vb_scan_tiles(const struct vb_plan *plan, uint64_t n);

void vb_scan_fill(struct vb_job *job);
bool vb_scan_verify(struct vb_job *job, struct vb_error *error);
