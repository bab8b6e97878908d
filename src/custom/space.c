#include "custom/space.h"

#include "custom/variants.h"

#include <stdlib.h>

static void add_axis(struct vb_space *space, struct vb_space_axis axis) {
    space->size = vb_mul(space->size, axis.values.count);
    // Each axis at least doubles the size, so this limit also keeps them within their array.
    if (space->size > VB_MAX_SPACE_SIZE)
        vb_loader_error(space->loader,
                        "the files and lists of values make a space larger than the limit of %d",
                        VB_MAX_SPACE_SIZE);
    else
        space->axes[space->axis_count++] = axis;
}

// The candidates come first, and then the options in their order. choose() relies on that.
static void add_axes(struct vb_space *space) {
    struct vb_loader *loader = space->loader;
    struct vb_space_axis variants = {"variant"};
    for (uint32_t i = 0; i < loader->candidate_count; i++) {
        const struct vb_candidate *candidate = &loader->candidates[i];
        vb_keep_append(loader, &variants.values, candidate->label ? candidate->label : candidate->name);
    }
    space->size = 1;
    if (loader->candidate_count > 1)
        add_axis(space, variants);
    for (size_t i = 0; i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        const char *name = option->kind == VB_OPTION_SUBGROUP_SIZE ? "subgroup" : option->name;
        if (!vb_axis_flag(option))
            continue;
        struct vb_space_axis axis = {name, {0}, vb_axis_flag(option)};
        for (size_t v = 0; v < option->values.count; v++)
            vb_keep_append(loader, &axis.values, vb_public_value(option, option->values.list[v], v));
        add_axis(space, axis);
    }
}

bool vb_space_open(struct vb_space *space, const struct vb_custom_words *words, struct vb_cancel cancel,
                   struct vb_error *error) {
    *space = (struct vb_space){0};
    error->code = VB_OK;
    struct vb_loader *loader = space->loader = malloc(sizeof *loader);
    if (!loader)
        return vb_fail_memory(error);
    *loader =
        (struct vb_loader){&space->memory, error, cancel, words->compile_only, .lasting = &space->memory};
    vb_choices_open(loader, words);
    if (!vb_loader_failed(loader))
        add_axes(space);
    space->points = loader->points;
    space->point_count = loader->point_count;
    return !vb_loader_failed(loader);
}

void vb_space_free(struct vb_space *space) {
    if (space->loader)
        vb_choices_close(space->loader);
    free(space->loader);
    vb_custom_free(&space->memory);
    *space = (struct vb_space){0};
}

// Makes a choice current. Returns false if it moves along an axis that its candidate does not have.
static bool choose(struct vb_space *space, uint32_t point, const uint32_t *choice, struct vb_error *error) {
    struct vb_loader *loader = space->loader;
    loader->error = error;
    error->code = VB_OK;
    vb_parameters_choose(loader, loader->combinations[point]);
    uint32_t candidate = loader->candidate_count > 1 ? *choice++ : 0;
    loader->builder->candidate = candidate;
    bool is_own = true;
    for (size_t i = 0; i < loader->option_count; i++) {
        struct vb_shader_option *option = &loader->options[i];
        if (!vb_axis_flag(option))
            continue;
        option->choice = *choice++;
        is_own &= !option->choice || option->candidates >> candidate & 1;
    }
    return is_own;
}

bool vb_space_allows(struct vb_space *space, uint32_t point, const uint32_t *choice, bool *allowed,
                     struct vb_error *error) {
    *allowed = choose(space, point, choice, error) && vb_choice_is_kept(space->loader);
    return !vb_loader_failed(space->loader);
}

bool vb_space_build(struct vb_space *space, uint32_t point, const uint32_t *choice,
                    const struct vb_shader_job *reference, struct vb_custom *built, struct vb_error *error) {
    struct vb_loader *loader = space->loader;
    choose(space, point, choice, error);
    *built = (struct vb_custom){0};
    // All that the loader keeps from here on belongs to `built`, so nothing may point to it afterwards.
    loader->custom = built;
    vb_variants_reserve(loader, 1);
    if (vb_variant_build(loader, point, true, reference, reference ? 1 : 0))
        built->count = 1;
    built->point_count = 1;
    vb_check_dumps(loader);
    for (size_t i = 0; i < loader->option_count; i++)
        loader->options[i].parsed = (struct vb_resource){0};
    vb_modules_forget(loader);
    loader->custom = &space->memory;
    return built->notes.failed ? vb_fail_memory(error) : !vb_loader_failed(loader);
}

// A path can depend only on the candidate and the parameters, so one build of each of those finds them all.
bool vb_space_list_inputs(const struct vb_custom_words *words, struct vb_cancel cancel,
                          struct vb_string_list *inputs, struct vb_error *error) {
    struct vb_space space;
    struct vb_error ignored;
    bool is_open = vb_space_open(&space, words, cancel, &ignored);
    for (uint32_t point = 0; is_open && point < space.point_count; point++)
        for (uint32_t candidate = 0; candidate < space.loader->candidate_count; candidate++) {
            uint32_t choice[VB_COUNT(space.axes)] = {candidate};
            struct vb_custom built;
            vb_space_build(&space, point, choice, NULL, &built, &ignored);
            vb_custom_free(&built);
        }
    bool ok = vb_string_list_add_all(inputs, space.memory.inputs);
    vb_space_free(&space);
    return ok || vb_fail_memory(error);
}

bool vb_space_check_used(struct vb_space *space, struct vb_error *error) {
    space->loader->error = error;
    error->code = VB_OK;
    vb_options_check_used(space->loader);
    return !vb_loader_failed(space->loader);
}

void vb_space_add_flags(const struct vb_space *space, const uint32_t *choice, struct vb_text *out) {
    const struct vb_loader *loader = space->loader;
    size_t axis = loader->candidate_count > 1;
    uint32_t candidate = axis ? choice[0] : 0;
    for (size_t i = 0; i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        if (!vb_axis_flag(option))
            continue;
        const char *value = option->values.list[choice[axis++]];
        struct vb_text word = {0};
        vb_text_add(&word, "%s%s%s", option->name, *option->name ? "=" : "", value);
        if (option->candidates >> candidate & 1)
            vb_command_add(out, vb_axis_flag(option), vb_text_string(&word));
        out->failed |= word.failed;
        vb_text_free(&word);
    }
}
