// Compiles and reflects a step's shader, once for each set of defines.
#include "custom/builder.h"

#include "base/privacy.h"

#include <stdlib.h>

static const char *list_arguments(struct vb_loader *loader, const struct vb_source *source, const char *entry,
                                  bool optimises) {
    struct vb_text words = {0};
    // A path that starts with a dash would be taken for a flag.
    vb_command_add(&words, "",
                   *source->path == '-' ? vb_keep_format(loader, "./%s", source->path) : source->path);
    for (size_t i = 0; i < source->defines.count; i++)
        vb_command_add(&words, "-D", source->defines.list[i]);
    for (size_t i = 0; i < source->includes.count; i++)
        vb_command_add(&words, "-I", source->includes.list[i]);
    for (size_t i = 0; i < source->options.count; i++)
        vb_command_add(&words, "", vb_keep_format(loader, "--compile-option=%s", source->options.list[i]));
    if (optimises)
        vb_text_add(&words, " -O");
    if (entry)
        vb_command_add(&words, "--entry", entry);
    return vb_keep_text(loader, words);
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
        const char *value = vb_define_value(option);
        vb_keep_append(loader, &source->defines,
                       value ? vb_keep_format(loader, "%s=%s", option->name, value) : option->name);
        vb_id_add(builder, VB_RANK_DEFINE, option->name,
                  value ? vb_public_value(option, value, option->choice) : "defined");
    }
    while ((option = vb_option_next(builder, VB_OPTION_INCLUDE, option))) {
        option->used = true;
        for (size_t i = 0; i < option->values.count; i++)
            vb_keep_append(loader, &source->includes, vb_option_path(option, option->values.list[i]));
    }
}

// Splits an option into glslang's words, at spaces and at the "=" of "--target-env=vulkan1.3".
static void add_compile_words(const struct vb_shader_option *option, struct vb_strings *words) {
    const char *at = option->values.list[0];
    while (*(at += strspn(at, " "))) {
        size_t length = strcspn(at, strncmp(at, "--", 2) ? " " : " =");
        const char *word = vb_keep_format(option->loader, "%.*s", (int)length, at);
        const char *refusal = vb_compile_refusal(word);
        if (refusal)
            vb_option_error(option, "%.100s is refused: %s", word, refusal);
        vb_keep_append(option->loader, words, word);
        at += length + (at[length] == '=');
    }
}

static void add_compile_options(struct vb_builder *builder, struct vb_source *source) {
    for (struct vb_shader_option *option = NULL;
         (option = vb_option_next(builder, VB_OPTION_COMPILE, option));) {
        option->used = true;
        add_compile_words(option, &source->options);
    }
    struct vb_text shown = {0};
    for (size_t i = 0; i < source->options.count; i++) {
        const char *before = i ? source->options.list[i - 1] : "";
        vb_text_add(&shown, "%s", i ? "_" : "");
        // A preamble gives a macro its value in the next word, as in "#define NAME value".
        vb_text_add_public_value(&shown, strchr(before, '=') ? "" : before, source->options.list[i]);
    }
    if (source->options.count)
        vb_id_add(builder, VB_RANK_CANDIDATE, "compile", vb_keep_text(builder->loader, shown));
}

static bool wants_optimising(struct vb_builder *builder) {
    bool optimises = false;
    for (struct vb_shader_option *option = NULL;
         (option = vb_option_next(builder, VB_OPTION_OPTIMISE, option));) {
        option->used = true;
        optimises = !strcmp(option->values.list[0], "1");
    }
    if (optimises)
        vb_id_add(builder, VB_RANK_CANDIDATE, "optimise", "yes");
    return optimises;
}

// The module keeps the reflection of its original code. The optimiser removes what is not used, and the same
// flags must be accepted with -O as without it.
static bool optimise(struct vb_loader *loader, struct vb_compiled *module) {
    struct vb_text code = {0};
    vb_spirv_optimise(module->path, module->code.data, module->code.size, loader->cancel, &code,
                      &loader->custom->notes, loader->error);
    module->code = (struct vb_bytes){vb_keep_text(loader, code), code.length};
    return !vb_loader_failed(loader);
}

