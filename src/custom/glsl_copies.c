#include "custom/glsl_copies.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 1024, MAX_NESTING = 64 };

// Finds the number of the copy of `path`. A file that is new is added to the list of those to copy.
static bool add_original(struct vb_copies *copies, const char *path, size_t *index) {
    for (*index = 0; *index < copies->originals.count; ++*index)
        if (vb_same_file(path, copies->originals.list[*index]))
            return true;
    if (copies->originals.count == MAX_FILES)
        return vb_fail(copies->error, VB_ERR_FILE, "%.800s includes more than %d files", copies->source->path,
                       MAX_FILES);
    return vb_string_list_add(&copies->originals, "%s", path) || vb_fail_memory(copies->error);
}

static bool is_file(const char *path) {
    enum vb_path_kind kind = vb_path_kind(path);
    return kind == VB_PATH_FILE || kind == VB_PATH_EMPTY_FILE;
}

static bool is_beside(const char *neighbour, const char *name, char path[VB_PATH_SIZE]) {
    int folder = vb_path_is_absolute(name) ? 0 : (int)(vb_path_name(neighbour) - neighbour);
    vb_format(path, VB_PATH_SIZE, "%.*s%s", folder, neighbour, name);
    return is_file(path);
}

// Looks beside the includer, beside the shader, and then in the given folders.
static bool locate(const struct vb_copies *copies, const char *includer, const char *name,
                   char path[VB_PATH_SIZE]) {
    if (is_beside(includer, name, path) || is_beside(copies->source->path, name, path))
        return true;
    for (size_t i = 0; i < copies->source->includes.count; i++) {
        vb_format(path, VB_PATH_SIZE, "%s/%s", copies->source->includes.list[i], name);
        if (is_file(path))
            return true;
    }
    return false;
}

// If `at` starts the directive, returns where its operand starts. Otherwise returns NULL.
static const char *after_directive(const char *at, const char *word) {
    if (*at != '#')
        return NULL;
    at += 1 + strspn(at + 1, " \t");
    return strncmp(at, word, strlen(word)) ? NULL : at + strlen(word) + strspn(at + strlen(word), " \t");
}

// `*at` is the name's opening quote or bracket, and moves past the closing one.
static bool copy_include(struct vb_copies *copies, const char *includer, const char **at,
                         struct vb_text *out) {
    char name[VB_PATH_SIZE], path[VB_PATH_SIZE];
    size_t length = strcspn(*at + 1, **at == '<' ? ">\n" : "\"\n"), index;
    VB_FORMAT(name, "%.*s", (int)length, *at + 1);
    *at += 1 + length;
    *at += **at && **at != '\n';
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    // A missing file becomes an #error, because an #if may yet leave the line out.
    if (!locate(copies, includer, name, path)) {
        vb_text_add(out, "#error \"cannot find %s to include; -I adds a folder to search\"", name);
        return true;
    }
    if (!add_original(copies, path, &index))
        return false;
    vb_text_add(out, "#include \"%zu\"", index);
    return true;
}

// Returns the length of the comment that starts at `at`, or 0 if none does.
static size_t comment_length(const char *at) {
    if (!strncmp(at, "//", 2))
        return strcspn(at, "\n");
    if (strncmp(at, "/*", 2))
        return 0;
    const char *end = strstr(at + 2, "*/");
    return end ? (size_t)(end + 2 - at) : strlen(at);
}

// glslang follows a cycle of includes until memory runs out, so each included file counts its depth.
static void add_depth_increment(struct vb_text *out) {
    vb_text_add(out, "#if 0\n");
    for (int i = 0; i < MAX_NESTING; i++)
        vb_text_add(out, "#elif !defined vkbench_depth_%d\n#define vkbench_depth_%d\n", i, i);
    vb_text_add(
        out, "#else\n#line 1\n#error \"includes nest over %d deep; is a guard missing?\"\n#endif\n#line 1\n",
        MAX_NESTING);
}

static void add_depth_decrement(struct vb_text *out) {
    vb_text_add(out, "\n#if 0\n");
    for (int i = MAX_NESTING - 1; i >= 0; i--)
        vb_text_add(out, "#elif defined vkbench_depth_%d\n#undef vkbench_depth_%d\n", i, i);
    vb_text_add(out, "#endif\n");
}

