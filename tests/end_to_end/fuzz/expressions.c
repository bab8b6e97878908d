// An expression on the first line, and the values of the names A to D on the next four: any gives an error
// with a message, or a value that brackets around the whole do not change.
#include "target.h"

#include "custom/expression.h"

#include <string.h>

enum { LINES = 5 };

static bool find(void *context, const char *name, const void *inside, struct vb_meaning *meaning,
                 struct vb_error *error) {
    (void)inside;
    char **lines = context;
    if (name[1] || *name < 'A' || *name > 'D' || !lines[1 + *name - 'A'])
        return vb_fail(error, VB_ERR_USAGE, "%s is unknown", name);
    meaning->identity = meaning->text = lines[1 + *name - 'A'];
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size), *rest = text, *lines[LINES] = {NULL}, *bracketed;
    REQUIRE(text);
    for (size_t i = 0; rest && i < LINES; i++) {
        lines[i] = strdup(strsep(&rest, "\n")); // each by itself, so that a read past its end shows
        REQUIRE(lines[i]);
    }
    struct vb_scope scope = {find, lines};
    struct vb_expression_value plain, again;
    struct vb_error error = {0};
    REQUIRE(asprintf(&bracketed, "(%s)", lines[0]) > 0);
    // The brackets may reach a limit, so only the values are compared.
    if (accepted(vb_expression_evaluate(lines[0], scope, &plain, &error), &error) &&
        accepted(vb_expression_evaluate(bracketed, scope, &again, &error), &error))
        REQUIRE(plain.number == again.number && plain.truncated == again.truncated);
    for (size_t i = 0; i < LINES; i++)
        free(lines[i]);
    free(bracketed);
    free(text);
    return 0;
}
