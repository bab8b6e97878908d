// Says what the names in an expression stand for, and evaluates the values of options. A name is a parameter,
// or else a define, or else a specialization constant.
#include "base/match.h"
#include "custom/builder.h"
#include "custom/expression.h"

#include <ctype.h>
#include <inttypes.h>

static const char *const workgroup_names[] = {"local_size_x", "local_size_y", "local_size_z"};

// The context of one evaluation.
struct name_search {
    struct vb_loader *loader;
    bool parameters_only; // the expression is a parameter's value, which no variant may change
    bool is_trial;        // only the names are of interest, so one that is unknown counts as 1
    bool met_parameter;
};

// Whether expressions know an option by this name. As in ids, "spec3" is the constant that --spec 3 gives.
static bool has_name(const struct vb_shader_option *option, const char *name) {
    if (option->kind == VB_OPTION_SUBGROUP_SIZE)
        return !strcmp(name, "subgroup_size");
    if (option->kind == VB_OPTION_SPEC && isdigit((unsigned char)*option->name))
        return !strncmp(name, "spec", 4) && !strcmp(name + 4, option->name);
    return *name == *option->name && !strcmp(name, option->name);
}

static const char *chosen_text(const struct vb_shader_option *option) {
    // Compilers define a macro that has no value as 1.
    return option->values.count ? option->values.list[option->choice] : "1";
}

// Returns the last option of this kind and name for the current step. If the step has none, another step's
// will do, and `disputed` says whether the steps disagree about it.
static struct vb_shader_option *find_option(struct vb_loader *loader, enum vb_shader_option_kind kind,
                                            const char *name, bool *disputed) {
    const struct vb_builder *builder = loader->builder;
    struct vb_shader_option *own = NULL, *other = NULL;
    bool differs = false;
    for (size_t i = 0; i < loader->option_count; i++) {
        struct vb_shader_option *option = &loader->options[i];
        if (option->kind != kind || !has_name(option, name) ||
            !vb_option_applies(option, kind, builder->candidate, VB_EVERY_STEP))
            continue;
        if (option->step == VB_EVERY_STEP || option->step == builder->step_index) {
            own = option;
        } else {
            differs |= other && strcmp(chosen_text(other), chosen_text(option));
            other = option;
        }
    }
    *disputed = !own && differs;
    return own ? own : other;
}

// Returns the id of a shader's constant, or VB_NO_SPEC_ID.
static uint32_t constant_id(const struct vb_reflection *reflection, const char *name) {
    for (size_t i = 0; i < VB_COUNT(workgroup_names); i++)
        if (!strcmp(name, workgroup_names[i]))
            return reflection->workgroup_ids[i];
    for (size_t i = 0; i < reflection->constant_count; i++)
        if (!strcmp(name, reflection->constants[i].name))
            return reflection->constants[i].id;
    uint64_t id;
    const char *digits = strncmp(name, "spec", 4) ? name : name + 4;
    return vb_parse_count(digits, &id) && id < VB_NO_SPEC_ID ? (uint32_t)id : VB_NO_SPEC_ID;
}

// Finds a name in a step's compiled shader. It is a constant that an option sets by another of its names, a
// constant that keeps its default, or a size of the workgroup.
static bool find_in_shader(struct vb_loader *loader, uint32_t step, const char *name,
                           struct vb_meaning *meaning) {
    const struct vb_builder *builder = loader->builder;
    if (step >= VB_MAX_STEPS || !builder->modules[step])
        return false;
    const struct vb_reflection *reflection = &builder->modules[step]->reflection;
    uint32_t id = constant_id(reflection, name);
    for (size_t i = loader->option_count; id != VB_NO_SPEC_ID && i--;) {
        const struct vb_shader_option *option = &loader->options[i];
        if (vb_option_applies(option, VB_OPTION_SPEC, builder->candidate, step) &&
            constant_id(reflection, option->name) == id) {
            *meaning = (struct vb_meaning){chosen_text(option), 0, option};
            return true;
        }
    }
    for (size_t i = 0; i < VB_COUNT(workgroup_names); i++)
        if (!strcmp(name, workgroup_names[i])) {
            meaning->number = reflection->workgroup[i];
            return true;
        }
    for (size_t i = 0; i < reflection->constant_count; i++) {
        const struct vb_spec_constant *constant = &reflection->constants[i];
        // Constants that share an id can have different defaults, so a name finds its own.
        bool is_other = constant->id != id || (strcmp(name, constant->name) && strncmp(name, "spec", 4));
        if (is_other || !constant->type)
            continue;
        const char *text = vb_keep_format(loader, "%s", vb_show_scalar(constant->type, &constant->bits).text);
        *meaning = (struct vb_meaning){text, 0, constant};
        return true;
    }
    return false;
}