static bool copy_text(struct vb_copies *copies, size_t index, const char *text, struct vb_text *out) {
    const char *path = copies->originals.list[index], *operand;
    bool needs_version = index == 0, starts_line = true;
    size_t line = 1;
    if (index)
        add_depth_increment(out);
    for (const char *at = text; *at;) {
        if (starts_line && (operand = after_directive(at, "include")) && *operand &&
            strchr("\"<", *operand)) {
            at = operand;
            if (!copy_include(copies, path, &at, out))
                return false;
        } else if (starts_line && needs_version && (operand = after_directive(at, "version"))) {
            const char *end = operand + strcspn(operand, "/\r\n");
            vb_text_append(out, at, (size_t)(end - at));
            vb_text_add(out, "\n#extension GL_GOOGLE_include_directive : enable\n#line %zu\n", line);
            needs_version = false;
            at = end;
        } else {
            size_t comment = comment_length(at), length = comment ? comment : 1 + strcspn(at + 1, "#/\n");
            if (!comment)
                starts_line = (starts_line || *at == '\n') && strspn(at, " \t\r\n") >= length;
            vb_text_append(out, at, length);
            for (; length; length--)
                line += *at++ == '\n';
        }
    }
    if (index)
        add_depth_decrement(out);
    return !needs_version ||
           vb_fail(copies->error, VB_ERR_FILE, "%.800s has no #version line, such as #version 450", path);
}

// Makes the text plain UTF-8, or says why it is not.
static bool clean(const char *path, struct vb_text *text, struct vb_error *error) {
    const char *bytes = vb_text_string(text);
    if (!strncmp(bytes, "\xff\xfe", 2) || !strncmp(bytes, "\xfe\xff", 2) ||
        (text->length >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3]))
        return vb_fail(error, VB_ERR_FILE, "%.800s is UTF-16 text; save it as UTF-8", path);
    if (strlen(bytes) < text->length)
        return vb_fail(error, VB_ERR_FILE, "%.800s is not GLSL: it holds a zero byte", path);
    size_t length = 0;
    for (size_t i = strncmp(bytes, "\xef\xbb\xbf", 3) ? 0 : 3; i < text->length; i++)
        if (bytes[i] != '\r' || bytes[i + 1] != '\n')
            text->data[length++] = (char)(bytes[i] == '\r' ? '\n' : bytes[i]);
    if (text->data)
        text->data[length] = 0;
    text->length = length;
    return true;
}

static bool copy_file(struct vb_copies *copies, size_t index) {
    const char *original = copies->originals.list[index];
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%s/%zu", copies->folder, index);
    struct vb_text text = {0}, out = {0};
    struct vb_error *error = copies->error;
    bool ok = vb_file_read(original, VB_GLSL_SIZE_LIMIT, &text, error);
    ok = ok && clean(original, &text, error);
    ok = ok && copy_text(copies, index, vb_text_string(&text), &out);
    if (ok && out.failed)
        ok = vb_fail_memory(error);
    ok = ok && vb_file_replace(path, out.data, out.length, error);
    vb_text_free(&text);
    vb_text_free(&out);
    return ok;
}

bool vb_copies_make(struct vb_copies *copies) {
    char folder[VB_PATH_SIZE];
    vb_process_folder(folder);
    if (!vb_folder_create(folder, copies->error))
        return false;
    VB_COPY(copies->folder, folder);
    size_t index;
    bool ok = add_original(copies, copies->source->path, &index);
    for (; ok && index < copies->originals.count; index++)
        ok = copy_file(copies, index);
    return ok;
}

void vb_copies_remove(struct vb_copies *copies) {
    if (copies->folder[0])
        vb_folder_remove(copies->folder);
    vb_string_list_free(&copies->originals);
}

void vb_copies_translate(const struct vb_copies *copies, const char *line, struct vb_text *out) {
    size_t length = strlen(copies->folder);
    for (const char *at = line; *at;) {
        char *end = NULL;
        bool inside = !strncmp(at, copies->folder, length) && at[length] == '/';
        size_t index = inside ? strtoul(at + length + 1, &end, 10) : SIZE_MAX;
        if (index >= copies->originals.count) {
            at = vb_text_add_printable(out, at);
            continue;
        }
        for (const char *original = copies->originals.list[index]; *original;)
            original = vb_text_add_printable(out, original);
        at = end;
    }
    vb_text_append(out, "\n", 1);
}
