#include "findings/findings.h"

void vb_derive_offload(struct vb_result *result) {
    (void)result;
}
