#include "findings/findings.h"

#include "base/stats.h"
#include "result/ceiling.h"

void vb_findings_derive(struct vb_result *result) {
    vb_header_clear_findings(&result->header);
    vb_derive_startup(result);
    vb_derive_pipeline(result);
    vb_derive_dispatch(result);
    vb_derive_offload(result);
    vb_derive_subgroup(result);
    vb_derive_atomic(result);
    vb_derive_scaling(result);
    vb_derive_memory(result);
    vb_ceilings_find(result);
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_record *record = &result->records[i];
        const struct vb_record *ceiling = vb_ceiling_case(result, record);
        VB_COPY(record->details.ceiling.id, ceiling ? ceiling->id : "");
        record->details.ceiling.share = vb_round5(vb_ceiling_share(result, record));
    }
}
