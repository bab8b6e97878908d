#include "report/charts/charts.h"

#include "report/charts/draw.h"

const struct vb_chart vb_charts[] = {
    {"first-call", "Where a first call's time goes",
     "A new process, with every cache cold, from opening the loader until a small product is back on the "
     "host. "
     "Some drivers put off compiling until the first submit.",
     .draw_all = vb_draw_first_call},
    {"matmul", "Matmul rate by size",
     "Small products cannot fill a device. A whisker is the interquartile range of the rounds.",
     .draw_all = vb_draw_matmul},
    {"reduce", "Reduction rate by size",
     "The bytes of input that a sum takes in a second. Memory read, at the same size, is its ceiling.",
     .draw_all = vb_draw_reduce},
    {"memory", "Memory read rate by size",
     "A small array costs little more than its dispatch, and a middling one may be served by a cache.",
     .draw_all = vb_draw_read},
    {"atomics", "Atomics by contention", "The same number of additions, spread over more and more addresses.",
     .draw_all = vb_draw_atomics},
    {"latency", "The latency staircase",
     "Each load waits for the one before. The time steps up where the working set outgrows a cache.",
     .draw_all = vb_draw_latency},
    {"first-call-steps", "A first call, step by step",
     "Each bar starts where the one before ends. The steps are medians, so their sum is near the total.",
     .draw_device = vb_draw_first_call_steps},
    {"kernels", "Pipeline, dispatch and execution",
     "For the smallest case of each kernel: compiling it, its first submit, a later submit to completion, "
     "and the "
     "part of that which the device spends running it.",
     .draw_device = vb_draw_kernels},
    {"offload", "Offload break-even",
     "Above 1× the device beats a plain C loop on one thread. The whole job allocates, "
     "uploads, "
     "dispatches and downloads.",
     .draw_device = vb_draw_offload},
    {"roofline", "Roofline",
     "The roof is the measured memory read and multiply-add rates. Bytes are the least that a kernel must "
     "move, and "
     "one whose data fit in a cache can be above the slope.",
     .draw_device = vb_draw_roofline},
    {"history", "History",
     "Each line is one case throughout, and higher is faster. A regression may be in any case of its run. "
     "Where "
     "runs share a column, the line is their median and the shading their range.",
     .draw_device = vb_draw_history},
    {0},
};
