#include "report/headline.h"

#include "base/match.h"
#include "result/id.h"

// A gain over every smaller size that is less than this, beyond the noise, counts as having levelled off.
#define RISING 1.1

const struct vb_headline vb_headlines[] = {
    {"memory read", "memory/read/*", true},
    {"memory copy", "memory/copy/*", true},
    {"upload", "memory/upload/*", true},
    {"download", "memory/download/*", true},
    {"f32 multiply-add", "alu/fma/type=f32,*", false},
    {"f16 multiply-add", "alu/fma/type=f16,*", false},
    {"f64 multiply-add", "alu/fma/type=f64,*", false},
    {"i8 dot product", "alu/dot/type=i8,*", false},
    {"f32 matmul", "matmul/*/type=f32,*", false, "of the f32 multiply-add peak"},
    {"f16 matmul", "matmul/tiled/type=f16,*", false, "of the f32 multiply-add peak"},
    {"f64 matmul", "matmul/*/type=f64,*", false, "of the f64 multiply-add peak"},
    {"f16 coopmat matmul", "matmul/coopmat/type=f16,*", false, "of the f16 cooperative-matrix peak"},
    {"i8 coopmat matmul", "matmul/coopmat/type=i8,*", false, "of the i8 cooperative-matrix peak"},
    {"f32 sum by shuffles", "reduce/shuffle/type=f32,op=sum,*", true, "of memory read at that size"},
    {"u32 atomic add", "atomic/global/type=u32,op=add,addresses=1048576,*", false},
    {0},
};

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
        if (vb_glob(headline->pattern, record->id) && (!best || is_better(headline, record, best)))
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
        if (!vb_same_kernel(other->id, record->id) || !vb_glob(headline->pattern, other->id))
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
