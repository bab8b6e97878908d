#include "report/page.h"

#include <string.h>

size_t vb_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += !vb_continues_character(*text);
    return width;
}

void vb_page_add(struct vb_page *page, enum vb_style style, const char *format, ...) {
    static const char *const codes[] = {"", "1", "2", "31", "33"};
    char text[1024];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    bool styled = page->colour && style != VB_PLAIN;
    if (styled)
        vb_text_add(&page->text, "\033[%sm", codes[style]);
    for (const char *at = text; *at;)
        at = vb_text_add_printable(&page->text, at);
    if (styled)
        vb_text_add(&page->text, "\033[0m");
}

void vb_page_pad(struct vb_page *page, size_t spaces) {
    vb_text_add(&page->text, "%*s", (int)spaces, "");
}

void vb_page_newline(struct vb_page *page) {
    while (page->text.length && page->text.data[page->text.length - 1] == ' ')
        page->text.length--;
    vb_text_add(&page->text, "\n");
}

// Returns how many bytes of `text` go on a line of `width` characters. It breaks at a space if there is one.
static size_t line_length(const char *text, size_t width) {
    size_t end = 0, space = 0;
    for (size_t used = 0; text[end] && (used < width || vb_continues_character(text[end])); end++) {
        used += !vb_continues_character(text[end]);
        if (text[end + 1] == ' ')
            space = end + 1;
    }
    return text[end] && space ? space : end;
}

void vb_page_wrap(struct vb_page *page, enum vb_style style, size_t used, size_t indent, const char *text) {
    do {
        size_t length = line_length(text, VB_COLUMNS - indent);
        vb_page_pad(page, indent - VB_MIN(used, indent));
        vb_page_add(page, style, "%.*s", (int)length, text);
        vb_page_newline(page);
        text += length + strspn(text + length, " ");
        used = 0;
    } while (*text);
}

void vb_page_paragraph(struct vb_page *page, enum vb_style style, const char *label, size_t indent,
                       const char *format, ...) {
    char text[2048];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    size_t used = vb_text_width(label);
    vb_page_add(page, VB_PLAIN, "%s", label);
    // A label that reaches the text's column gets a line to itself.
    if (used >= indent && strspn(label, " ") < used) {
        vb_page_newline(page);
        used = 0;
    }
    vb_page_wrap(page, style, used, indent, text);
}
