// The findings of a run. docs/reference/findings.md says how to read each.
#pragma once

#include "result/result.h"

// A question and an answer of these lengths fit 80 columns, with an indent and a gap of two each.
enum { VB_QUESTION_WIDTH = 32, VB_ANSWER_WIDTH = 44 };

// Replaces the findings in the header, and the ceiling in each case's details. Returns false if memory ran
// out.
bool vb_findings_derive(struct vb_result *result);

// Derives again each stored finding that has no answer, because an older version wrote it by looser rules.
// One whose cases are not in the file stays as it is. Call this before showing a file's findings. Returns
// false if memory ran out.
bool vb_findings_refresh(struct vb_result *result);

// Returns the short question that the finding with this id answers, or NULL if the id is unknown.
const char *vb_finding_question(const char *id);

// Does the same for the words that head the finding's value in a table.
const char *vb_finding_title(const char *id);

// One line of a run's ending. Its pointers last as long as the header's findings.
struct vb_answer_line {
    const char *question, *answer;
    const struct vb_finding *finding;
    bool answered; // false if it was not measured, or is too noisy to tell
};

enum { VB_MAX_ANSWER_LINES = 32 };

// Writes a line for each main finding, and returns their number. If a main finding was not measured, the
// first of its details that was takes its place.
size_t vb_findings_lines(const struct vb_header *header, struct vb_answer_line lines[VB_MAX_ANSWER_LINES]);
