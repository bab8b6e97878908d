// The notes that a user gives a run, each written as "KEY=VALUE".
#pragma once

#include "base/error.h"
#include "result/values.h"

enum { VB_MAX_LABELS = 32, VB_MAX_LABEL_KEY = 64, VB_MAX_LABEL_VALUE = 256 }; // the last two are in bytes

// Fails unless each label is one line of printable UTF-8 within the limits, and has a key of its own.
bool vb_labels_check(struct vb_strings labels, struct vb_error *error);

// Adds labels that have passed that check to `values`, as text. Returns false if memory ran out.
bool vb_labels_store(struct vb_values *values, struct vb_strings labels);
