#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Returns the number of bytes in a UTF-8 character that starts with `lead`.
static size_t character_length(unsigned char lead) {
    if (lead < 0xc0)
        return 1;
    if (lead < 0xe0)
        return 2;
    return lead < 0xf0 ? 3 : 4;
}

void vb_vformat(char *out, size_t size, const char *format, va_list args) {
    if (vsnprintf(out, size, format, args) < (int)size)
        return;
    size_t end = size - 1, last = end;
    while (last && vb_continues_character(out[--last]))
        continue;
    if (last + character_length((unsigned char)out[last]) > end)
        out[last] = '\0';
}

void vb_format(char *out, size_t size, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vb_vformat(out, size, format, args);
    va_end(args);
}

struct vb_phrase vb_phrase(const char *format, ...) {
    struct vb_phrase phrase;
    va_list args;
    va_start(args, format);
    vb_vformat(phrase.text, sizeof phrase.text, format, args);
    va_end(args);
    return phrase;
}

static bool reserve(struct vb_text *text, size_t extra) {
    if (!text->failed && text->length + extra >= text->capacity) {
        size_t capacity = 2 * (text->length + extra) + 64;
        char *data = realloc(text->data, capacity);
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

void vb_text_append(struct vb_text *text, const char *bytes, size_t length) {
    if (!reserve(text, length))
        return;
    memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void vb_text_vadd(struct vb_text *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);
    if (length >= 0 && reserve(text, (size_t)length))
        text->length += (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
    va_end(again);
}

void vb_text_add(struct vb_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vb_text_vadd(text, format, args);
    va_end(args);
}

static bool is_printable(uint32_t code) {
    static const uint32_t refused[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},
                                          {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x2069},
                                          {0xd800, 0xdfff}, {0xfffe, 0xffff}, {0x110000, UINT32_MAX}};
    for (size_t i = 0; i < VB_COUNT(refused) && code >= refused[i][0]; i++)
        if (code <= refused[i][1])
            return false;
    return true;
}

const char *vb_text_add_printable(struct vb_text *text, const char *at) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t code = (unsigned char)*at;
    size_t needed = character_length((unsigned char)*at), length = 1;
    bool leads = code < 0x80 || (code >= 0xc0 && code < 0xf8);
    code &= 0xffU >> needed;
    for (; leads && length < needed && vb_continues_character(at[length]); length++)
        code = code << 6 | (at[length] & 0x3f);
    bool shown = leads && length == needed && code >= least[needed] && is_printable(code);
    vb_text_append(text, shown ? at : "?", shown ? length : 1);
    return at + length;
}

const char *vb_text_string(const struct vb_text *text) {
    return text->data ? text->data : "";
}

void vb_text_free(struct vb_text *text) {
    free(text->data);
    *text = (struct vb_text){0};
}

// Shows three significant digits, under the largest prefix that leaves a digit before the point.
static struct vb_word show_scaled(double value, const char *const *prefixes, const char *unit) {
    for (; value >= 999.5 && prefixes[1]; prefixes++)
        value /= 1000;
    int decimals = (value < 9.995) + (value < 99.95);
    struct vb_word word;
    if (value < 0.9995 || value >= 1e6)
        VB_FORMAT(word.text, "%.2g %s%s", value, *prefixes, unit);
    else
        VB_FORMAT(word.text, "%.*f %s%s", decimals, value, *prefixes, unit);
    return word;
}

struct vb_word vb_show_time(double ns) {
    return show_scaled(ns, (const char *const[]){"n", "u", "m", "", NULL}, "s");
}

struct vb_word vb_show_si(double value, const char *unit) {
    return show_scaled(value, (const char *const[]){"", "k", "M", "G", "T", "P", NULL}, unit);
}

static const char *const binary_prefixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

// A count goes up to Gi.
enum { COUNT_PREFIXES = 4 };

struct vb_word vb_show_bytes(uint64_t bytes) {
    double value = (double)bytes;
    size_t prefix = 0;
    for (; value >= 1024 && prefix + 1 < VB_COUNT(binary_prefixes); prefix++)
        value /= 1024;
    struct vb_word word;
    VB_FORMAT(word.text, "%.4g %sB", value, binary_prefixes[prefix]);
    return word;
}

struct vb_word vb_show_count(uint64_t count) {
    size_t prefix = 0;
    if (count >= 10000)
        for (; count % 1024 == 0 && prefix + 1 < COUNT_PREFIXES; prefix++)
            count /= 1024;
    struct vb_word word;
    VB_FORMAT(word.text, "%" PRIu64 "%s", count, binary_prefixes[prefix]);
    return word;
}

bool vb_parse_count(const char *string, uint64_t *count) {
    bool power = !strncmp(string, "2^", 2);
    const char *digits = power ? string + 2 : string;
    if (!isdigit((unsigned char)*digits))
        return false;
    char *end;
    uint64_t value = strtoull(digits, &end, 10);
    if (power) {
        *count = value < 64 ? UINT64_C(1) << value : UINT64_MAX;
        return !*end;
    }
    for (size_t i = 0; i < COUNT_PREFIXES; i++)
        if (!strcmp(end, binary_prefixes[i])) {
            *count = vb_mul(value, UINT64_C(1) << (10 * i));
            return true;
        }
    return false;
}

bool vb_next_word(const char **list, const char *separators, struct vb_word *word) {
    *list += strspn(*list, separators);
    size_t length = strcspn(*list, separators);
    VB_FORMAT(word->text, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}
