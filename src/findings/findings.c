#include "findings/findings.h"

#include "findings/ceiling.h"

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
    vb_ceilings_attach(result);
}