static bool fail_unknown(const struct name_search *search, const char *name, struct vb_error *error) {
    const struct vb_loader *loader = search->loader;
    struct vb_nearest nearest = {.typed = name};
    for (size_t i = 0; i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        bool is_variable = option->kind == VB_OPTION_DEFINE || option->kind == VB_OPTION_SPEC;
        if ((option->kind == VB_OPTION_PARAM || (is_variable && !search->parameters_only)) &&
            vb_expression_name_length(option->name) && strcmp(option->name, name))
            vb_nearest_offer(&nearest, option->name);
    }
    char hint[sizeof nearest.best + 32] = "";
    if (vb_nearest_is_near(&nearest))
        VB_FORMAT(hint, "; did you mean %s?", nearest.best);
    if (search->parameters_only)
        return vb_fail(error, VB_ERR_USAGE, "%s is not a parameter, and a parameter can use only those%s",
                       name, hint);
    // Before a shader is compiled, the constants that keep their defaults are not known.
    return vb_fail(error, VB_ERR_USAGE, "%s is not a parameter, a define or a constant%s%s", name,
                   loader->builder->modules[0] ? "" : " that is given by this name", hint);
}

static bool find_name(void *context, const char *name, const void *inside, struct vb_meaning *meaning,
                      struct vb_error *error) {
    static const enum vb_shader_option_kind kinds[] = {VB_OPTION_PARAM, VB_OPTION_DEFINE, VB_OPTION_SPEC,
                                                       VB_OPTION_SUBGROUP_SIZE};
    struct name_search *search = context;
    struct vb_loader *loader = search->loader;
    uint32_t step = loader->builder->step_index;
    for (size_t i = 0; i < (search->parameters_only ? 1 : VB_COUNT(kinds)); i++) {
        bool disputed;
        struct vb_shader_option *option = find_option(loader, kinds[i], name, &disputed);
        if (!option)
            continue;
        if (option->kind == VB_OPTION_SPEC && option != inside && find_in_shader(loader, step, name, meaning))
            return true;
        if (disputed)
            return vb_fail(error, VB_ERR_USAGE, "%s has different values in different steps", name);
        search->met_parameter |= option->kind == VB_OPTION_PARAM;
        // A constant stays unused, because it is still a mistake if no shader has it.
        option->used |= !search->is_trial && option->kind != VB_OPTION_SPEC;
        *meaning = (struct vb_meaning){chosen_text(option), 0, option};
        return true;
    }
    for (uint32_t earlier = VB_MAX_STEPS; !search->parameters_only && earlier--;)
        if (find_in_shader(loader, earlier, name, meaning))
            return true;
    meaning->number = 1;
    return search->is_trial || fail_unknown(search, name, error);
}

// Marks an option whose meaning can differ from one variant to the next, so that it is parsed again for each.
static void mark_computed(const struct vb_shader_option *option) {
    for (size_t i = 0; i < option->loader->option_count; i++)
        if (&option->loader->options[i] == option)
            option->loader->options[i].is_computed = true;
}

static bool evaluate(const struct vb_shader_option *option, const char *text,
                     struct vb_expression_value *value) {
    struct vb_loader *loader = option->loader;
    struct name_search search = {loader, .parameters_only = option->kind == VB_OPTION_PARAM};
    if (vb_loader_failed(loader))
        return false;
    return vb_expression_evaluate(text, (struct vb_scope){find_name, &search, option}, value,
                                  loader->error) ||
           vb_fail_in(loader->error, option->where);
}

