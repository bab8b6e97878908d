// The list of options: adding one, looking them up, and reporting a mistake in one.
#include "custom/builder.h"

#include "base/thousands.h"

void vb_option_add(struct vb_shader_option option) {
    struct vb_loader *loader = option.loader;
    if (vb_loader_failed(loader))
        return;
    bool adds_up = option.kind == VB_OPTION_INCLUDE || option.kind == VB_OPTION_WHERE ||
                   option.kind == VB_OPTION_COMPILE;
    for (struct vb_shader_option *old = loader->options; old < loader->options + loader->option_count; old++)
        if (old->kind == option.kind && !adds_up && !strcmp(old->name, option.name) &&
            (option.step == VB_EVERY_STEP || option.step == old->step))
            old->candidates &= ~option.candidates;
    struct vb_shader_option *added = VB_APPEND(loader->options, loader->option_count, loader->error);
    if (added)
        *added = option;
}

bool vb_option_applies(const struct vb_shader_option *option, enum vb_shader_option_kind kind,
                       uint32_t candidate, uint32_t step) {
    return !vb_loader_failed(option->loader) && option->kind == kind && option->candidates >> candidate & 1 &&
           (option->step == step || option->step == VB_EVERY_STEP || step == VB_EVERY_STEP);
}

struct vb_shader_option *vb_option_next(const struct vb_builder *builder, enum vb_shader_option_kind kind,
                                        const struct vb_shader_option *previous) {
    const struct vb_loader *loader = builder->loader;
    for (size_t i = previous ? (size_t)(previous - loader->options) + 1 : 0; i < loader->option_count; i++)
        if (vb_option_applies(&loader->options[i], kind, builder->candidate, builder->step_index))
            return &loader->options[i];
    return NULL;
}

struct vb_shader_option *vb_option_last(const struct vb_builder *builder, enum vb_shader_option_kind kind) {
    struct vb_shader_option *option = NULL, *last = NULL;
    while ((option = vb_option_next(builder, kind, option)))
        last = option;
    return last;
}

void vb_option_error(const struct vb_shader_option *option, const char *format, ...) {
    char cause[sizeof option->loader->error->message];
    va_list args;
    va_start(args, format);
    vb_vformat(cause, sizeof cause, format, args);
    va_end(args);
    vb_loader_error(option->loader, "%.400s: %s", option->where, cause);
}

void vb_option_check_once(const struct vb_shader_option *option, const struct vb_shader_option *other) {
    if (other && other != option && other->is_flag && option->is_flag)
        vb_option_error(option, "it is given twice, because %.200s is the same", other->where);
}

void vb_option_check_thousands(const struct vb_shader_option *option, const char *text) {
    enum vb_shader_option_kind kind = option->kind;
    bool is_list = kind == VB_OPTION_DEFINE || kind == VB_OPTION_SPEC || kind == VB_OPTION_PARAM ||
                   kind == VB_OPTION_GROUPS || kind == VB_OPTION_INVOCATIONS;
    // The shader or the buffer fixes how many values these have, or they have only one.
    bool has_numbers = kind == VB_OPTION_PUSH || kind == VB_OPTION_BUFFER || kind == VB_OPTION_EXPECT ||
                       kind == VB_OPTION_SUBGROUP_SIZE || kind == VB_OPTION_WHERE ||
                       kind == VB_OPTION_FLOPS || kind == VB_OPTION_BYTES;
    struct vb_error error;
    if ((is_list || has_numbers) && !vb_check_thousands(text, is_list, &error))
        vb_option_error(option, "%s", error.message);
}
