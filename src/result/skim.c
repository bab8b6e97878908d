// Parsing the cases is nearly all the cost of reading a result, and sorting many runs needs none of them.
#include "result/json.h"

#include "base/file.h"
#include "base/random.h"

#include <string.h>

struct outline {
    size_t start, end; // what is between the brackets of "cases"; `end` is 0 if that was not found
    uint64_t fingerprint;
};

static bool is_word(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == '.' || c == '-' || c == '+' || c == 'E';
}

// Just past the string, number or single character at `at`.
static size_t token_end(const char *bytes, size_t size, size_t at) {
    size_t end = at + 1;
    if (bytes[at] == '"') {
        while (end < size && bytes[end] != '"')
            end += bytes[end] == '\\' ? 2 : 1;
        return VB_MIN(end + 1, size);
    }
    while (is_word(bytes[at]) && end < size && is_word(bytes[end]))
        end++;
    return end;
}

static struct outline outline_of(const char *bytes, size_t size) {
    static const char key[] = "\"cases\"";
    struct outline outline = {0};
    bool after_key = false;
    long depth = 0;
    for (size_t at = 0, end; at < size; at = end) {
        char c = bytes[at];
        end = token_end(bytes, size, at);
        if (c == '"' || is_word(c)) {
            // A sum, so that the order of the keys makes no difference.
            uint64_t hash = vb_hash(0, bytes + at, end - at);
            outline.fingerprint += vb_random(&hash);
            after_key = depth == 1 && end - at == strlen(key) && !memcmp(bytes + at, key, strlen(key));
        } else if (c == '[' || c == '{') {
            if (after_key && c == '[' && !outline.start)
                outline.start = end;
            depth++;
        } else if ((c == ']' || c == '}') && --depth == 1 && outline.start && !outline.end) {
            outline.end = at;
        }
    }
    return outline;
}

bool vb_result_skim(struct vb_result *result, uint64_t *fingerprint, const char *path,
                    struct vb_error *error) {
    struct vb_text contents = {0}, header = {0};
    *result = (struct vb_result){0};
    bool ok = vb_file_read(path, VB_RESULT_SIZE_LIMIT, &contents, error);
    const char *bytes = vb_text_string(&contents);
    struct outline outline = outline_of(bytes, ok ? contents.length : 0);
    *fingerprint = outline.fingerprint;
    if (outline.end) {
        vb_text_append(&header, bytes, outline.start);
        vb_text_append(&header, bytes + outline.end, contents.length - outline.end);
    }
    // If anything is amiss, the whole file gives the right cause and line.
    ok = ok && (vb_result_parse(result, vb_text_string(&header), header.length, error) ||
                vb_result_load(result, path, error));
    vb_text_free(&contents);
    vb_text_free(&header);
    return ok;
}

bool vb_result_recognise(const char *bytes, size_t size) {
    static const char key[] = "\"format\":";
    size_t matched = 0;
    bool opened = false;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        // This passes over spacing, byte-order marks and the zeros of UTF-16.
        if (c <= ' ' || c >= 0x80)
            continue;
        if (!opened && c != '{')
            return false;
        opened = true;
        if (!key[matched] && c >= '0' && c <= '9')
            return true;
        matched = bytes[i] == key[matched] ? matched + 1 : c == '"';
    }
    return false;
}
