#include "report/summary/parts.h"

struct vb_phrase vb_summary_clip(const char *text, size_t columns) {
    if (vb_text_width(text) <= columns)
        return vb_phrase("%s", text);
    size_t end = 0;
    for (size_t used = 0; used + strlen("...") < columns || vb_continues_character(text[end]); end++)
        used += !vb_continues_character(text[end]);
    return vb_phrase("%.*s...", (int)end, text);
}
