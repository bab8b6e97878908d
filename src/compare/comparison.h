// Verdicts on the cases of two sides: two stored runs, or the live sides of `ab`.
#pragma once

#include "result/result.h"

enum vb_verdict { VB_SLOWER, VB_FASTER, VB_SAME, VB_INCONCLUSIVE, VB_INCOMPARABLE, VB_VERDICT_COUNT };

extern const char *const vb_verdict_names[VB_VERDICT_COUNT];

// The chance of a false alarm in a whole comparison, which its cases share.
#define VB_ALPHA 0.05
#define VB_DEFAULT_THRESHOLD 0.03

// Why a case has no figure on a side.
enum vb_absence {
    VB_ABSENCE_NONE,      // both sides measured it
    VB_ABSENCE_LOST,      // the old side measured it, and the new one skipped it
    VB_ABSENCE_FAULT,     // it is wrong or failed on the new side
    VB_ABSENCE_SKIPPED,   // both sides skipped it
    VB_ABSENCE_GAINED,    // the old side skipped it, and the new one measured it
    VB_ABSENCE_OLD_FAULT, // it is wrong or failed on the old side only
    VB_ABSENCE_COUNT
};

extern const char *const vb_absence_names[VB_ABSENCE_COUNT];

enum vb_absence vb_absence_of(const struct vb_record *old, const struct vb_record *new);

struct vb_judgement {
    char id[VB_ID_SIZE];
    bool vendor_specific;
    enum vb_verdict verdict;
    enum vb_absence absence; // of an incomparable case
    bool regression;         // it is slower, or it was measured and is now wrong or failed
    double old_ns, new_ns;   // of the primary metric; 0 where a side has no figure
    double ratio;            // new time over old; 0 if there is none
    double low, high;        // its interval; 0 if there is none
    double spread;           // the larger of the two sides', if `has_spread`
    bool has_spread;
    bool drifting;       // a side drifted during its stored run
    bool output_changed; // a user's shader wrote something else from the same inputs; see compare/outputs.h
    bool output_differs; // its bits differ, even if the same code may only have rounded differently
    uint64_t point;      // in a stored ranking, the number of its point of the parameters
    bool is_baseline;    // in a stored ranking, the others of its point were judged against it
    char reason[480];    // of a verdict that needs one
};

// It owns all that it holds, so it outlives the results that it came from. Zero is empty.
struct vb_comparison {
    bool live; // from `ab`, whose sides are called A and B
    char old_name[512], new_name[512];
    double threshold;
    struct vb_string_list differences;        // between the sides
    struct vb_string_list only_old, only_new; // the ids that have no match
    struct vb_string_list doubts;             // about a whole side, such as that its run was not completed
    struct vb_judgement *list;
    size_t count;
};

// Adds a zeroed judgement, or returns NULL. The pointer lasts until the next one is added.
struct vb_judgement *vb_comparison_add(struct vb_comparison *comparison, const char *id);

// Gives an empty comparison a judgement for each case of the result, in order, which only names that case. If
// memory runs out, it returns false and adds none.
bool vb_comparison_add_all(struct vb_comparison *comparison, const struct vb_result *result);

// Clears the judgement of all but what names its case, and gives it this verdict.
void vb_judgement_reset(struct vb_judgement *judgement, enum vb_verdict verdict);

// Sorts the judgements with the worst first.
void vb_comparison_sort(struct vb_comparison *comparison);

struct vb_tally {
    char family[VB_ID_SIZE];
    size_t verdicts[VB_VERDICT_COUNT]; // of the cases that are not broken, and whose output has not changed
    size_t broken, changed, regressions;
    // Each case is in just one of `judged`, `undecided`, `broken` and `absences[VB_ABSENCE_SKIPPED]`.
    size_t judged;    // slower, faster or the same
    size_t undecided; // inconclusive, with a changed output, or incomparable though a side has run it
    size_t absences[VB_ABSENCE_COUNT]; // the incomparable cases of `verdicts`, by their cause
    size_t ratios;                     // the cases that have one
    double mean;                       // of those, geometric; 0 if there are none
};

static inline bool vb_record_broken(const struct vb_record *record) {
    return record->status == VB_WRONG || record->status == VB_FAILED;
}

// Returns whether the case was measured, and is now wrong or failed.
bool vb_judgement_broken(const struct vb_judgement *judgement);

struct vb_tally vb_comparison_tally(const struct vb_comparison *comparison);

// Returns a tally for each family, worst first, which the caller frees. Returns NULL if memory ran out.
struct vb_tally *vb_comparison_families(const struct vb_comparison *comparison, size_t *count);

void vb_comparison_free(struct vb_comparison *comparison);
