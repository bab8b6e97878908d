#include "report/escape.h"

#include <string.h>

// Adds the character at `at`, or "?" for a control character, C1 included. Returns its last byte.
static const char *add_character(struct vb_text *out, const char *at) {
    unsigned char first = (unsigned char)at[0];
    bool c1 = first == 0xc2 && ((unsigned char)at[1] & 0xe0) == 0x80;
    vb_text_append(out, first < 0x20 || first == 0x7f || c1 ? "?" : at, 1);
    return at + c1;
}

void vb_add_xml(struct vb_text *out, const char *text) {
    for (const char *at = text; *at; at++)
        if (strchr("&<>\"'", *at))
            vb_text_add(out, "&#%d;", *at);
        else
            at = add_character(out, at);
}

void vb_add_markdown(struct vb_text *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|#~&!$@", *at))
            vb_text_append(out, "\\", 1);
        at = add_character(out, at);
    }
}

void vb_add_csv(struct vb_text *out, const char *text) {
    char first = text[strspn(text, " ")];
    vb_text_add(out, "\"%s", first && strchr("=+-@", first) ? "'" : "");
    for (const char *at = text; *at; at++) {
        if (*at == '"')
            vb_text_append(out, "\"", 1);
        at = add_character(out, at);
    }
    vb_text_append(out, "\"", 1);
}
