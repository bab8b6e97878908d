#include "findings/findings.h"

void vb_derive_scaling(struct vb_result *result) {
    (void)result;
}
