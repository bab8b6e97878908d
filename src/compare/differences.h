// What differs between two runs, other than their times. Each function adds a line for each difference.
#pragma once

#include "result/result.h"

// One case, as each of the runs has it.
struct vb_case_match {
    const struct vb_record *old, *new;
};

struct vb_case_matches {
    struct vb_case_match *list;
    size_t count;
};

// Compares the device, driver, layers, sampling, environment, host and tool.
void vb_describe_headers(struct vb_text *lines, const struct vb_result *old, const struct vb_result *new);

// Compares the configuration, SPIR-V, clock and memory type of the cases that both runs measured.
void vb_describe_cases(struct vb_text *lines, const struct vb_case_matches *matches);
