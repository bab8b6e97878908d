#include "findings/findings.h"

void vb_derive_startup(struct vb_result *result) {
    (void)result;
}
