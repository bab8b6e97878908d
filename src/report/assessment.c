#include "report/assessment.h"

#include "report/figures.h"

static void set_example(struct vb_example_case *example, const struct vb_judgement *judgement) {
    VB_COPY(example->id, judgement->id);
    VB_COPY(example->reason, judgement->reason);
    example->ratio = judgement->ratio;
}

// Counts a case. The first of a kind is its example, since the worst cases come first.
static void count_case(size_t *count, struct vb_example_case *example, const struct vb_judgement *judgement) {
    if (*count == 0)
        set_example(example, judgement);
    ++*count;
}

static void add_judgement(struct vb_assessment *assessment, const struct vb_judgement *judgement) {
    if (judgement->output_changed)
        count_case(&assessment->changed, &assessment->first_changed, judgement);
    if (judgement->verdict == VB_SLOWER) {
        assessment->slower++;
        if (judgement->ratio > assessment->slowest.ratio)
            set_example(&assessment->slowest, judgement);
    } else if (judgement->absence == VB_ABSENCE_LOST) {
        count_case(&assessment->lost, &assessment->first_lost, judgement);
    } else if (judgement->verdict >= VB_INCONCLUSIVE && !judgement->output_changed && judgement->old_ns > 0 &&
               judgement->new_ns > 0) {
        count_case(&assessment->doubts, &assessment->doubtful, judgement);
    }
}

// A wrong output is the example in preference to a failure.
static void add_faults(struct vb_assessment *assessment, const struct vb_result *result) {
    const struct vb_record *example = NULL;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (!vb_record_broken(record))
            continue;
        assessment->broken++;
        if (!example || (record->status == VB_WRONG && example->status != VB_WRONG))
            example = record;
    }
    if (!example)
        return;
    VB_COPY(assessment->first_broken.id, example->id);
    VB_FORMAT(assessment->first_broken.reason, "%s: %s", vb_status_names[example->status],
              *example->reason ? example->reason : "the file gives no reason");
}

void vb_assess(struct vb_assessment *assessment, const struct vb_result *result,
               const struct vb_comparison *comparison) {
    *assessment = (struct vb_assessment){.compared = comparison != NULL, .interrupted = !result->complete};
    add_faults(assessment, result);
    if (!comparison)
        return;
    struct vb_tally tally = vb_comparison_tally(comparison);
    assessment->judged = tally.judged;
    assessment->undecided = tally.undecided - tally.absences[VB_ABSENCE_FAULT];
    assessment->faster = tally.verdicts[VB_FASTER];
    assessment->gained = tally.absences[VB_ABSENCE_GAINED] + tally.absences[VB_ABSENCE_OLD_FAULT];
    assessment->absent = comparison->only_old.count;
    for (size_t i = 0; i < comparison->count; i++)
        add_judgement(assessment, &comparison->list[i]);
}

bool vb_assessment_is_undecided(const struct vb_assessment *assessment) {
    size_t unknown = assessment->undecided - assessment->gained;
    if (assessment->interrupted)
        unknown += assessment->absent;
    return assessment->compared && (assessment->lost || assessment->judged <= unknown);
}

struct vb_phrase vb_show_example(const struct vb_example_case *example) {
    struct vb_record record = {0};
    VB_COPY(record.id, example->id);
    struct vb_phrase words = vb_show_case(&record);
    if (example->ratio > 0)
        VB_EXTEND(words.text, ", %sx the time", vb_cell_ratio(example->ratio).text);
    if (*example->reason)
        VB_EXTEND(words.text, " (%s)", example->reason);
    return words;
}

static void describe_kind(struct vb_text *text, size_t count, const char *kind, const char *which,
                          const struct vb_example_case *example) {
    if (count)
        vb_text_add(text, "%s%zu %s%s %s.", text->length ? " " : "", count, kind, count > 1 ? which : ":",
                    vb_show_example(example).text);
}

void vb_describe_assessment(struct vb_text *text, const struct vb_assessment *assessment) {
    describe_kind(text, assessment->broken, "broken", ", such as", &assessment->first_broken);
    describe_kind(text, assessment->changed, "with a changed output", ", such as",
                  &assessment->first_changed);
    describe_kind(text, assessment->slower, "slower", ", at worst", &assessment->slowest);
    describe_kind(text, assessment->lost, "no longer measured", ", such as", &assessment->first_lost);
    describe_kind(text, assessment->doubts, "in doubt", ", at worst", &assessment->doubtful);
    if (assessment->faster)
        vb_text_add(text, "%s%zu faster.", text->length ? " " : "", assessment->faster);
    if (assessment->gained)
        vb_text_add(text, "%s%zu newly measured.", text->length ? " " : "", assessment->gained);
    if (assessment->absent)
        vb_text_add(text, "%s%zu not run.", text->length ? " " : "", assessment->absent);
}
