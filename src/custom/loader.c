#include "custom/loader.h"

#include <stdlib.h>
#include <string.h>

void *vb_keep(struct vb_loader *loader, void *block) {
    void **slot = VB_APPEND(loader->custom->blocks, loader->custom->block_count, loader->error);
    if (slot && block)
        return *slot = block;
    free(block);
    vb_error_memory(loader->error);
    return NULL;
}

const char *vb_keep_text(struct vb_loader *loader, struct vb_text text) {
    vb_text_append(&text, "", 0); // an empty text may have no memory yet
    if (text.failed)
        vb_text_free(&text);
    return vb_keep(loader, text.data) ? text.data : "";
}

const char *vb_keep_format(struct vb_loader *loader, const char *format, ...) {
    struct vb_text text = {0};
    va_list args;
    va_start(args, format);
    vb_text_vadd(&text, format, args);
    va_end(args);
    return vb_keep_text(loader, text);
}

void vb_keep_append(struct vb_loader *loader, struct vb_strings *strings, const char *string) {
    if (!strings->count || vb_is_power_of_two(strings->count)) {
        const char **list = vb_keep(loader, calloc(2 * strings->count + 1, sizeof *list));
        if (!list)
            return;
        if (strings->count)
            memcpy(list, strings->list, strings->count * sizeof *list);
        strings->list = list;
    }
    strings->list[strings->count++] = string;
}

const char *vb_keep_part(struct vb_loader *loader, struct vb_strings *strings, const char *text,
                         char separator) {
    const char *at = text;
    for (int depth = 0; *at && (*at != separator || depth > 0); at++)
        depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
    const char *end = at;
    text += strspn(text, " ");
    while (end > text && end[-1] == ' ')
        end--;
    vb_keep_append(loader, strings, vb_keep_format(loader, "%.*s", (int)(end - text), text));
    return *at ? at + 1 : NULL;
}

void vb_keep_split(struct vb_loader *loader, struct vb_strings *strings, const char *text) {
    while (text)
        text = vb_keep_part(loader, strings, text, ',');
}

void vb_note(struct vb_loader *loader, const char *format, ...) {
    char line[1024];
    va_list args;
    va_start(args, format);
    vb_vformat(line, sizeof line, format, args);
    va_end(args);
    if (!strstr(vb_text_string(&loader->custom->notes), line))
        vb_text_add(&loader->custom->notes, "%s\n", line);
}

bool vb_input_add(struct vb_loader *loader, const char *path) {
    if (vb_loader_failed(loader))
        return false;
    struct vb_strings *inputs = &loader->lasting->inputs;
    size_t known = 0;
    while (known < inputs->count && strcmp(inputs->list[known], path))
        known++;
    struct vb_custom *custom = loader->custom;
    loader->custom = loader->lasting;
    if (known == inputs->count)
        vb_keep_append(loader, inputs, vb_keep_format(loader, "%s", path));
    loader->custom = custom;
    return vb_path_kind(path) != VB_PATH_STREAM ||
           vb_fail(loader->error, VB_ERR_FILE, "%.800s is a pipe or a device, not a regular file", path);
}

bool vb_input_read(struct vb_loader *loader, const char *path, uint64_t limit, struct vb_bytes *bytes) {
    for (size_t i = 0; i < loader->file_count; i++)
        if (!strcmp(loader->files[i].path, path) && loader->files[i].bytes.size <= limit) {
            *bytes = loader->files[i].bytes;
            return !vb_loader_failed(loader);
        }
    struct vb_text text = {0};
    if (vb_input_add(loader, path))
        vb_file_read(path, limit, &text, loader->error);
    struct vb_custom *custom = loader->custom;
    loader->custom = vb_loader_failed(loader) ? custom : loader->lasting;
    *bytes = (struct vb_bytes){vb_keep_text(loader, text), text.length};
    struct vb_input_file read = {vb_keep_format(loader, "%s", path), *bytes};
    loader->custom = custom;
    struct vb_input_file *file =
        vb_loader_failed(loader) ? NULL : VB_APPEND(loader->files, loader->file_count, loader->error);
    if (file)
        *file = read;
    return file != NULL;
}

const char *vb_keep_stem(struct vb_loader *loader, const char *path) {
    const char *name = vb_path_name(path), *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    // A name such as scale.comp.spv loses both extensions.
    if (length > 5 && !strncmp(name + length - 5, ".comp", 5))
        length -= 5;
    return vb_keep_format(loader, "%.*s", (int)length, name);
}

struct vb_candidate *vb_candidate_add(struct vb_loader *loader, const char *file) {
    if (loader->candidate_count == VB_MAX_VARIANTS)
        vb_loader_error(loader, "%.800s: there are more variants than the limit of %d", file,
                        VB_MAX_VARIANTS);
    if (vb_loader_failed(loader))
        return NULL;
    struct vb_candidate *candidate = &loader->candidates[loader->candidate_count++];
    *candidate = (struct vb_candidate){.name = vb_keep_stem(loader, file), .file = file, .step_count = 1};
    return candidate;
}
