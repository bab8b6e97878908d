#include "result/legacy.h"

#include <string.h>

// Those versions said only in a metric's note that the host's clock had stood in for the device's.
static void upgrade_metric(struct vb_metric *metric) {
    static const char by_host[] = "timed by the host's clock";
    metric->by_host |= metric->clock == VB_CLOCK_HOST && !strncmp(metric->note, by_host, strlen(by_host));
}

void vb_legacy_upgrade(struct vb_result *result) {
    for (size_t i = 0; i < result->record_count; i++)
        for (size_t m = 0; m < result->records[i].metric_count; m++)
            upgrade_metric(&result->records[i].metrics[m]);
}
