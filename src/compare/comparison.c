#include "compare/comparison.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const vb_verdict_names[] = {"slower", "faster", "same", "inconclusive", "incomparable"};

const char *const vb_absence_names[] = {"none", "lost", "fault", "skipped", "gained", "old_fault"};

enum vb_absence vb_absence_of(const struct vb_record *old, const struct vb_record *new) {
    if (vb_record_broken(new))
        return VB_ABSENCE_FAULT;
    if (vb_record_broken(old))
        return VB_ABSENCE_OLD_FAULT;
    if (vb_record_measured(old))
        return vb_record_measured(new) ? VB_ABSENCE_NONE : VB_ABSENCE_LOST;
    return vb_record_measured(new) ? VB_ABSENCE_GAINED : VB_ABSENCE_SKIPPED;
}

struct vb_judgement *vb_comparison_add(struct vb_comparison *comparison, const char *id) {
    struct vb_judgement *judgement = VB_APPEND(comparison->list, comparison->count, NULL);
    if (judgement)
        VB_COPY(judgement->id, id);
    return judgement;
}

bool vb_comparison_add_all(struct vb_comparison *comparison, const struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++) {
        if (!vb_comparison_add(comparison, result->records[i].id)) {
            comparison->count = 0;
            return false;
        }
        comparison->list[i].vendor_specific = result->records[i].vendor_specific;
    }
    return true;
}

void vb_judgement_reset(struct vb_judgement *judgement, enum vb_verdict verdict) {
    struct vb_judgement bare = {.vendor_specific = judgement->vendor_specific, .verdict = verdict};
    VB_COPY(bare.id, judgement->id);
    *judgement = bare;
}

bool vb_judgement_broken(const struct vb_judgement *judgement) {
    return judgement->regression && judgement->ratio <= 0;
}

// The order is: broken, with a changed output, slower, inconclusive, the same, faster, and incomparable.
static int rank(const struct vb_judgement *judgement) {
    static const int ranks[] = {
        [VB_SLOWER] = 1, [VB_INCONCLUSIVE] = 2, [VB_SAME] = 3, [VB_FASTER] = 4, [VB_INCOMPARABLE] = 5};
    if (vb_judgement_broken(judgement))
        return -1;
    return judgement->output_changed ? 0 : ranks[judgement->verdict];
}

static int worst_first(const void *left, const void *right) {
    const struct vb_judgement *a = left, *b = right;
    if (rank(a) != rank(b))
        return rank(a) - rank(b);
    if ((a->old_ns > 0) != (b->old_ns > 0)) // a figure that was lost matters more than one that never was
        return a->old_ns > 0 ? -1 : 1;
    return a->ratio != b->ratio ? (a->ratio < b->ratio) - (a->ratio > b->ratio) : strcmp(a->id, b->id);
}

void vb_comparison_sort(struct vb_comparison *comparison) {
    if (comparison->count)
        qsort(comparison->list, comparison->count, sizeof *comparison->list, worst_first);
}

static void tally_add(struct vb_tally *tally, const struct vb_judgement *judgement) {
    tally->regressions += judgement->regression;
    if (vb_judgement_broken(judgement)) {
        tally->broken++;
    } else if (judgement->output_changed) {
        tally->changed++;
        tally->undecided++;
    } else if (judgement->verdict == VB_INCOMPARABLE) {
        tally->verdicts[VB_INCOMPARABLE]++;
        tally->absences[judgement->absence]++;
        tally->undecided += judgement->absence != VB_ABSENCE_SKIPPED;
    } else {
        tally->verdicts[judgement->verdict]++;
        tally->undecided += judgement->verdict == VB_INCONCLUSIVE;
        tally->judged += judgement->verdict != VB_INCONCLUSIVE;
    }
    if (judgement->ratio <= 0)
        return;
    double logs = tally->ratios ? log(tally->mean) * (double)tally->ratios : 0;
    tally->mean = exp((logs + log(judgement->ratio)) / (double)++tally->ratios);
}

struct vb_tally vb_comparison_tally(const struct vb_comparison *comparison) {
    struct vb_tally tally = {0};
    for (size_t i = 0; i < comparison->count; i++)
        tally_add(&tally, &comparison->list[i]);
    return tally;
}

static int worst_family_first(const void *left, const void *right) {
    const struct vb_tally *a = left, *b = right;
    return a->mean != b->mean ? (a->mean < b->mean) - (a->mean > b->mean) : strcmp(a->family, b->family);
}

struct vb_tally *vb_comparison_families(const struct vb_comparison *comparison, size_t *count) {
    struct vb_tally *families = calloc(comparison->count + 1, sizeof *families);
    json_t *places = json_object();
    bool ok = families && places;
    *count = 0;
    for (size_t i = 0; ok && i < comparison->count; i++) {
        const char *id = comparison->list[i].id;
        char name[VB_ID_SIZE];
        VB_FORMAT(name, "%.*s", (int)vb_id_family_length(id), id);
        if (!json_object_get(places, name))
            ok = !json_object_set_new_nocheck(places, name, json_integer((json_int_t)(*count)++));
        struct vb_tally *family = &families[json_integer_value(json_object_get(places, name))];
        VB_COPY(family->family, name);
        tally_add(family, &comparison->list[i]);
    }
    json_decref(places);
    if (!ok) {
        free(families);
        *count = 0;
        return NULL;
    }
    qsort(families, *count, sizeof *families, worst_family_first);
    return families;
}

void vb_comparison_free(struct vb_comparison *comparison) {
    vb_string_list_free(&comparison->differences);
    vb_string_list_free(&comparison->only_old);
    vb_string_list_free(&comparison->only_new);
    vb_string_list_free(&comparison->doubts);
    free(comparison->list);
    *comparison = (struct vb_comparison){0};
}
