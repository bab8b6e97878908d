#include "findings/ceiling.h"

#include "base/match.h"
#include "base/stats.h"
#include "result/json.h"

#include <math.h>

// A rate in bytes depends on the working set, so its ceiling must have nearly the same.
#define SAME_WORKING_SET 1.1

// The first that matches a case applies. f16 matrices are summed in f32, on the f32 units.
static const struct {
    const char *cases, *ceilings;
    bool by_working_set;
} rules[] = {
    {"matmul/*/type=f64,*", "alu/fma/type=f64,*", false},
    {"matmul/naive/*", "alu/fma/type=f32,*", false},
    {"matmul/tiled/*", "alu/fma/type=f32,*", false},
    {"reduce/*", "memory/read/*", true},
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
            (!rules[rule].by_working_set || fabs(log(other->work / record->work)) <= log(SAME_WORKING_SET)))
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
        vb_record_detail(record, "ceiling", "case", json_string(ceiling->id));
        vb_record_detail(record, "ceiling", "share",
                         vb_json_number(vb_round5(vb_ceiling_share(result, record))));
    }
}
