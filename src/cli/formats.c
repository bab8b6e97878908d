#include "cli/formats.h"

#include "base/match.h"

static const struct {
    const char *extension, *format;
} extensions[] = {
    {".csv", "csv"},   {".md", "markdown"}, {".markdown", "markdown"},
    {".html", "html"}, {".htm", "html"},    {".json", "json"},
};

const char *vb_promised_format(const char *path) {
    if (!path || vb_path_kind(path) == VB_PATH_FOLDER)
        return NULL;
    for (size_t i = 0; i < VB_COUNT(extensions); i++)
        if (vb_path_has_extension(path, extensions[i].extension))
            return extensions[i].format;
    return NULL;
}

static bool find_format(const char *const *formats, const char *name, size_t *index) {
    for (size_t i = 0; formats[i]; i++)
        if (!strcmp(formats[i], name)) {
            *index = i;
            return true;
        }
    return false;
}

// Ends the error's message with the formats.
static bool fail_with_formats(const char *const *formats, struct vb_error *error) {
    VB_EXTEND(error->message, " The formats are:");
    for (size_t i = 0; formats[i]; i++)
        VB_EXTEND(error->message, " %s", formats[i]);
    return false;
}

static bool fail_unknown_format(const char *typed, const char *const *formats, struct vb_error *error) {
    // An extension, such as "md", is taken as a spelling of its format.
    const char *meant = vb_promised_format(vb_phrase(".%s", typed).text);
    struct vb_nearest nearest = {.typed = meant ? meant : typed};
    for (size_t i = 0; formats[i]; i++)
        vb_nearest_offer(&nearest, formats[i]);
    vb_error_set(error, VB_ERR_USAGE, "unknown format \"%.200s\"%s", typed,
                 vb_nearest_hint(&nearest, ".").text);
    return fail_with_formats(formats, error);
}

bool vb_options_format(const struct vb_options *options, const char *const *formats, size_t *index,
                       struct vb_error *error) {
    *index = 0;
    if (options->format)
        return find_format(formats, options->format, index) ||
               fail_unknown_format(options->format, formats, error);
    // The --out of `summary` is for its result, and its format is that of what it prints.
    const char *promised = options->command == VB_CMD_SUMMARY ? NULL : vb_promised_format(options->out);
    if (!promised || find_format(formats, promised, index))
        return true;
    // Google Benchmark's format is JSON.
    if (!strcmp(promised, "json") && find_format(formats, "gbench", index))
        return true;
    vb_error_set(error, VB_ERR_USAGE,
                 "--out %.400s asks for %s, which this command does not write; choose another name, or give "
                 "--format.",
                 options->out, promised);
    return fail_with_formats(formats, error);
}
