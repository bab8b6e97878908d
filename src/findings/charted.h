// The cases behind the report's charts that answer a question of their own. A plain sweep of one kernel is a
// trait of its benchmark instead (result/traits.h). Each `cases` is a selector, as vb_id_selects describes
// it.
#pragma once

// This is the one size that a quick run has too.
#define VB_FIRST_CALL_CASE "startup/first_call/n=64"
#define VB_FIRST_CALL_HEADING "A first 64 x 64 matmul"

static const struct vb_offload_panel {
    const char *cases, *heading, *x_label;
} vb_offload_panels[] = {
    {"offload/add", "Adding two arrays", "Array (elements)"},
    {"offload/matmul", "An f32 matmul, n x n", "n (rows and columns)"},
};

// The roof's slope is the bandwidth of the first, and its top is the peak that bounds the second.
#define VB_ROOF_BANDWIDTH "memory/read/*"
#define VB_ROOF_MATMULS "matmul/*/type=f32,*"
#define VB_ROOF_PEAK "alu/fma/type=f32,*"

static const struct vb_roofline_series {
    const char *name, *cases;
    double intensity; // in FLOP/B, for a kernel whose rate is in bytes; 0 for a matmul
} vb_roofline_series[] = {
    {"tiled matmul", "matmul/tiled/type=f32,*"},
    {"naive matmul", "matmul/naive/type=f32,*"},
    {"sum", "reduce/shuffle/type=f32,op=sum,n=*,finish=pass", 1.0 / 4},
    {"triad", "memory/triad/*", 2.0 / 12},
};
