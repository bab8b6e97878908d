// Building strings.
#pragma once

#include "base/common.h"

#include <stdarg.h>
#include <string.h>

// These work like snprintf, but never cut in the middle of a UTF-8 character.
void vb_format(char *out, size_t size, const char *format, ...) VB_PRINTF(3, 4);
void vb_vformat(char *out, size_t size, const char *format, va_list args) VB_PRINTF(3, 0);
#define VB_FORMAT(array, ...) vb_format(array, sizeof(array), __VA_ARGS__)
#define VB_COPY(array, string) VB_FORMAT(array, "%s", string)

// Adds to the string in an array, as far as it fits.
#define VB_EXTEND(array, ...) vb_format((array) + strlen(array), sizeof(array) - strlen(array), __VA_ARGS__)

// Whether a byte of UTF-8 is not the first of its character.
static inline bool vb_continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// A growing string. A zeroed struct is empty. Running out of memory sets `failed` for good, so it is enough
// to check that once, at the end.
struct vb_text {
    char *data;
    size_t length, capacity;
    bool failed;
};

void vb_text_append(struct vb_text *text, const char *bytes, size_t length);
void vb_text_add(struct vb_text *text, const char *format, ...) VB_PRINTF(2, 3);
void vb_text_vadd(struct vb_text *text, const char *format, va_list args) VB_PRINTF(2, 0);

// Adds the character at `at`, and returns the next. A control character, one that reorders or breaks a line,
// one that XML forbids, and a byte that is not UTF-8 become "?".
const char *vb_text_add_printable(struct vb_text *text, const char *at);

// Returns the text, which is "" and not NULL if nothing was added.
const char *vb_text_string(const struct vb_text *text);
void vb_text_free(struct vb_text *text);

struct vb_strings {
    const char **list;
    size_t count;
};

// A short string. It is returned by value, so that `vb_show_time(t).text` can be an argument of printf.
struct vb_word {
    char text[48];
};

struct vb_word vb_show_time(double ns);                    // "12.3 ms"
struct vb_word vb_show_si(double value, const char *unit); // "43.4 TFLOP/s"
struct vb_word vb_show_bytes(uint64_t bytes);              // "128 MiB"
struct vb_word vb_show_count(uint64_t count);              // "4096", "16Mi": exact, and valid in --set

// Reads a whole number: "4096", "16Mi" (Ki, Mi, Gi) or "2^20". Values beyond 64 bits saturate.
bool vb_parse_count(const char *string, uint64_t *count);

// A string that is returned by value, as a vb_word is, but has room for a few sentences.
struct vb_phrase {
    char text[1024];
};

struct vb_phrase vb_phrase(const char *format, ...) VB_PRINTF(1, 2);

// Copies the next word of a list, and moves `*list` past it. Returns false at the end of the list.
bool vb_next_word(const char **list, const char *separators, struct vb_word *word);
