#include "findings/findings.h"

void vb_derive_atomic(struct vb_result *result) {
    (void)result;
}
