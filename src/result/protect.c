#include "result/protect.h"

#include "result/json.h"

// A file is judged by this much of its start, which is far more than the header of any result.
#define EXAMINED_SIZE VB_MIB

bool vb_protect_inputs(const char *path, const char *writer, struct vb_strings inputs,
                       struct vb_error *error) {
    if (vb_path_kind(path) == VB_PATH_STREAM)
        return true;
    for (size_t i = 0; i < inputs.count; i++)
        if (vb_same_file(path, inputs.list[i]))
            return vb_fail(error, VB_ERR_USAGE, "%s would overwrite the input %.800s", writer,
                           inputs.list[i]);
    return true;
}

// Removes spacing, byte-order marks and the zeros of UTF-16, so that keys are found however a file was saved.
static void squeeze(struct vb_text *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++)
        if ((unsigned char)text->data[i] > ' ' && (unsigned char)text->data[i] < 0x80)
            text->data[kept++] = text->data[i];
    text->length = kept;
    if (text->data)
        text->data[kept] = 0;
}

// The keys may be anywhere, because a conflict marker or a log may precede them, or the start may be lost.
static bool is_result(const char *path, const char *squeezed) {
    static const char opening[] = "{\"format\":";
    const char *object = squeezed + strcspn(squeezed, "{");
    if (vb_result_recognise(object, strlen(object)) || strstr(squeezed, "\"metrics\":{"))
        return true;
    // A crash can leave only the first bytes of a file, or only zeros.
    return vb_path_has_extension(path, ".json") && !strncmp(opening, squeezed, strlen(squeezed));
}

bool vb_protect_check(const char *path, const char *writer, struct vb_strings inputs,
                      struct vb_error *error) {
    if (!vb_protect_inputs(path, writer, inputs, error))
        return false;
    if (vb_path_kind(path) != VB_PATH_FILE)
        return true;
    struct vb_text old = {0};
    bool ok = vb_file_read_start(path, EXAMINED_SIZE, &old, error);
    // A blank line, as `echo >` leaves, is a placeholder.
    bool is_blank = strspn(vb_text_string(&old), " \r\n") == old.length;
    squeeze(&old);
    if (!ok)
        vb_error_set(error, error->code, "the file of %s may hold a result, so it is not replaced: %s",
                     writer, error->message);
    else if (!is_blank && is_result(path, vb_text_string(&old)))
        ok = vb_fail(error, VB_ERR_FILE, "%.800s holds a result, and %s would replace it", path, writer);
    else if (strstr(vb_text_string(&old), "\"tuning_format\":"))
        ok =
            vb_fail(error, VB_ERR_FILE, "%.800s holds a saved tuning, and %s would replace it", path, writer);
    vb_text_free(&old);
    return ok;
}
