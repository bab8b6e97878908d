#include "report/headline.h"

#include "base/match.h"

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
