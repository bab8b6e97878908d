#include "report/headline.h"

#include "base/random.h"
#include "result/legacy.h"

#include <stdlib.h>
#include <string.h>

// A gain over every smaller size that is less than this, beyond the noise, counts as having levelled off.
#define RISING 1.1

// A device that takes this long over a case is filled by it, however little work that is.
#define FILLING_TIME (2 * VB_MS)

// A working set below this may be served largely from a cache.
#define BEYOND_CACHES (256.0 * VB_MIB)

void vb_headlines_add(struct vb_headlines *headlines, const struct vb_result *result) {
    struct vb_traits traits = vb_result_traits(result);
    for (size_t i = 0; i < traits.headlines.count && headlines->count < VB_MAX_TRAITS; i++) {
        const struct vb_headline *headline = vb_legacy_headline(&traits.headlines.list[i]);
        bool known = false;
        for (size_t j = 0; j < headlines->count; j++)
            known |= !strcmp(headlines->list[j]->label, headline->label);
        if (known)
            continue;
        size_t at = headlines->count++;
        for (; at && headlines->list[at - 1]->position > headline->position; at--)
            headlines->list[at] = headlines->list[at - 1];
        headlines->list[at] = headline;
    }
}

struct vb_headlines vb_headlines_of(const struct vb_result *result) {
    struct vb_headlines headlines = {0};
    vb_headlines_add(&headlines, result);
    return headlines;
}

static bool is_better(const struct vb_headline *headline, const struct vb_record *a,
                      const struct vb_record *b) {
    double rate_a = vb_record_rate(a), rate_b = vb_record_rate(b);
    if (headline->bandwidth && rate_a > 0 && rate_b > 0 && a->work != b->work)
        return a->work > b->work;
    return rate_a > rate_b;
}

const struct vb_record *vb_headline_case(const struct vb_headline *headline, const struct vb_result *result) {
    const struct vb_record *best = NULL;
    for (size_t i = 0; i < result->record_count; i++) {
        const struct vb_record *record = &result->records[i];
        if (vb_id_selects(record->id, headline->cases) && (!best || is_better(headline, record, best)))
            best = record;
    }
    return best;
}

uint64_t vb_work_hash(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_sampling *sampling = &result->header.sampling;
    char key[VB_ID_SIZE + 48];
    VB_FORMAT(key, "%d %d %u %u %s", sampling->cold_cache, sampling->has_memory_type,
              (unsigned)sampling->memory_type, record->revision, record->id);
    return vb_hash(0, key, strlen(key));
}

const struct vb_record *vb_same_work(const struct vb_result *result, uint64_t work) {
    for (size_t i = 0; i < result->record_count; i++)
        if (vb_work_hash(result, &result->records[i]) == work && vb_record_rate(&result->records[i]) > 0)
            return &result->records[i];
    return NULL;
}

struct vb_headline_entry vb_headline_entry(const struct vb_headline *headline,
                                           const struct vb_result *result) {
    const struct vb_record *record = vb_headline_case(headline, result);
    if (!record || vb_record_rate(record) <= 0)
        return (struct vb_headline_entry){0};
    return (struct vb_headline_entry){record, vb_work_hash(result, record)};
}

static int entry_order(const void *left, const void *right) {
    const struct vb_headline_entry *a = left, *b = right;
    return (a->work > b->work) - (a->work < b->work);
}

struct vb_headline_entry vb_headline_commonest(struct vb_headline_entry *entries, size_t count) {
    struct vb_headline_entry best = {0};
    size_t most = 0;
    if (count)
        qsort(entries, count, sizeof *entries, entry_order);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end].work == entries[first].work)
            end++;
        const struct vb_record *record = entries[first].record;
        if (!record || end - first < most)
            continue;
        if (!best.record || end - first > most || record->work > best.record->work) {
            best = entries[first];
            most = end - first;
        }
    }
    return best;
}

// Sizes within a factor of 2, such as 4095 and 4096, count as one.
bool vb_headline_is_rising(const struct vb_headline *headline, const struct vb_result *result,
                           const struct vb_record *record) {
    bool smaller_ran = false, larger_was_skipped = false;
    double rate = vb_record_rate(record), spread = vb_record_figure(record, NULL).spread;
    for (const struct vb_record *other = result->records; other < result->records + result->record_count;
         other++) {
        if (!vb_same_kernel(other->id, record->id) || !vb_id_selects(other->id, headline->cases))
            continue;
        bool ran = vb_record_rate(other) > 0;
        if (other->work >= 2 * record->work) {
            if (ran)
                return false;
            larger_was_skipped = true;
        } else if (ran && 2 * other->work <= record->work) {
            double noise = (spread + vb_record_figure(other, NULL).spread) / 2;
            if (rate <= vb_record_rate(other) * (RISING + noise))
                return false;
            smaller_ran = true;
        }
    }
    return rate > 0 && (smaller_ran || larger_was_skipped);
}

bool vb_headline_fills_device(const struct vb_headline *headline, const struct vb_record *record) {
    return record->work >= headline->full_work || vb_record_figure(record, NULL).median >= FILLING_TIME;
}

bool vb_headline_may_be_cached(const struct vb_headline *headline, const struct vb_result *result,
                               const struct vb_record *record) {
    return headline->bandwidth && record->work < BEYOND_CACHES && !result->header.sampling.cold_cache;
}

// Returns the bytes that the PCIe link carries one way in a second.
static double link_limit(const struct vb_device_info *device) {
    // Generations 1 and 2 send 8 bits as 10, and the next three send 128 as 130.
    static const double lane_bits[] = {
        0, 2.5e9 * 0.8, 5e9 * 0.8, 8e9 * 128 / 130, 16e9 * 128 / 130, 32e9 * 128 / 130};
    const struct vb_device_sensors *sensors = &device->sensors;
    if (strcmp(device->type, "discrete") || sensors->pcie_generation >= VB_COUNT(lane_bits))
        return 0;
    return lane_bits[sensors->pcie_generation] / 8 * (double)sensors->pcie_width;
}

double vb_headline_limit(const struct vb_headline *headline, const struct vb_device_info *device) {
    if (!strcmp(headline->limit, "f32"))
        return device->hardware.f32_limit;
    if (!strcmp(headline->limit, "bandwidth"))
        return device->hardware.bandwidth_limit;
    return strcmp(headline->limit, "link") ? 0 : link_limit(device);
}
