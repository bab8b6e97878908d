#include "base/error.h"

#include "base/text.h"

void vb_error_set(struct vb_error *error, enum vb_code code, const char *format, ...) {
    struct vb_error next = {.code = code};
    va_list args;
    va_start(args, format);
    vb_vformat(next.message, sizeof next.message, format, args);
    va_end(args);
    *error = next;
}
