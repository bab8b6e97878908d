// Compiling and reflecting a step's shader, once for each set of defines.
#include "custom/builder.h"

#include <stdlib.h>

bool vb_is_glsl(const char *path) {
    return vb_path_has_extension(path, ".comp") || vb_path_has_extension(path, ".glsl");
}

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
    struct vb_description *all = builder->all;
    struct vb_statement *said = NULL;
    while ((said = vb_said_next(all, said, VB_SAY_DEFINE, builder->candidate, builder->step))) {
        said->used = true;
        // A step's own define overrides one for every step.
        struct vb_statement *later = said;
        while ((later = vb_said_next(all, later, VB_SAY_DEFINE, builder->candidate, builder->step)) &&
               strcmp(later->name, said->name))
            continue;
        if (later)
            continue;
        const char *value = said->values.count ? said->values.list[said->choice] : NULL;
        vb_keep_append(all, &source->defines,
                       value ? vb_keep_format(all, "%s=%s", said->name, value) : said->name);
        vb_id_add(builder, VB_RANK_DEFINE, said->name, value ? value : "defined");
    }
    while ((said = vb_said_next(all, said, VB_SAY_INCLUDE, builder->candidate, builder->step))) {
        said->used = true;
        for (size_t i = 0; i < said->values.count; i++)
            vb_keep_append(all, &source->includes, vb_said_path(all, said, said->values.list[i]));
    }
}

static bool load(struct vb_description *all, struct vb_compiled *module) {
    struct vb_text code = {0}, messages = {0};
    bool ok = vb_input_add(all, module->source.path) &&
              vb_source_load(&module->source, all->cancel, &code, &messages, all->error);
    if (!ok)
        vb_text_free(&all->custom->notes);
    if (!strstr(vb_text_string(&all->custom->notes), vb_text_string(&messages)))
        vb_text_add(&all->custom->notes, "%s", vb_text_string(&messages));
    vb_text_free(&messages);
    if (!ok) {
        for (size_t i = 0; i < module->source.includes.count; i++)
            if (vb_path_kind(module->source.includes.list[i]) != VB_PATH_FOLDER)
                vb_note(all, "the include folder %s does not exist", module->source.includes.list[i]);
        vb_text_free(&code);
        return false;
    }

    module->code = (struct vb_bytes){vb_keep(all, code.data), code.length};
    if (!module->code.data)
        return false;
    return vb_reflect(&module->reflection, module->code.data, code.length, module->entry, all->error) ||
           vb_fail(all->error, all->error->code, "%.400s: %s", module->source.path, all->error->message);
}

bool vb_compile_step(struct vb_builder *builder) {
    struct vb_description *all = builder->all;
    struct vb_statement *file = vb_said_last(all, VB_SAY_SHADER, builder->candidate, builder->step);
    struct vb_statement *entry = vb_said_last(all, VB_SAY_ENTRY, builder->candidate, builder->step);
    struct vb_compiled wanted = {.source.path = vb_said_path(all, file, file->values.list[0])};
    bool is_glsl = vb_is_glsl(wanted.source.path);
    if (is_glsl)
        add_options(builder, &wanted.source);
    if (entry && (!is_glsl || !strcmp(entry->values.list[0], "main"))) {
        for (struct vb_statement *said = NULL;
             (said = vb_said_next(all, said, VB_SAY_ENTRY, builder->candidate, builder->step));)
            said->used = true;
        wanted.entry = entry->values.list[0];
        if (strcmp(wanted.entry, "main"))
            vb_id_add(builder, VB_RANK_CANDIDATE, "entry", wanted.entry);
    }
    struct vb_compiled **link = &all->modules;
    while (*link && !same_module(*link, &wanted))
        link = &(*link)->next;
    if (!*link) {
        *link = vb_keep(all, malloc(sizeof wanted));
        if (!*link)
            return false;
        **link = wanted;
        if (!load(all, *link))
            return *file->where &&
                   vb_fail(all->error, all->error->code, "%.400s: %s", file->where, all->error->message);
    }
    builder->modules[builder->step] = *link;
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    VB_COPY(step->name, vb_path_name(wanted.source.path));
    VB_COPY(step->entry, (*link)->reflection.entry);
    step->code = (*link)->code;
    return true;
}

void vb_compiled_free(struct vb_description *all) {
    for (struct vb_compiled *module = all->modules; module; module = module->next)
        vb_reflection_free(&module->reflection);
}
