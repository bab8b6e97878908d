#include "compare/comparison.h"

#include <stdlib.h>
#include <string.h>

const char *const vb_verdict_names[] = {"slower", "faster", "same", "inconclusive", "incomparable"};

struct vb_judgement *vb_comparison_add(struct vb_comparison *comparison, const char *id) {
    struct vb_judgement *grown = vb_grow(comparison->list, comparison->count, sizeof *grown);
    if (!grown)
        return NULL;
    comparison->list = grown;
    VB_COPY(grown[comparison->count].id, id);
    return &grown[comparison->count++];
}

// What broke, what is slower, what may be, the same, the faster, and what cannot be compared.
static int rank(const struct vb_judgement *judgement) {
    static const int ranks[] = {
        [VB_SLOWER] = 1, [VB_INCONCLUSIVE] = 2, [VB_SAME] = 3, [VB_FASTER] = 4, [VB_INCOMPARABLE] = 5};
    return judgement->regression && judgement->ratio <= 0 ? 0 : ranks[judgement->verdict];
}

static int worst_first(const void *left, const void *right) {
    const struct vb_judgement *a = left, *b = right;
    if (rank(a) != rank(b))
        return rank(a) - rank(b);
    return a->ratio != b->ratio ? (a->ratio < b->ratio) - (a->ratio > b->ratio) : strcmp(a->id, b->id);
}

void vb_comparison_sort(struct vb_comparison *comparison) {
    if (comparison->count)
        qsort(comparison->list, comparison->count, sizeof *comparison->list, worst_first);
}

size_t vb_comparison_regressions(const struct vb_comparison *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->count; i++)
        count += comparison->list[i].regression;
    return count;
}

void vb_comparison_free(struct vb_comparison *comparison) {
    vb_text_free(&comparison->differences);
    vb_text_free(&comparison->only_old);
    vb_text_free(&comparison->only_new);
    free(comparison->list);
    *comparison = (struct vb_comparison){0};
}