bool vb_option_evaluate(const struct vb_shader_option *option, const char *text, int64_t *number) {
    struct vb_expression_value value = {0};
    bool ok = evaluate(option, text, &value);
    *number = value.number;
    return ok;
}

bool vb_option_is_expression(const struct vb_shader_option *option, const char *text) {
    size_t length = vb_expression_name_length(text);
    if (!length || text[length]) {
        // A sign alone, or the sign of an exponent, does not make an expression of a mistyped number.
        double real;
        const char *unsigned_text = text + (*text == '-' || *text == '+');
        return !vb_scalar_parse(VB_SCALAR_F64, text, &real) && *text != '&' &&
               (strpbrk(unsigned_text, "+-*/%<>=!&|()") || vb_expression_name_length(unsigned_text));
    }
    struct name_search search = {option->loader};
    struct vb_meaning meaning = {0};
    struct vb_error unknown;
    return find_name(&search, text, NULL, &meaning, &unknown);
}

bool vb_option_number(const struct vb_shader_option *option, enum vb_scalar type, const char *text,
                      void *value) {
    struct vb_loader *loader = option->loader;
    if (vb_loader_failed(loader))
        return false;
    if (vb_scalar_parse(type, text, value))
        return true;
    struct vb_expression_value result;
    if (!vb_option_is_expression(option, text)) {
        if (loader->parameter_count && *text && !text[vb_expression_name_length(text)])
            vb_note(loader, "%.100s is not a parameter, a define or a constant", text);
        return false;
    }
    if (!evaluate(option, text, &result))
        return false;
    mark_computed(option);
    if (result.truncated && vb_scalars[type].is_float)
        return vb_option_fail(option,
                              "\"%.100s\" drops a remainder, because expressions divide integers; write a "
                              "fraction as a number, such as 0.5",
                              text);
    struct vb_word number = vb_show_scalar(VB_SCALAR_I64, &result.number);
    return vb_scalar_parse(type, number.text, value) ||
           vb_option_fail(option, "\"%.100s\" is %s, which is not a value of type %s", text, number.text,
                          vb_scalars[type].name);
}

const char *vb_option_quote(const struct vb_shader_option *option, const char *text) {
    int64_t number;
    if (vb_option_is_expression(option, text) && vb_option_evaluate(option, text, &number))
        return vb_keep_format(option->loader, "\"%.100s\", which is %" PRId64, text, number);
    bool is_name = *text && !text[vb_expression_name_length(text)];
    return vb_keep_format(option->loader, "\"%.100s\"%s", text,
                          is_name ? ", which is not a parameter, a define or a constant" : "");
}

const char *vb_define_value(const struct vb_shader_option *option) {
    if (!option->values.count)
        return NULL;
    // A define is text for the preprocessor, unless it uses a parameter, which the preprocessor cannot see.
    const char *text = chosen_text(option);
    struct name_search search = {option->loader, .is_trial = true};
    struct vb_expression_value value;
    struct vb_error ignored;
    if (option->loader->parameter_count)
        vb_expression_evaluate(text, (struct vb_scope){find_name, &search, option}, &value, &ignored);
    if (!search.met_parameter || !evaluate(option, text, &value))
        return text;
    return vb_keep_format(option->loader, "%" PRId64, value.number);
}

const char *vb_option_path(const struct vb_shader_option *option, const char *path) {
    struct vb_loader *loader = option->loader;
    struct vb_text whole = {0};
    vb_text_add(&whole, "%s", vb_path_is_absolute(path) ? "" : option->folder);
    for (const char *at = path; *at; at++) {
        size_t length = *at == '{' && loader->parameter_count ? vb_expression_name_length(at + 1) : 0;
        const char *name =
            length && at[length + 1] == '}' ? vb_keep_format(loader, "%.*s", (int)length, at + 1) : NULL;
        bool disputed;
        int64_t number;
        if (name && find_option(loader, VB_OPTION_PARAM, name, &disputed) &&
            vb_option_evaluate(option, name, &number)) {
            vb_text_add(&whole, "%" PRId64, number);
            mark_computed(option);
            at += length + 1;
        } else {
            vb_text_append(&whole, at, 1);
        }
    }
    return vb_keep_text(loader, whole);
}
