#include "findings/ceiling.h"

#include "base/match.h"
#include "base/stats.h"
#include "result/id.h"

#include <math.h>
#include <string.h>

// A rate in bytes depends on the working set, so its ceiling must have nearly the same.
#define SAME_WORKING_SET 1.1

// With fewer chains than this most of a large GPU may be idle, and the rate is no peak. But a GPU that takes
// this long over them is a small one, and they fill it: no chain by itself is so slow.
#define ENOUGH_CHAINS VB_MIB
#define ENOUGH_TIME (5 * VB_MS)

static bool same_working_set(const struct vb_result *result, const struct vb_record *ceiling,
                             const struct vb_record *record) {
    (void)result;
    return fabs(log(ceiling->work / record->work)) <= log(SAME_WORKING_SET);
}

static bool fills_device(const struct vb_result *result, const struct vb_record *ceiling,
                         const struct vb_record *record) {
    (void)record;
    return vb_id_number(ceiling->id, "n") >= ENOUGH_CHAINS ||
           vb_record_figure(ceiling, NULL).median >= ENOUGH_TIME ||
           vb_device_is_software(&result->header.device);
}

// The first that matches a case applies. matmul/tiled sums f16 in f32, on the f32 units.
static const struct {
    const char *cases, *ceilings;
    bool (*bounds)(const struct vb_result *, const struct vb_record *ceiling, const struct vb_record *);
} rules[] = {
    {"matmul/*/type=f64,*", "alu/fma/type=f64,*", fills_device},
    {"matmul/coopmat*/type=f16,*", "alu/coopmat/type=f16,*", fills_device},
    {"matmul/coopmat*/type=i8,*", "alu/coopmat/type=i8,*", fills_device},
    {"matmul/coopmat*/type=bf16,*", "alu/coopmat/type=bf16,*", fills_device},
    {"matmul/coopmat*/type=e4m3,*", "alu/coopmat/type=e4m3,*", fills_device},
    {"matmul/coopmat*/type=e5m2,*", "alu/coopmat/type=e5m2,*", fills_device},
    {"matmul/tiled/type=i8,*", "alu/dot/type=i8,*", fills_device},
    {"matmul/naive/*", "alu/fma/type=f32,*", fills_device},
    {"matmul/tiled/*", "alu/fma/type=f32,*", fills_device},
    {"reduce/*", "memory/read/*", same_working_set},
    {"scaling/sum/*", "memory/read/*", same_working_set},
};

const struct vb_record *vb_ceiling_case(const struct vb_result *result, const struct vb_record *record) {
    size_t rule = 0;
    while (rule < VB_COUNT(rules) && !vb_glob(rules[rule].cases, record->id))
        rule++;
    if (rule == VB_COUNT(rules) || vb_record_rate(record) <= 0)
        return NULL;
    const struct vb_record *best = NULL;
    for (const struct vb_record *other = result->records; other < result->records + result->record_count;
         other++)
        if (vb_glob(rules[rule].ceilings, other->id) &&
            vb_record_rate(other) > (best ? vb_record_rate(best) : 0) &&
            rules[rule].bounds(result, other, record))
            best = other;
    return best;
}

double vb_ceiling_share(const struct vb_result *result, const struct vb_record *record) {
    const struct vb_record *ceiling = vb_ceiling_case(result, record);
    return ceiling ? vb_record_rate(record) / vb_record_rate(ceiling) : 0;
}

void vb_ceilings_attach(struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_record *record = &result->records[i];
        const struct vb_record *ceiling = vb_ceiling_case(result, record);
        if (!ceiling)
            continue;
        VB_COPY(record->details.ceiling.id, ceiling->id);
        record->details.ceiling.share = vb_round5(vb_ceiling_share(result, record));
    }
}
