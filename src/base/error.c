#include "base/error.h"

#include "base/text.h"

#include <string.h>

VB_PRINTF(3, 0)
static void set(struct vb_error *error, enum vb_code code, const char *format, va_list args) {
    struct vb_error next = {.code = code};
    vb_vformat(next.message, sizeof next.message, format, args);
    *error = next;
}

void vb_error_set(struct vb_error *error, enum vb_code code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    set(error, code, format, args);
    va_end(args);
}

void vb_error_set_first(struct vb_error *error, enum vb_code code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    if (error->code == VB_OK)
        set(error, code, format, args);
    va_end(args);
}

void vb_error_vskip(struct vb_error *error, const char *cause, const char *detail, va_list args) {
    char text[sizeof error->message];
    vb_vformat(text, sizeof text, detail, args);
    vb_error_set(error, VB_ERR_SKIP, "%s%s%s", cause, text[0] ? ": " : "", text);
    error->cause_length = text[0] ? strlen(cause) : 0;
}

void vb_error_skip(struct vb_error *error, const char *cause, const char *detail, ...) {
    va_list args;
    va_start(args, detail);
    vb_error_vskip(error, cause, detail, args);
    va_end(args);
}
