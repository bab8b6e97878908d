#include "report/summary/parts.h"
#include "result/ceiling.h"

struct vb_summary_share vb_summary_share_of(const struct vb_headline *headline,
                                            const struct vb_result *result, const struct vb_record *record) {
    const struct vb_device_info *device = &result->header.device;
    const struct vb_record *ceiling = vb_ceiling_case(result, record);
    struct vb_summary_share share = {.bound = vb_headline_limit(headline, device)};
    share.of_limit = share.bound > 0;
    if (!share.of_limit && ceiling)
        share.bound = vb_record_rate(ceiling);
    if (share.bound <= 0)
        return share;
    share.share = vb_record_rate(record) / share.bound;
    // What is normal is known only for a GPU that the case fills.
    if (!vb_device_is_software(device) && vb_headline_fills_device(headline, record))
        share.lowest = headline->low_share;
    // Such a limit counts lanes that serve only the instructions that the compiler can pair.
    if (device->hardware.dual_issue && !strcmp(headline->limit, "f32"))
        share.lowest /= 2;
    return share;
}
