#include "sources.h"

#include "base/file.h"

#include <ftw.h>
#include <regex.h>

// ftw passes no context to its callback.
static void (*visitor)(const char *name, const char *text);

static int visit_file(const char *path, const struct stat *status, int kind) {
    (void)status;
    const char *extension = strrchr(path, '.');
    if (kind != FTW_F || !extension || !has_word(".c .h", extension, strlen(extension)))
        return 0;
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_file_read(path, VB_MIB, &text, &error), error);
    visitor(path + strlen(SOURCE_DIR "/src/"), vb_text_string(&text));
    vb_text_free(&text);
    return 0;
}

void sources_visit(void (*visit)(const char *name, const char *text)) {
    visitor = visit;
    assert_int_equal(ftw(SOURCE_DIR "/src", visit_file, 16), 0);
}

// Returns the closing quote of the literal that starts at `start`, or the end of the text.
static char *closing_quote(char *start) {
    char *at = start + 1;
    while (*at && *at != *start)
        at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

char *source_code(const char *text, struct vb_text *strings) {
    char *code = strdup(text);
    assert_non_null(code);
    for (char *at = code; *at; at++) {
        char *end = at;
        if (!strncmp(at, "include \"", 9)) {
            at += 8 + strcspn(at + 9, "\"") + 1;
            continue;
        }
        if (!strncmp(at, "//", 2)) {
            end += strcspn(at, "\n");
        } else if (!strncmp(at, "/*", 2) && strstr(at, "*/")) {
            end = strstr(at, "*/");
        } else if (*at == '"' || *at == '\'') {
            end = closing_quote(at);
            if (strings && *at == '"')
                vb_text_add(strings, "%.*s\n", (int)(end - at - 1), at + 1);
            end += *end != 0;
        }
        memset(at, ' ', (size_t)(end - at));
    }
    return code;
}

bool has_word(const char *list, const char *word, size_t length) {
    for (const char *at = list; *at; at += strspn(at, " ")) {
        size_t size = strcspn(at, " ");
        if (size == length && !strncmp(at, word, length))
            return true;
        at += size;
    }
    return false;
}

bool is_in(const char *name, const char *folders) {
    return has_word(folders, name, strcspn(name, "/"));
}

bool has_match(const char *text, const char *pattern) {
    regex_t regex;
    assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    bool found = !regexec(&regex, text, 0, NULL, 0);
    regfree(&regex);
    return found;
}
