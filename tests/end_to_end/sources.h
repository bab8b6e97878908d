// Reading the text of src/, for the tests of its structure.
#pragma once

#include "testing.h"

#include "base/text.h"

// Calls `visit` for each C file and header, with its name under src/.
void sources_visit(void (*visit)(const char *name, const char *text));

// Returns a copy of `text`, which the caller frees, with comments and literals blanked. The names of included
// headers stay. If `strings` is not NULL, it gains a line for each string literal, without the quotes.
char *source_code(const char *text, struct vb_text *strings);

// Whether the first `length` bytes of `word` are one of the space-separated words of `list`.
bool has_word(const char *list, const char *word, size_t length);

// Whether the first folder of the path `name` is one of the space-separated `folders`.
bool is_in(const char *name, const char *folders);

// `pattern` is an extended regular expression, in which ^ and $ match at each line.
bool has_match(const char *text, const char *pattern);
