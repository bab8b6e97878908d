// The parts of the summary. Each adds nothing if the run has nothing for it.
#pragma once

#include "report/conditions.h"
#include "report/headline.h"
#include "report/run/parts.h"

// How much the summary says. A run with much to warn of gets a shorter layout, so that it fits one screen.
struct vb_summary_layout {
    size_t cases;           // the most that are listed, if the run is not summed up by headlines
    size_t costs;           // the most rows in the table of costs
    size_t field_columns;   // a longer fact about the device is cut short
    size_t warning_columns; // a longer warning is cut short
    size_t warnings;        // the most that are shown
    bool ranking;           // of a user's variants
};

// How a headline's case compares with the hardware's limit, or else with its ceiling.
struct vb_summary_share {
    double share; // 0 if there is nothing to compare it with
    double bound; // the limit, or the ceiling's rate
    bool of_limit;
    double lowest; // a share below this is too low; 0 if this one cannot be judged
};

struct vb_summary_share vb_summary_share_of(const struct vb_headline *headline,
                                            const struct vb_result *result, const struct vb_record *record);

// Returns the text, which ends in "..." if it had to be cut to fit `columns`.
struct vb_phrase vb_summary_clip(const char *text, size_t columns);

void vb_summary_add_device(struct vb_document *document, const struct vb_result *result,
                           const struct vb_summary_layout *layout);
void vb_summary_add_figures(struct vb_document *document, const struct vb_result *result,
                            const struct vb_summary_layout *layout);
void vb_summary_add_warnings(struct vb_document *document, const struct vb_result *result,
                             const struct vb_summary_layout *layout);
