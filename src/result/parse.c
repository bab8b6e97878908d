#include "result/json.h"

#include <stdatomic.h>
#include <string.h>

// Jansson does not report an allocation that fails while it parses. It blames the text, or drops characters
// from a token and goes on. So its allocator is wrapped for as long as any thread is parsing. The one that
// the library's caller may have given it still does the work, and is put back afterwards.
static struct {
    atomic_flag lock;
    unsigned parsers;
    json_malloc_t allocate;
    json_free_t release;
} parser_watch = {.lock = ATOMIC_FLAG_INIT};

static _Thread_local enum { NOT_PARSING, PARSING, OUT_OF_MEMORY } parser_state;

// After one failure the rest must fail too, or Jansson would read past the end of a token that it has cut.
static void *allocate_watched(size_t size) {
    void *block = parser_state == OUT_OF_MEMORY ? NULL : parser_watch.allocate(size);
    if (!block && parser_state == PARSING)
        parser_state = OUT_OF_MEMORY;
    return block;
}

static void set_parsing(bool parsing) {
    while (atomic_flag_test_and_set(&parser_watch.lock))
        continue;
    if (parsing && parser_watch.parsers++ == 0) {
        json_get_alloc_funcs(&parser_watch.allocate, &parser_watch.release);
        json_set_alloc_funcs(allocate_watched, parser_watch.release);
    }
    if (!parsing && --parser_watch.parsers == 0)
        json_set_alloc_funcs(parser_watch.allocate, parser_watch.release);
    atomic_flag_clear(&parser_watch.lock);
    parser_state = parsing ? PARSING : NOT_PARSING;
}

#define CONFLICT_MARKER "<<<<<<<"

static bool starts_conflict(const char *bytes, size_t size) {
    return size >= strlen(CONFLICT_MARKER) && !memcmp(bytes, CONFLICT_MARKER, strlen(CONFLICT_MARKER));
}

// Returns the number of the line at which git marked a conflict, or 0.
static size_t find_conflict(const char *bytes, size_t size) {
    size_t line = 1;
    for (size_t i = 0; i < size; i++) {
        if ((!i || bytes[i - 1] == '\n') && starts_conflict(bytes + i, size - i))
            return line;
        line += bytes[i] == '\n';
    }
    return 0;
}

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

json_t *vb_json_parse_with(const char *bytes, size_t size, size_t flags, struct vb_error *error) {
    size_t mark = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
    json_error_t problem;
    set_parsing(true);
    json_t *root = json_loadb(bytes + mark, size - mark, flags, &problem);
    bool out_of_memory = parser_state == OUT_OF_MEMORY;
    set_parsing(false);
    if (out_of_memory) {
        json_decref(root);
        vb_error_memory(error);
        return NULL;
    }
    if (root)
        return root;
    size_t conflict = find_conflict(bytes + mark, size - mark);
    if (!size)
        vb_error_set(error, VB_ERR_FILE, "the file is empty");
    else if (conflict)
        vb_error_set(error, VB_ERR_FILE,
                     "it has git's conflict markers, from line %zu; keep one side, as with \"git checkout "
                     "--ours\" or \"--theirs\"",
                     conflict);
    else if (size >= 2 &&
             (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2) || !bytes[0] != !bytes[1]))
        vb_error_set(error, VB_ERR_FILE, "it looks like UTF-16; save it as UTF-8");
    else
        vb_error_set(error, VB_ERR_FILE, "%s: line %d, column %d: %s",
                     diagnose(&problem, bytes + mark, size - mark), problem.line, problem.column,
                     problem.text);
    return NULL;
}

json_t *vb_json_parse(const char *bytes, size_t size, struct vb_error *error) {
    return vb_json_parse_with(bytes, size, JSON_REJECT_DUPLICATES, error);
}

bool vb_result_recognise(const char *bytes, size_t size) {
    static const char key[] = "\"format\":";
    size_t matched = 0;
    bool opened = starts_conflict(bytes, size);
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
