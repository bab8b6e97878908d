#include "compare/gate.h"

#include <string.h>

// No machine has more drivers than this, and it bounds the work that a damaged file can cause.
enum { MOST_DRIVERS = 64 };

// The reasons why a case is not judged. Those from FIRST_EXCUSED on hide no regression, because the old side
// has no figure to fall behind.
enum unjudged_kind {
    LOST,
    MISSING,
    CHANGED,
    UNDECIDED,
    FAULTY,
    INCOMPARABLE,
    SKIPPED_SHADER,
    SKIPPED,
    FIRST_EXCUSED = SKIPPED,
    NEW,
    KIND_COUNT
};

struct case_count {
    size_t count;
    const char *first; // the id of the first of them
};

static void count_case(struct case_count *cases, const char *id) {
    if (!cases->count++)
        cases->first = id;
}

static void add_words(struct vb_gate *gate, const char *words) {
    VB_EXTEND(gate->unjudged.text, "%s%s", gate->unjudged.text[0] ? "; " : "", words);
    VB_EXTEND(gate->brief.text, "%s%s", gate->brief.text[0] ? "; " : "", words);
}

static void add_cases(struct vb_gate *gate, struct case_count cases, const char *what) {
    if (!cases.count)
        return;
    add_words(gate, vb_phrase("%zu %s", cases.count, what).text);
    if (cases.first && cases.count > 1)
        VB_EXTEND(gate->unjudged.text, " (%s and %zu more)", cases.first, cases.count - 1);
    else if (cases.first)
        VB_EXTEND(gate->unjudged.text, " (%s)", cases.first);
}

// Returns KIND_COUNT for a case that was judged.
static enum unjudged_kind kind_of(const struct vb_judgement *judgement) {
    static const enum unjudged_kind kinds[VB_ABSENCE_COUNT] = {
        [VB_ABSENCE_NONE] = INCOMPARABLE, [VB_ABSENCE_LOST] = LOST,  [VB_ABSENCE_FAULT] = FAULTY,
        [VB_ABSENCE_SKIPPED] = SKIPPED,   [VB_ABSENCE_GAINED] = NEW, [VB_ABSENCE_OLD_FAULT] = FAULTY};
    if (judgement->output_changed || judgement->output_differs)
        return CHANGED;
    if (judgement->verdict == VB_INCONCLUSIVE)
        return UNDECIDED;
    if (judgement->verdict != VB_INCOMPARABLE || judgement->regression)
        return KIND_COUNT;
    // No device runs every built-in case, but a user's shader is there because it is meant to run.
    if (judgement->absence == VB_ABSENCE_SKIPPED && vb_id_matches(judgement->id, "shader"))
        return SKIPPED_SHADER;
    return kinds[judgement->absence];
}

// Returns whether most of the comparison's cases are excused, so that the others say too little.
static bool count_comparison(struct vb_gate *gate, struct case_count *kinds,
                             const struct vb_comparison *comparison) {
    size_t excused = comparison->only_new.count;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct vb_judgement *judgement = &comparison->list[i];
        enum unjudged_kind kind = kind_of(judgement);
        gate->regressions += judgement->regression;
        gate->changed += judgement->output_changed;
        if (kind == KIND_COUNT)
            continue;
        count_case(&kinds[kind], judgement->id);
        excused += kind >= FIRST_EXCUSED;
        // Its output may only have rounded differently, but its time must still be decided.
        gate->incomplete |= kind == CHANGED && judgement->verdict >= VB_INCONCLUSIVE;
    }
    for (size_t i = 0; i < comparison->only_old.count; i++)
        count_case(&kinds[MISSING], comparison->only_old.list[i]);
    kinds[NEW].count += comparison->only_new.count;
    return 2 * excused > comparison->count + comparison->only_new.count;
}

struct vb_gate vb_gate_of_comparisons(const struct vb_comparison *comparisons, size_t count) {
    static const char *const words[KIND_COUNT] = {
        [LOST] = "measured before and now skipped",
        [MISSING] = "missing from the new run",
        [CHANGED] = "with a changed output",
        [UNDECIDED] = "undecided",
        [FAULTY] = "wrong or failed, with no earlier figure",
        [INCOMPARABLE] = "that could not be compared",
        [SKIPPED_SHADER] = "of your shaders skipped on both sides",
        [SKIPPED] = "skipped on both sides",
        [NEW] = "new, with no earlier figure",
    };
    struct vb_gate gate = {0};
    struct case_count kinds[KIND_COUNT] = {0};
    bool too_few = false, has_cases = count > 0;
    for (size_t i = 0; i < count; i++) {
        too_few |= count_comparison(&gate, kinds, &comparisons[i]);
        has_cases &= comparisons[i].count > 0;
    }
    for (enum unjudged_kind kind = 0; kind < KIND_COUNT; kind++) {
        if (kind >= FIRST_EXCUSED)
            kinds[kind].first = NULL;
        else if (kind != CHANGED && kinds[kind].count)
            gate.incomplete = true;
        add_cases(&gate, kinds[kind], words[kind]);
    }
    if (!has_cases)
        add_words(&gate, "the sides share no case");
    else if (too_few)
        add_words(&gate, "fewer than half of the cases ran on both sides");
    for (size_t i = 0; i < count; i++)
        for (size_t d = 0; d < comparisons[i].doubts.count; d++) {
            add_words(&gate, comparisons[i].doubts.list[d]);
            gate.doubtful = true;
        }
    gate.incomplete |= too_few || !has_cases || gate.doubtful;
    gate.lost = kinds[LOST].count;
    gate.differing = kinds[CHANGED].count;
    return gate;
}

struct vb_gate vb_gate_of_run(const struct vb_result *result) {
    struct vb_gate gate = {0};
    struct case_count skipped = {0}, suspect = {0};
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        gate.regressions += vb_record_broken(record);
        if (record->status == VB_SKIPPED)
            count_case(&skipped, record->id);
        if (record->status == VB_UNCHECKED && record->details.warnings.count)
            count_case(&suspect, record->id);
    }
    add_cases(&gate, skipped, vb_phrase("of %zu skipped", result->record_count).text);
    add_cases(&gate, suspect, "unchecked, with a warning about the output");
    if (!result->complete)
        add_words(&gate, "the run was not completed");
    const struct vb_device_info *device = &result->header.device;
    gate.doubtful = device->failed_drivers.count && vb_device_is_software(device) &&
                    !result->header.selection.device_chosen;
    if (gate.doubtful)
        add_words(&gate, "a driver did not load, and the run used a software device");
    gate.incomplete = gate.unjudged.text[0];
    return gate;
}

static void check_side(struct vb_comparison *comparison, const char *side,
                       const struct vb_string_list *failed, const struct vb_string_list *others) {
    for (size_t i = 0; i < VB_MIN(failed->count, MOST_DRIVERS); i++) {
        bool is_shared = false;
        for (size_t j = 0; j < VB_MIN(others->count, MOST_DRIVERS); j++)
            is_shared |= !strcmp(failed->list[i], others->list[j]);
        if (!is_shared)
            vb_string_list_add(&comparison->doubts, "a driver did not load %s: %s", side, failed->list[i]);
    }
}

void vb_gate_check_drivers(struct vb_comparison *comparison, const struct vb_result *old,
                           const struct vb_result *new) {
    const struct vb_string_list *before = &old->header.device.failed_drivers;
    const struct vb_string_list *after = &new->header.device.failed_drivers;
    check_side(comparison, comparison->live ? "on side A" : "in the old run", before, after);
    check_side(comparison, comparison->live ? "on side B" : "in the new run", after, before);
}