// Loads a shader, and records it and its includes as inputs, even if it does not compile.
static bool read_source(struct vb_loader *loader, struct vb_source source, struct vb_text *code,
                        struct vb_text *messages) {
    if (!vb_input_add(loader, source.path))
        return false;
    struct vb_string_list read = {0};
    struct vb_error error;
    source.read = &read;
    bool ok = vb_source_load(&source, loader->cancel, code, messages, &error);
    for (size_t i = 0; i < read.count; i++)
        vb_input_add(loader, read.list[i]);
    vb_string_list_free(&read);
    if (!ok)
        *loader->error = error;
    return !vb_loader_failed(loader);
}

static bool load(struct vb_loader *loader, struct vb_compiled *module, const struct vb_source *source,
                 const char *entry) {
    struct vb_text code = {0}, messages = {0}, *notes = &loader->custom->notes;
    bool ok = read_source(loader, *source, &code, &messages);
    if (!ok)
        vb_text_free(notes);
    if (!strstr(vb_text_string(notes), vb_text_string(&messages)))
        vb_text_add(notes, "%s", vb_text_string(&messages));
    vb_text_free(&messages);
    for (size_t i = 0; !ok && i < source->includes.count; i++)
        if (vb_path_kind(source->includes.list[i]) != VB_PATH_FOLDER)
            vb_note(loader, "the include folder %s does not exist", source->includes.list[i]);
    module->code = (struct vb_bytes){vb_keep_text(loader, code), code.length};
    if (vb_loader_failed(loader))
        return false;
    struct vb_reflect_params params = {module->code.data, code.length, entry};
    return vb_reflect(&module->reflection, params, loader->error) || vb_fail_in(loader->error, source->path);
}

// Returns the name of the entry point that is asked for, or NULL. GLSL can only have main.
static const char *choose_entry(struct vb_builder *builder, bool is_glsl) {
    struct vb_shader_option *option = vb_option_last(builder, VB_OPTION_ENTRY);
    const char *entry = option ? option->values.list[0] : NULL;
    if (!entry || (is_glsl && strcmp(entry, "main")))
        return NULL;
    for (option = NULL; (option = vb_option_next(builder, VB_OPTION_ENTRY, option));)
        option->used = true;
    if (strcmp(entry, "main"))
        vb_id_add(builder, VB_RANK_CANDIDATE, "entry", entry);
    return entry;
}

bool vb_compile_step(struct vb_builder *builder) {
    struct vb_loader *loader = builder->loader;
    if (vb_loader_failed(loader))
        return false;
    const struct vb_shader_option *file = vb_option_last(builder, VB_OPTION_SHADER);
    struct vb_source source = {vb_option_path(file, file->values.list[0])};
    if (vb_path_is_glsl(source.path)) {
        add_options(builder, &source);
        add_compile_options(builder, &source);
    }
    bool optimises = wants_optimising(builder);
    const char *entry = choose_entry(builder, vb_path_is_glsl(source.path));
    const char *arguments = list_arguments(loader, &source, entry, optimises);
    if (vb_loader_failed(loader))
        return false;
    struct vb_compiled **link = &loader->modules;
    while (*link && strcmp((*link)->arguments, arguments))
        link = &(*link)->next;
    if (!*link) {
        *link = vb_keep(loader, malloc(sizeof **link));
        if (!*link)
            return false;
        **link = (struct vb_compiled){.path = source.path, .arguments = arguments};
        if (!load(loader, *link, &source, entry) || (optimises && !optimise(loader, *link)))
            return *file->where ? vb_fail_in(loader->error, file->where) : false;
    }
    builder->modules[builder->step_index] = *link;
    builder->reflection = &(*link)->reflection;
    VB_COPY(builder->step->name, vb_path_name(source.path));
    VB_COPY(builder->step->entry, builder->reflection->entry);
    builder->step->code = (*link)->code;
    return true;
}
