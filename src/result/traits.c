#include "result/legacy.h"

struct vb_traits vb_result_traits(const struct vb_result *result) {
    struct vb_traits traits = result->header.has_traits ? result->header.traits : vb_legacy_traits;
    traits.ceilings.count = VB_MIN(traits.ceilings.count, VB_MAX_TRAITS);
    traits.headlines.count = VB_MIN(traits.headlines.count, VB_MAX_TRAITS);
    traits.charts.count = VB_MIN(traits.charts.count, VB_MAX_TRAITS);
    traits.metric_orders.count = VB_MIN(traits.metric_orders.count, VB_MAX_TRAITS);
    return traits;
}
