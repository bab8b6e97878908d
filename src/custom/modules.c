// Compiles and reflects a step's shader, once for each set of defines.
#include "custom/builder.h"

#include <stdlib.h>

static bool same_strings(struct vb_strings a, struct vb_strings b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.list[i], b.list[i]))
            return false;
    return a.count == b.count;
}

static bool same_module(const struct vb_compiled *a, const struct vb_compiled *b) {
    return !strcmp(a->source.path, b->source.path) && same_strings(a->source.defines, b->source.defines) &&
           same_strings(a->source.includes, b->source.includes) &&
           !strcmp(a->entry ? a->entry : "", b->entry ? b->entry : "");
}

static void add_options(struct vb_builder *builder, struct vb_source *source) {
    struct vb_loader *loader = builder->loader;
    struct vb_shader_option *option = NULL;
    while ((option = vb_option_next(builder, VB_OPTION_DEFINE, option))) {
        option->used = true;
        // A step's own define overrides one for every step.
        struct vb_shader_option *later = option;
        while ((later = vb_option_next(builder, VB_OPTION_DEFINE, later)) &&
               strcmp(later->name, option->name))
            continue;
        if (later)
            continue;
        const char *value = option->values.count ? option->values.list[option->choice] : NULL;
        vb_keep_append(loader, &source->defines,
                       value ? vb_keep_format(loader, "%s=%s", option->name, value) : option->name);
        vb_id_add(builder, VB_RANK_DEFINE, option->name, value ? value : "defined");
    }
    while ((option = vb_option_next(builder, VB_OPTION_INCLUDE, option))) {
        option->used = true;
        for (size_t i = 0; i < option->values.count; i++)
            vb_keep_append(loader, &source->includes, vb_option_path(option, option->values.list[i]));
    }
}

static bool load(struct vb_loader *loader, struct vb_compiled *module) {
    struct vb_text code = {0}, messages = {0};
    bool ok = vb_input_add(loader, module->source.path) &&
              vb_source_load(&module->source, loader->cancel, &code, &messages, loader->error);
    if (!ok)
        vb_text_free(&loader->custom->notes);
    if (!strstr(vb_text_string(&loader->custom->notes), vb_text_string(&messages)))
        vb_text_add(&loader->custom->notes, "%s", vb_text_string(&messages));
    vb_text_free(&messages);
    if (!ok) {
        for (size_t i = 0; i < module->source.includes.count; i++)
            if (vb_path_kind(module->source.includes.list[i]) != VB_PATH_FOLDER)
                vb_note(loader, "the include folder %s does not exist", module->source.includes.list[i]);
        vb_text_free(&code);
        return false;
    }

    module->code = (struct vb_bytes){vb_keep(loader, code.data), code.length};
    if (!module->code.data)
        return false;
    return vb_reflect(&module->reflection, module->code.data, code.length, module->entry, loader->error) ||
           vb_fail(loader->error, loader->error->code, "%.400s: %s", module->source.path,
                   loader->error->message);
}

bool vb_compile_step(struct vb_builder *builder) {
    struct vb_loader *loader = builder->loader;
    struct vb_shader_option *file = vb_option_last(builder, VB_OPTION_SHADER);
    struct vb_shader_option *entry = vb_option_last(builder, VB_OPTION_ENTRY);
    struct vb_compiled wanted = {.source.path = vb_option_path(file, file->values.list[0])};
    bool is_glsl = vb_path_is_glsl(wanted.source.path);
    if (is_glsl)
        add_options(builder, &wanted.source);
    if (entry && (!is_glsl || !strcmp(entry->values.list[0], "main"))) {
        struct vb_shader_option *option = NULL;
        while ((option = vb_option_next(builder, VB_OPTION_ENTRY, option)))
            option->used = true;
        wanted.entry = entry->values.list[0];
        if (strcmp(wanted.entry, "main"))
            vb_id_add(builder, VB_RANK_CANDIDATE, "entry", wanted.entry);
    }
    struct vb_compiled **link = &loader->modules;
    while (*link && !same_module(*link, &wanted))
        link = &(*link)->next;
    if (!*link) {
        *link = vb_keep(loader, malloc(sizeof wanted));
        if (!*link)
            return false;
        **link = wanted;
        if (!load(loader, *link)) {
            if (*file->where)
                vb_error_set(loader->error, loader->error->code, "%.400s: %s", file->where,
                             loader->error->message);
            return false;
        }
    }
    builder->modules[builder->step_index] = *link;
    builder->reflection = &(*link)->reflection;
    VB_COPY(builder->step->name, vb_path_name(wanted.source.path));
    VB_COPY(builder->step->entry, builder->reflection->entry);
    builder->step->code = (*link)->code;
    return true;
}
