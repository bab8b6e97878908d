#include "custom/description.h"

#include <stdlib.h>
#include <string.h>

void *vb_keep(struct vb_description *all, void *block) {
    struct vb_custom *custom = all->custom;
    void **grown = block ? vb_grow(custom->blocks, custom->block_count, sizeof *grown) : NULL;
    if (!grown) {
        free(block);
        all->out_of_memory = true;
        vb_error_memory(all->error);
        return NULL;
    }
    custom->blocks = grown;
    return grown[custom->block_count++] = block;
}

const char *vb_keep_format(struct vb_description *all, const char *format, ...) {
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    char *string = vb_keep(all, malloc(VB_MAX(size, 1)));
    if (string)
        vsnprintf(string, size, format, again);
    va_end(again);
    va_end(args);
    return string ? string : "";
}

void vb_keep_append(struct vb_description *all, struct vb_strings *strings, const char *string) {
    if (!strings->count || vb_is_power_of_two(strings->count)) {
        const char **list = vb_keep(all, calloc(2 * strings->count + 1, sizeof *list));
        if (!list)
            return;
        if (strings->count)
            memcpy(list, strings->list, strings->count * sizeof *list);
        strings->list = list;
    }
    strings->list[strings->count++] = string;
}

void vb_keep_split(struct vb_description *all, struct vb_strings *strings, const char *text) {
    int depth = 0;
    for (const char *at = text;; at++) {
        if (*at && (*at != ',' || depth > 0)) {
            depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
            continue;
        }
        const char *end = at;
        text += strspn(text, " ");
        while (end > text && end[-1] == ' ')
            end--;
        vb_keep_append(all, strings, vb_keep_format(all, "%.*s", (int)(end - text), text));
        if (!*at)
            return;
        text = at + 1;
    }
}

void vb_blame(struct vb_description *all, const struct vb_statement *said, const char *format, ...) {
    char cause[sizeof all->error->message];
    va_list args;
    va_start(args, format);
    vb_vformat(cause, sizeof cause, format, args);
    va_end(args);
    vb_error_set(all->error, VB_ERR_USAGE, "%.400s: %s", said->where, cause);
}

bool vb_said_once(struct vb_description *all, const struct vb_statement *said,
                  const struct vb_statement *other) {
    return !other || other == said || !other->is_flag || !said->is_flag ||
           vb_refuse(all, said, "it is given twice, because %.200s is the same", other->where);
}

void vb_note(struct vb_description *all, const char *format, ...) {
    char line[1024];
    va_list args;
    va_start(args, format);
    vb_vformat(line, sizeof line, format, args);
    va_end(args);
    if (!strstr(vb_text_string(&all->custom->notes), line))
        vb_text_add(&all->custom->notes, "%s\n", line);
}

void vb_say(struct vb_description *all, struct vb_statement said) {
    struct vb_statement *grown =
        all->out_of_memory ? NULL : vb_grow(all->statements, all->count, sizeof *grown);
    if (!grown) {
        all->out_of_memory = true;
        return;
    }
    all->statements = grown;
    for (struct vb_statement *old = grown; old < grown + all->count; old++)
        if (old->topic == said.topic && said.topic != VB_SAY_INCLUDE && !strcmp(old->name, said.name) &&
            (said.step == VB_EVERY_STEP || said.step == old->step))
            old->candidates &= ~said.candidates;
    grown[all->count++] = said;
}

bool vb_said_applies(const struct vb_statement *said, enum vb_topic topic, uint32_t candidate,
                     uint32_t step) {
    return said->topic == topic && said->candidates >> candidate & 1 &&
           (said->step == step || said->step == VB_EVERY_STEP || step == VB_EVERY_STEP);
}

struct vb_statement *vb_said_next(struct vb_description *all, struct vb_statement *last, enum vb_topic topic,
                                  uint32_t candidate, uint32_t step) {
    for (size_t i = last ? (size_t)(last - all->statements) + 1 : 0; i < all->count; i++)
        if (vb_said_applies(&all->statements[i], topic, candidate, step))
            return &all->statements[i];
    return NULL;
}

struct vb_statement *vb_said_last(struct vb_description *all, enum vb_topic topic, uint32_t candidate,
                                  uint32_t step) {
    struct vb_statement *last = NULL;
    for (struct vb_statement *said = NULL; (said = vb_said_next(all, said, topic, candidate, step));)
        last = said;
    return last;
}

const char *vb_said_path(struct vb_description *all, const struct vb_statement *said, const char *path) {
    return vb_path_is_absolute(path) ? path : vb_keep_format(all, "%s%s", said->folder, path);
}

bool vb_input_add(struct vb_description *all, const char *path) {
    vb_keep_append(all, &all->inputs, path);
    return vb_path_kind(path) != VB_PATH_STREAM ||
           vb_fail(all->error, VB_ERR_FILE, "%.800s is a pipe or a device, not a regular file", path);
}

bool vb_input_read(struct vb_description *all, const char *path, uint64_t limit, struct vb_bytes *bytes) {
    struct vb_text text = {0};
    if (!vb_input_add(all, path) || !vb_file_read(path, limit, &text, all->error)) {
        vb_text_free(&text);
        return false;
    }
    *bytes = (struct vb_bytes){vb_keep(all, text.data), text.length};
    return bytes->data;
}

const char *vb_keep_stem(struct vb_description *all, const char *path) {
    const char *name = vb_path_name(path), *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    // As in scale.comp.spv.
    if (length > 5 && !strncmp(name + length - 5, ".comp", 5))
        length -= 5;
    return vb_keep_format(all, "%.*s", (int)length, name);
}

struct vb_candidate *vb_candidate_add(struct vb_description *all, const char *file) {
    if (all->candidate_count == VB_MAX_VARIANTS) {
        vb_error_set(all->error, VB_ERR_USAGE, "%.800s: there are more variants than the limit of %d", file,
                     VB_MAX_VARIANTS);
        return NULL;
    }
    struct vb_candidate *candidate = &all->candidates[all->candidate_count++];
    *candidate = (struct vb_candidate){.name = vb_keep_stem(all, file), .file = file, .step_count = 1};
    return candidate;
}
