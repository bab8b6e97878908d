#include "findings/findings.h"

void vb_derive_subgroup(struct vb_result *result) {
    (void)result;
}
