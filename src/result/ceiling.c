#include "result/ceiling.h"

#include "result/legacy.h"

#include <math.h>
#include <stdlib.h>

// Two working sets within this factor count as the same size.
#define SAME_SIZE 1.1

// With fewer chains than this most of a large GPU may be idle, and the rate is no peak. But a GPU that takes
// this long over them is a small one, and they fill it: no chain by itself is so slow.
#define ENOUGH_CHAINS VB_MIB
#define ENOUGH_TIME (5 * VB_MS)

struct candidate {
    double work, rate;
    size_t number; // its index among the records, plus one; 0 for no case
};

// The cases that may be the bound of one ceiling, as a tree that finds the fastest in any range of sizes.
// The leaves are nodes[count .. 2 * count), sorted by work, and node i is the faster of 2 * i and 2 * i + 1.
struct candidates {
    struct candidate *nodes;
    size_t count;
};

static bool fills_device(const struct vb_result *result, const struct vb_record *record) {
    return vb_id_number(record->id, "n") >= ENOUGH_CHAINS ||
           vb_record_figure(record, NULL).median >= ENOUGH_TIME ||
           vb_device_is_software(&result->header.device);
}

static int by_work(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    return (a->work > b->work) - (a->work < b->work);
}

static struct candidate faster(struct candidate a, struct candidate b) {
    bool b_wins = b.rate > a.rate || (b.rate == a.rate && b.number < a.number);
    return b_wins ? b : a;
}

// `nodes` has room for twice the number of records.
static struct candidates collect(const struct vb_result *result, const struct vb_ceiling *ceiling,
                                 struct candidate *nodes) {
    size_t count = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        double rate = vb_id_selects(record->id, ceiling->bound) ? vb_record_rate(record) : 0;
        if (rate > 0 && (ceiling->same_size || fills_device(result, record)))
            nodes[count++] = (struct candidate){record->work, rate, i + 1};
    }
    qsort(nodes, count, sizeof *nodes, by_work);
    for (size_t i = 0; i < count; i++)
        nodes[count + i] = nodes[i];
    for (size_t i = count; i-- > 1;)
        nodes[i] = faster(nodes[2 * i], nodes[2 * i + 1]);
    return (struct candidates){nodes, count};
}

// Returns the first leaf with at least this much work.
static size_t first_leaf(const struct candidates *candidates, double work) {
    size_t low = candidates->count, high = 2 * candidates->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (candidates->nodes[middle].work < work)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t fastest_between(const struct candidates *candidates, double least_work, double most_work) {
    struct candidate best = {0};
    size_t first = first_leaf(candidates, least_work),
           end = first_leaf(candidates, nextafter(most_work, INFINITY));
    for (; first < end; first /= 2, end /= 2) {
        if (first % 2)
            best = faster(best, candidates->nodes[first++]);
        if (end % 2)
            best = faster(best, candidates->nodes[--end]);
    }
    return best.number;
}

bool vb_ceilings_find(struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++)
        result->records[i].ceiling_number = 0;
    struct candidate *nodes = calloc(2 * result->record_count + 1, sizeof *nodes);
    if (!nodes)
        return false;
    // The first ceiling that selects a case applies, so it is taken last.
    struct vb_traits traits = vb_result_traits(result);
    for (size_t c = traits.ceilings.count; c--;) {
        const struct vb_ceiling *ceiling = &traits.ceilings.list[c];
        struct candidates candidates = collect(result, ceiling, nodes);
        double factor = ceiling->same_size ? SAME_SIZE : INFINITY;
        for (size_t i = 0; i < result->record_count; i++) {
            struct vb_record *record = &result->records[i];
            if (vb_id_selects(record->id, ceiling->cases) && vb_record_rate(record) > 0)
                record->ceiling_number =
                    fastest_between(&candidates, record->work / factor, record->work * factor);
        }
    }
    free(nodes);
    return true;
}

const struct vb_record *vb_ceiling_case(const struct vb_result *result, const struct vb_record *record) {
    return record->ceiling_number ? &result->records[record->ceiling_number - 1] : NULL;
}

double vb_ceiling_share(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_record *ceiling = vb_ceiling_case(result, record);
    return ceiling ? vb_record_rate(record) / vb_record_rate(ceiling) : 0;
}
