#include "result/ceiling.h"

#include "result/legacy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Two working sets within this factor count as the same size.
#define SAME_SIZE 1.1

// With fewer chains than this most of a large GPU may be idle, and the rate is no peak. But a GPU that takes
// this long over them is a small one, and they fill it: no chain by itself is so slow.
#define ENOUGH_CHAINS VB_MIB
#define ENOUGH_TIME (5 * VB_MS)

struct candidate {
    const struct vb_record *record;
    double rate;
};

static bool fills_device(const struct vb_result *result, const struct vb_record *record) {
    return vb_id_number(record->id, "n") >= ENOUGH_CHAINS ||
           vb_record_figure(record, NULL).median >= ENOUGH_TIME ||
           vb_device_is_software(&result->header.device);
}

static int by_work(const void *left, const void *right) {
    const struct vb_record *a = *(struct vb_record *const *)left, *b = *(struct vb_record *const *)right;
    return (a->work > b->work) - (a->work < b->work);
}

// Of two equal rates, the earlier case wins.
static bool is_faster(struct candidate a, struct candidate b) {
    return a.rate > b.rate || (a.rate == b.rate && a.record < b.record);
}

// The cases come in rising order of work, so the range of sizes that may bound them only moves up.
// queue[first .. end) holds the bounds in that range that no later one beats, so its first is the fastest.
static void apply(struct vb_result *result, const struct vb_ceiling *ceiling, struct vb_record **sorted,
                  struct candidate *queue) {
    double factor = ceiling->same_size ? SAME_SIZE : INFINITY;
    size_t first = 0, end = 0, next = 0;
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_record *record = sorted[i];
        if (!vb_id_selects(record->id, ceiling->cases) || vb_record_rate(record) <= 0)
            continue;
        for (; next < result->record_count && sorted[next]->work <= record->work * factor; next++) {
            struct candidate bound = {sorted[next]};
            bound.rate = vb_id_selects(bound.record->id, ceiling->bound) ? vb_record_rate(bound.record) : 0;
            if (bound.rate <= 0 || (!ceiling->same_size && !fills_device(result, bound.record)))
                continue;
            while (end > first && is_faster(bound, queue[end - 1]))
                end--;
            queue[end++] = bound;
        }
        while (first < end && queue[first].record->work < record->work / factor)
            first++;
        record->ceiling_number = first < end ? (size_t)(queue[first].record - result->records) + 1 : 0;
    }
}

const char *vb_slowest_stage(const struct vb_record *record, const char *stages) {
    const char *slowest = NULL;
    double longest = 0;
    for (struct vb_word name; vb_next_word(&stages, " ", &name);) {
        double ns = vb_record_figure(record, name.text).median;
        if (!(ns > 0))
            return NULL;
        if (ns > longest) {
            longest = ns;
            slowest = vb_record_find(record, name.text)->name;
        }
    }
    return slowest;
}

static void apply_stages(struct vb_result *result, const struct vb_ceiling *ceiling) {
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_record *record = &result->records[i];
        if (vb_id_selects(record->id, ceiling->cases))
            record->ceiling_number = vb_slowest_stage(record, ceiling->stages) ? i + 1 : 0;
    }
}

bool vb_ceilings_find(struct vb_result *result) {
    struct vb_record **sorted = calloc(result->record_count + 1, sizeof(struct vb_record *));
    struct candidate *queue = calloc(result->record_count + 1, sizeof *queue);
    bool ok = sorted && queue;
    for (size_t i = 0; i < result->record_count; i++) {
        result->records[i].ceiling_number = 0;
        if (ok)
            sorted[i] = &result->records[i];
    }
    if (ok)
        qsort(sorted, result->record_count, sizeof(struct vb_record *), by_work);
    // The first ceiling that selects a case applies, so it is taken last.
    struct vb_traits traits = vb_result_traits(result);
    for (size_t i = traits.ceilings.count; ok && i > 0; i--) {
        const struct vb_ceiling *ceiling = &traits.ceilings.list[i - 1];
        if (ceiling->stages[0])
            apply_stages(result, ceiling);
        else
            apply(result, ceiling, sorted, queue);
    }
    free(sorted);
    free(queue);
    return ok;
}

const struct vb_record *vb_ceiling_named(const struct vb_result *result, const char *id) {
    for (size_t i = 0; i < result->ceilings.count; i++)
        if (!strcmp(result->ceilings.list[i].id, id))
            return &result->ceilings.list[i];
    return NULL;
}

double vb_roof_share(const struct vb_result *result, const struct vb_record *record,
                     const struct vb_roof *roof) {
    const struct vb_record *peak = roof->work > 0 ? vb_ceiling_named(result, roof->id) : NULL;
    if (!peak)
        return 0;
    double ns = vb_record_figure(record, NULL).median, peak_rate = vb_record_rate(peak);
    double share = ns > 0 && peak_rate > 0 ? roof->work / ns * VB_SECOND / peak_rate : 0;
    return isfinite(share) ? share : 0;
}

const struct vb_roof *vb_lowest_roof(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_roof *roofs[] = {&record->details.roofline.compute, &record->details.roofline.memory};
    const struct vb_roof *lowest = NULL;
    double largest = 0;
    for (size_t i = 0; i < VB_COUNT(roofs); i++) {
        double share = vb_roof_share(result, record, roofs[i]);
        if (roofs[i]->work > 0 && share <= 0)
            return NULL;
        if (share > largest) {
            lowest = roofs[i];
            largest = share;
        }
    }
    return lowest;
}

const char *vb_roofline_bound(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_roofline *roofline = &record->details.roofline;
    const struct vb_roof *lowest = vb_lowest_roof(result, record);
    if (!lowest || roofline->compute.work <= 0 || roofline->memory.work <= 0)
        return "";
    return lowest == &roofline->compute ? "compute" : "memory";
}

const struct vb_record *vb_ceiling_case(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_roof *roof = vb_lowest_roof(result, record);
    if (roof)
        return vb_ceiling_named(result, roof->id);
    return record->ceiling_number ? &result->records[record->ceiling_number - 1] : NULL;
}

const char *vb_ceiling_stage(const struct vb_result *result, const struct vb_record *record) {
    if (vb_ceiling_case(result, record) != record)
        return NULL;
    struct vb_traits traits = vb_result_traits(result);
    for (size_t i = 0; i < traits.ceilings.count; i++)
        if (vb_id_selects(record->id, traits.ceilings.list[i].cases))
            return vb_slowest_stage(record, traits.ceilings.list[i].stages);
    return NULL;
}

double vb_ceiling_share(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_roof *roof = vb_lowest_roof(result, record);
    if (roof)
        return vb_roof_share(result, record, roof);
    const struct vb_record *ceiling = vb_ceiling_case(result, record);
    const char *stage = vb_ceiling_stage(result, record);
    double share = 0;
    if (stage)
        share = vb_record_figure(record, stage).median / vb_record_figure(record, NULL).median;
    else if (ceiling)
        share = vb_record_rate(record) / vb_record_rate(ceiling);
    return isfinite(share) ? share : 0;
}
