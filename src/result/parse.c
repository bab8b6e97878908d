#include "result/json.h"

#include <string.h>

// Jansson sees a file that ends inside a word, a number or a character only as a bad token.
static const char *diagnose(const json_error_t *problem, const char *bytes, size_t size) {
    enum json_error_code code = json_error_code(problem);
    bool encoding = code == json_error_invalid_utf8;
    bool at_end = (size_t)problem->position + (encoding ? 3 : 0) >= size;
    bool unclosed =
        size && bytes[0] == '{' && bytes[size - 1] != '}' && code != json_error_end_of_input_expected;
    if (code == json_error_premature_end_of_input || (at_end && unclosed))
        return "the file is truncated";
    return encoding ? "it is not UTF-8" : "not valid JSON";
}

json_t *vb_json_parse(const char *bytes, size_t size, struct vb_error *error) {
    size_t mark = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    json_error_t problem;
    json_t *root = json_loadb(bytes + mark, size - mark, JSON_REJECT_DUPLICATES, &problem);
    if (root)
        return root;
    if (!size)
        vb_error_set(error, VB_ERR_FILE, "the file is empty");
    else if (size >= 2 &&
             (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2) || !bytes[0] != !bytes[1]))
        vb_error_set(error, VB_ERR_FILE, "it looks like UTF-16; save it as UTF-8");
    else
        vb_error_set(error, VB_ERR_FILE, "%s: line %d, column %d: %s",
                     diagnose(&problem, bytes + mark, size - mark), problem.line, problem.column,
                     problem.text);
    return NULL;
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
