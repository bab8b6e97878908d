#include "findings/findings.h"

void vb_derive_pipeline(struct vb_result *result) {
    (void)result;
}
