#include "findings/findings.h"

void vb_derive_memory(struct vb_result *result) {
    (void)result;
}
