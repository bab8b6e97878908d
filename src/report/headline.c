#include "report/headline.h"

#include "result/legacy.h"

#include <string.h>

// A gain over every smaller size that is less than this, beyond the noise, counts as having levelled off.
#define RISING 1.1

void vb_headlines_add(struct vb_headlines *headlines, const struct vb_result *result) {
    struct vb_traits traits = vb_result_traits(result);
    for (size_t i = 0; i < traits.headlines.count && headlines->count < VB_MAX_TRAITS; i++) {
        const struct vb_headline *headline = &traits.headlines.list[i];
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
