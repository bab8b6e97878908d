#include "report/charts/charts.h"

#include "report/charts/draw.h"

const struct vb_chart vb_charts[] = {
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
    {0},
};
