// Labels the cases of a user's shader by the named values that vary among them, such as "BM=16 BN=32".
#pragma once

#include "result/result.h"

// Labels consider this many different names in a run, which is more than a shader job can have.
enum { VB_MAX_LABEL_NAMES = 1024 };

// With no flag, a label has the values that vary within a point of the parameters.
enum {
    VB_LABEL_POINT = 1,  // it also has the parameters that vary
    VB_LABEL_FEWEST = 2, // it leaves out the names whose values follow from those of the others
};

// Fills an empty list with a label for each of the result's records. The shader's name leads if the run has
// several. Every label is "" if nothing varies, or if the file has no named values. Returns false if memory
// ran out, and the list is then empty.
bool vb_variant_labels(struct vb_string_list *labels, const struct vb_result *result, unsigned flags);

// Does the same for a chart along `param`. The cases of one line of the chart get the same label.
bool vb_series_labels(struct vb_string_list *labels, const struct vb_result *result, const char *param);

// Writes the names of up to `most` parameters that the run swept, and returns how many there are. One whose
// value follows from the others is left out. The names belong to the result.
size_t vb_swept_params(const struct vb_result *result, const char **names, size_t most);

// Adds the parameters and values that every case has alike, as "K=64 add=7".
void vb_add_common_values(struct vb_text *out, const struct vb_result *result);

// Returns a value as text. An integer is exact, and other numbers have the digits that they need.
struct vb_phrase vb_show_value(const struct vb_value *value);

// Returns words such as "M=256 N=512".
struct vb_phrase vb_show_values(const struct vb_values *values);
