// How a user's shaders stand against the device's peaks, in words and tables for any view.
#pragma once

#include "report/figures.h"

// Returns the case's share of its ceiling. For a user's shader, the text also says which kind of ceiling that
// is, as in "41% compute".
struct vb_cell vb_cell_ceiling(const struct vb_result *result, const struct vb_record *record);

// Adds a sentence to `lines` for each peak that the run's shaders are a share of, with its rate and its case.
void vb_describe_ceilings(struct vb_string_list *lines, const struct vb_result *result);

// Adds a sentence for each reason to doubt a share, or why one is missing.
void vb_warn_of_ceilings(struct vb_string_list *warnings, const struct vb_result *result);

// Adds the section on ceilings, if any case has --flops or --bytes. `device` goes into the heading, and may
// be NULL.
void vb_view_ceilings(struct vb_document *document, const struct vb_result *result, const char *device);
