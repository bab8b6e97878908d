// Opens a loader, and steps through the choices of values that its options allow.
#include "custom/variants.h"

#include <inttypes.h>
#include <stdlib.h>

// Bounds the work of finding the points at which --where keeps something.
enum { MAX_CHOICES_AT_ALL_POINTS = 4 * VB_MAX_SPACE_SIZE };

const char *vb_axis_flag(const struct vb_shader_option *option) {
    if (option->values.count < 2 || !option->candidates)
        return NULL;
    if (option->kind == VB_OPTION_SUBGROUP_SIZE)
        return "--subgroup-size";
    if (option->kind == VB_OPTION_DEFINE)
        return "-D";
    return option->kind == VB_OPTION_SPEC ? "--spec" : NULL;
}

static bool is_axis(const struct vb_shader_option *option, uint32_t candidate) {
    return vb_axis_flag(option) && option->candidates >> candidate & 1;
}

bool vb_choose_next(struct vb_loader *loader) {
    struct vb_builder *builder = loader->builder;
    for (size_t i = loader->option_count; i--;) {
        struct vb_shader_option *option = &loader->options[i];
        if (!is_axis(option, builder->candidate))
            continue;
        option->choice = (option->choice + 1) % option->values.count;
        if (option->choice)
            return true;
    }
    builder->candidate = (builder->candidate + 1) % loader->candidate_count;
    return builder->candidate != 0;
}

void vb_choose_first(struct vb_loader *loader, uint32_t combination) {
    for (size_t i = 0; i < loader->option_count; i++)
        loader->options[i].choice = 0;
    loader->builder->candidate = 0;
    vb_parameters_choose(loader, combination);
}

bool vb_choice_is_kept(struct vb_loader *loader) {
    const struct vb_shader_option *option = NULL;
    while ((option = vb_option_next(loader->builder, VB_OPTION_WHERE, option))) {
        int64_t holds;
        if (!vb_option_evaluate(option, option->values.list[0], &holds) || !holds)
            return false;
    }
    return !vb_loader_failed(loader);
}

static uint64_t count_choices(const struct vb_loader *loader) {
    uint64_t total = 0;
    for (uint32_t candidate = 0; candidate < loader->candidate_count; candidate++) {
        uint64_t product = 1;
        for (size_t i = 0; i < loader->option_count; i++)
            if (is_axis(&loader->options[i], candidate))
                product = vb_mul(product, loader->options[i].values.count);
        total += VB_MIN(product, UINT64_MAX - total);
    }
    return total;
}

static bool same_point(struct vb_named_values a, struct vb_named_values b) {
    for (size_t i = 0; i < a.count; i++)
        if (strcmp(a.list[i].text, b.list[i].text))
            return false;
    return true;
}

// Adds the current values of the parameters as a point, unless they repeat one or --where keeps nothing
// there.
static void add_point(struct vb_loader *loader, uint32_t combination) {
    struct vb_named_values point = vb_parameters_evaluate(loader);
    for (uint32_t i = 0; !vb_loader_failed(loader) && i < loader->point_count; i++)
        if (same_point(point, loader->points[i]))
            return;
    while (!vb_choice_is_kept(loader))
        if (vb_loader_failed(loader) || !vb_choose_next(loader))
            return;
    loader->points[loader->point_count] = point;
    loader->combinations[loader->point_count++] = combination;
}

void vb_choices_open(struct vb_loader *loader, const struct vb_custom_words *words) {
    loader->builder = vb_keep(loader, malloc(sizeof *loader->builder));
    if (!loader->builder)
        return;
    *loader->builder = (struct vb_builder){loader, .step_index = VB_EVERY_STEP};
    vb_flags_read(loader, words);
    vb_parameters_check(loader);
    if (vb_loader_failed(loader))
        return;
    uint64_t choices = count_choices(loader);
    if (choices > VB_MAX_SPACE_SIZE)
        vb_loader_error(loader,
                        "the files and lists of values make %" PRIu64
                        " variants, and even a search or --where is limited to %d",
                        choices, VB_MAX_SPACE_SIZE);
    else if (choices * loader->combination_count > MAX_CHOICES_AT_ALL_POINTS)
        vb_loader_error(loader,
                        "%" PRIu64 " variants at each of %" PRIu32 " points are more than the limit of %d",
                        choices, loader->combination_count, MAX_CHOICES_AT_ALL_POINTS);
    vb_candidates_make_distinct(loader);
    for (uint32_t i = 0; !vb_loader_failed(loader) && i < loader->combination_count; i++) {
        vb_choose_first(loader, i);
        add_point(loader, i);
    }
    if (!loader->point_count)
        vb_loader_error(loader, "no variant meets the conditions of --where");
}

void vb_choices_close(struct vb_loader *loader) {
    for (struct vb_compiled *module = loader->modules; module; module = module->next)
        vb_reflection_free(&module->reflection);
    free(loader->options);
    free(loader->files);
}
