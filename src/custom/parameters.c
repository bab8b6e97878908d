// Checks the parameters, and lists the points that their values make.
#include "custom/builder.h"
#include "custom/expression.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_parameter(const struct vb_shader_option *option) {
    return option->kind == VB_OPTION_PARAM && option->candidates;
}

static bool same_values(struct vb_strings a, struct vb_strings b) {
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        if (strcmp(a.list[i], b.list[i]))
            return false;
    return a.count == b.count;
}

static void check_name(const struct vb_shader_option *option) {
    size_t length = vb_expression_name_length(option->name);
    if (option->name[length] || length > VB_MAX_PARAMETER_NAME)
        vb_option_error(option,
                        "a parameter's name has up to %d letters, digits and underscores, and does not start "
                        "with a digit",
                        VB_MAX_PARAMETER_NAME);
    else if (vb_expression_is_keyword(option->name) || !strcmp(option->name, "variant") ||
             !strcmp(option->name, "hash"))
        vb_option_error(option, "this name has a meaning of its own, so choose another");
}

// A parameter belongs to the whole command, so manifests that declare the same one must agree.
void vb_parameters_check(struct vb_loader *loader) {
    uint64_t points = 1;
    for (size_t i = 0; !vb_loader_failed(loader) && i < loader->option_count; i++) {
        struct vb_shader_option *option = &loader->options[i];
        if (!is_parameter(option))
            continue;
        check_name(option);
        option->candidates = VB_EVERY_CANDIDATE;
        for (struct vb_shader_option *later = option + 1; later < loader->options + loader->option_count;
             later++) {
            if (!is_parameter(later) || strcmp(later->name, option->name))
                continue;
            if (!same_values(later->values, option->values))
                vb_option_error(later, "%.300s has other values; choose with --param %s=VALUES",
                                option->where, option->name);
            later->candidates = 0;
        }
        if (loader->parameter_count == VB_MAX_PARAMETERS)
            vb_option_error(option, "there are more parameters than the limit of %d", VB_MAX_PARAMETERS);
        else
            loader->parameters[loader->parameter_count++] = option;
        points = vb_mul(points, option->values.count);
    }
    if (points > VB_MAX_POINTS)
        vb_loader_error(loader, "the values of the parameters make %" PRIu64 " points, and the limit is %d",
                        points, VB_MAX_POINTS);
    loader->combination_count = (uint32_t)points;
}

void vb_parameters_choose(struct vb_loader *loader, uint32_t combination) {
    for (size_t i = loader->parameter_count; i--;) {
        struct vb_shader_option *option = loader->parameters[i];
        option->choice = combination % option->values.count;
        combination /= (uint32_t)option->values.count;
    }
}

struct vb_named_values vb_parameters_evaluate(struct vb_loader *loader) {
    struct vb_named_value *list = vb_keep(loader, calloc(loader->parameter_count + 1, sizeof *list));
    for (size_t i = 0; list && i < loader->parameter_count; i++) {
        const struct vb_shader_option *option = loader->parameters[i];
        int64_t number;
        vb_option_evaluate(option, option->values.list[option->choice], &number);
        list[i] = (struct vb_named_value){option->name, vb_keep_format(loader, "%" PRId64, number)};
    }
    return (struct vb_named_values){list, list ? loader->parameter_count : 0};
}
