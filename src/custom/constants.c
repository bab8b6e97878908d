// Sets a step's specialization constants, and the workgroup size that depends on them.
#include "custom/builder.h"
#include "custom/shared_ids.h"

#include <inttypes.h>

static const char *const size_names[] = {"local_size_x", "local_size_y", "local_size_z"};

static bool is_called(const struct vb_reflection *reflection, const struct vb_spec_constant *constant,
                      const char *name) {
    for (size_t i = 0; i < VB_COUNT(size_names); i++)
        if (reflection->workgroup_ids[i] == constant->id && !strcmp(name, size_names[i]))
            return true;
    uint64_t id;
    return vb_parse_count(name, &id) ? id == constant->id : !strcmp(name, constant->name);
}

// An id shows a constant by the first name that it has, however it was called.
static void name_constant(struct vb_builder *builder, uint32_t id, const char *text) {
    const struct vb_reflection *reflection = builder->reflection;
    const char *name = "";
    for (size_t i = 0; i < reflection->constant_count && !*name; i++)
        if (reflection->constants[i].id == id)
            name = reflection->constants[i].name;
    if (!*name)
        name = vb_keep_format(builder->loader, "spec%" PRIu32, id);
    vb_id_add(builder, VB_RANK_CONSTANT, name, text);
}

static bool set_constant(struct vb_builder *builder, const struct vb_shader_option *option,
                         const struct vb_spec_constant *constant) {
    const struct vb_reflection *reflection = builder->reflection;
    struct vb_shader_job_step *step = builder->step;
    const char *text = option->values.list[option->choice];
    uint8_t value[8];
    if (!constant->type)
        return vb_option_fail(option, "vkbench cannot give a constant of this type");
    if (!vb_option_number(option, constant->type, text, value))
        return vb_option_fail(option, "\"%.100s\" is not a value of type %s", text,
                              vb_scalars[constant->type].name);
    if (step->constant_count == VB_MAX_CONSTANTS)
        return vb_option_fail(option, "there are more constants than the limit of %d", VB_MAX_CONSTANTS);
    uint64_t bits = vb_scalar_bits(constant->type, value);
    step->constants[step->constant_count++] =
        (struct vb_spec_value){constant->id, (uint32_t)vb_scalars[constant->type].size, bits};
    for (size_t i = 0; i < 3; i++) {
        if (reflection->workgroup_ids[i] != constant->id)
            continue;
        if (!bits || bits > INT32_MAX)
            return vb_option_fail(option, "it sets the workgroup's size, which cannot be %.100s", text);
        step->workgroup[i] = (uint32_t)bits;
    }
    name_constant(builder, constant->id, vb_show_scalar(constant->type, value).text);
    return true;
}

static bool is_set(const struct vb_shader_job_step *step, uint32_t id) {
    for (uint32_t i = 0; i < step->constant_count; i++)
        if (step->constants[i].id == id)
            return true;
    return false;
}

static void warn_of_shared_ids(struct vb_builder *builder) {
    const struct vb_reflection *reflection = builder->reflection;
    for (size_t i = 0; i < reflection->constant_count; i++) {
        const struct vb_spec_constant *meant = vb_shared_id_conflict(reflection, i);
        if (!meant || is_set(builder->step, meant->id))
            continue;
        char defaults[400] = "";
        for (size_t j = i; j < reflection->constant_count; j++) {
            const struct vb_spec_constant *constant = &reflection->constants[j];
            const char *name = *constant->name ? constant->name : "one without a name";
            for (size_t axis = 0; axis < 3; axis++)
                if (!*constant->name && reflection->workgroup_ids[axis] == constant->id &&
                    reflection->workgroup[axis] == constant->bits)
                    name = size_names[axis];
            if (constant->id == meant->id)
                VB_EXTEND(defaults, "%s%s is %s", *defaults ? ", " : "", name,
                          vb_show_scalar(constant->type, &constant->bits).text);
        }
        vb_note(builder->loader,
                "%s: the constants with id %" PRIu32
                " have different defaults (%s), which can give wrong output or a "
                "hang; set them all with --spec %" PRIu32 "=%s",
                builder->step->name, meant->id, defaults, meant->id,
                vb_show_scalar(reflection->constants[i].type, &meant->bits).text);
    }
}

void vb_set_constants(struct vb_builder *builder) {
    const struct vb_reflection *reflection = builder->reflection;
    struct vb_shader_job_step *step = builder->step;
    memcpy(step->workgroup, reflection->workgroup, sizeof step->workgroup);
    const struct vb_shader_option *setters[VB_MAX_CONSTANTS] = {0};
    // Go backwards, because the last option for an id wins, whichever of the constant's names it uses.
    for (size_t i = builder->loader->option_count; reflection->constant_count && i--;) {
        struct vb_shader_option *option = &builder->loader->options[i];
        if (!vb_option_applies(option, VB_OPTION_SPEC, builder->candidate, builder->step_index))
            continue;
        for (size_t c = 0; c < reflection->constant_count; c++) {
            const struct vb_spec_constant *constant = &reflection->constants[c];
            if (!is_called(reflection, constant, option->name))
                continue;
            option->used = true;
            uint32_t set = 0;
            while (set < step->constant_count && step->constants[set].id != constant->id)
                set++;
            if (set < step->constant_count)
                vb_option_check_once(option, setters[set]);
            else if (set_constant(builder, option, constant))
                setters[set] = option;
        }
    }
    if (!vb_loader_failed(builder->loader))
        warn_of_shared_ids(builder);
}
