// The text that `tune` prints about a search.
#pragma once

#include "compare/tuning_log.h"
#include "report/document/document.h"

// Adds a field that says how many candidates were timed, and how many were not.
void vb_view_tuning_counts(struct vb_document *document, const struct vb_tuning_log *log);

// Adds all about one point of a shader's parameters, ending with the winner's flags if there is a winner.
void vb_view_shader_tuning(struct vb_document *document, const struct vb_tuning_log *log);
