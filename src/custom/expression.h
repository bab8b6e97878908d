// Evaluates integer expressions such as "ceil(M/BM)*2". docs/reference/parameters.md gives the language.
#pragma once

#include "base/error.h"

enum {
    VB_MAX_EXPRESSION_TOKENS = 4096, // including those of the names that it uses, each time it uses them
    VB_MAX_EXPRESSION_DEPTH = 64,    // of brackets, pending operators and names within names
    VB_EXPRESSION_NAME_SIZE = 128,
};

// What a name stands for: another expression if it has `text`, and otherwise `number`.
struct vb_meaning {
    const char *text;
    int64_t number;
    const void *identity; // tells apart the names that have text, so that a cycle can be found
};

struct vb_scope {
    // `inside` is the identity of the name whose text is being read, or NULL. This sets the error if it
    // fails.
    bool (*find)(void *context, const char *name, const void *inside, struct vb_meaning *meaning,
                 struct vb_error *error);
    void *context;
    const void *identity; // of the expression itself, if it is the text of a name
};

struct vb_expression_value {
    int64_t number;
    bool truncated; // a division on the way to it dropped a remainder
};

// Fails with a usage error that names the cause. A name is looked up even in an operand that && or || skips,
// but an overflow or a division by zero there does not count.
bool vb_expression_evaluate(const char *text, struct vb_scope scope, struct vb_expression_value *value,
                            struct vb_error *error);

// Returns the length of the name at the start of `text`, or 0 if it does not start with one.
size_t vb_expression_name_length(const char *text);

// Whether a word is one of the language's own, such as "min" or "true".
bool vb_expression_is_keyword(const char *name);
