#include "findings/findings.h"

void vb_derive_dispatch(struct vb_result *result) {
    (void)result;
}
