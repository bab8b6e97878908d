// A step's specialization constants, and the size of its dispatch.
#include "custom/builder.h"

#include <inttypes.h>

// The bits of a value that is `size` bytes wide, whatever the host's byte order.
static uint64_t bits_of(const void *at, size_t size) {
    uint64_t bits;
    if (size < sizeof bits)
        return (uint64_t)vb_scalar_get(size == 1   ? VB_SCALAR_U8
                                       : size == 2 ? VB_SCALAR_U16
                                                   : VB_SCALAR_U32,
                                       at);
    memcpy(&bits, at, sizeof bits);
    return bits;
}

static bool is_called(const struct vb_reflection *reflection, const struct vb_spec_constant *constant,
                      const char *name) {
    static const char *const sizes[] = {"local_size_x", "local_size_y", "local_size_z"};
    for (size_t i = 0; i < VB_COUNT(sizes); i++)
        if (reflection->workgroup_ids[i] == constant->id && !strcmp(name, sizes[i]))
            return true;
    uint64_t id;
    return vb_parse_count(name, &id) ? id == constant->id : !strcmp(name, constant->name);
}

// An id shows a constant by the first name that it has, however it was called.
static void name_constant(struct vb_builder *builder, uint32_t id, const char *text) {
    const struct vb_reflection *reflection = &builder->modules[builder->step]->reflection;
    const struct vb_spec_constant *first = NULL;
    for (size_t i = 0; i < reflection->constant_count; i++)
        if (reflection->constants[i].id == id &&
            (!first || (!*first->name && *reflection->constants[i].name)))
            first = &reflection->constants[i];
    vb_id_add(builder, VB_RANK_CONSTANT,
              first && *first->name ? first->name : vb_keep_format(builder->all, "spec%" PRIu32, id), text);
}

static bool set_constant(struct vb_builder *builder, const struct vb_statement *said,
                         const struct vb_spec_constant *constant) {
    const struct vb_reflection *reflection = &builder->modules[builder->step]->reflection;
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    const char *text = said->values.list[said->choice];
    size_t size = vb_scalars[constant->type].size;
    uint8_t value[8];
    if (!constant->type)
        return vb_refuse(builder->all, said, "vkbench cannot give a constant of this type");
    if (!vb_scalar_parse(constant->type, text, value))
        return vb_refuse(builder->all, said, "\"%.100s\" is not a value of type %s", text,
                         vb_scalars[constant->type].name);
    if (step->constant_count == VB_SHADER_JOB_CONSTANTS)
        return vb_refuse(builder->all, said, "there are more constants than the limit of %d",
                         VB_SHADER_JOB_CONSTANTS);
    uint64_t bits = bits_of(value, size);
    step->constants[step->constant_count++] =
        (struct vb_shader_job_constant){constant->id, (uint32_t)size, bits};
    for (size_t i = 0; i < 3; i++) {
        if (reflection->workgroup_ids[i] != constant->id)
            continue;
        if (!bits || bits > INT32_MAX)
            return vb_refuse(builder->all, said, "it sets the workgroup's size, which cannot be %.100s",
                             text);
        step->workgroup[i] = (uint32_t)bits;
    }
    name_constant(builder, constant->id,
                  vb_keep_format(builder->all, "%s", vb_show_scalar(constant->type, value).text));
    return true;
}

bool vb_set_constants(struct vb_builder *builder) {
    const struct vb_reflection *reflection = &builder->modules[builder->step]->reflection;
    const struct vb_spec_constant *constants = reflection->constants,
                                  *end = constants + reflection->constant_count;
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    memcpy(step->workgroup, reflection->workgroup, sizeof step->workgroup);
    const struct vb_statement *setters[VB_SHADER_JOB_CONSTANTS] = {0};
    // Backwards, because the last word on an id holds, whichever of its names that uses.
    for (size_t i = builder->all->count; reflection->constant_count && i--;) {
        struct vb_statement *said = &builder->all->statements[i];
        if (!vb_said_applies(said, VB_SAY_SPEC, builder->candidate, builder->step))
            continue;
        for (const struct vb_spec_constant *constant = constants; constant < end; constant++) {
            if (!is_called(reflection, constant, said->name))
                continue;
            said->used = true;
            uint32_t set = 0;
            while (set < step->constant_count && step->constants[set].id != constant->id)
                set++;
            bool is_new = set == step->constant_count;
            if (is_new ? !set_constant(builder, said, constant)
                       : !vb_said_once(builder->all, said, setters[set]))
                return false;
            if (is_new)
                setters[set] = said;
        }
    }
    return true;
}

static bool set_groups(struct vb_builder *builder, const struct vb_statement *said) {
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    if (said->values.count > 3)
        return vb_refuse(builder->all, said, "it takes at most three counts, X,Y,Z");
    for (size_t i = 0; i < said->values.count; i++) {
        uint32_t count;
        if (!vb_scalar_parse(VB_SCALAR_U32, said->values.list[i], &count) || !count ||
            !strncmp(said->values.list[i], "0x", 2))
            return vb_refuse(builder->all, said, "it takes X,Y,Z, each from 1 to %" PRIu32 ", not \"%.100s\"",
                             UINT32_MAX, said->values.list[i]);
        step->groups[i] =
            (uint32_t)vb_div_up(count, said->topic == VB_SAY_GROUPS ? 1 : VB_MAX(step->workgroup[i], 1));
    }
    return true;
}

bool vb_set_dispatch(struct vb_builder *builder) {
    struct vb_description *all = builder->all;
    struct vb_shader_job_step *step = &builder->shader_job->steps[builder->step];
    const struct vb_statement *groups = vb_said_last(all, VB_SAY_GROUPS, builder->candidate, builder->step);
    const struct vb_statement *cover =
        vb_said_last(all, VB_SAY_INVOCATIONS, builder->candidate, builder->step);
    const struct vb_statement *said = !groups || (cover && cover > groups) ? cover : groups;
    step->groups[0] = step->groups[1] = step->groups[2] = 1;
    if (said && !set_groups(builder, said))
        return false;
    const char *shown = vb_keep_format(all, "%" PRIu32, step->groups[0]);
    for (size_t i = 1; i < 3 && (step->groups[i] > 1 || step->groups[2] > 1); i++)
        shown = vb_keep_format(all, "%sx%" PRIu32, shown, step->groups[i]);
    vb_id_add(builder, VB_RANK_DISPATCH, "groups", shown);

    said = vb_said_last(all, VB_SAY_SUBGROUP_SIZE, builder->candidate, builder->step);
    if (!said)
        return true;
    if (!vb_scalar_parse(VB_SCALAR_U32, said->values.list[0], &step->subgroup_size) ||
        !vb_is_power_of_two(step->subgroup_size) || step->subgroup_size > 128)
        return vb_refuse(all, said, "it takes a power of two up to 128, not \"%.100s\"",
                         said->values.list[0]);
    vb_id_add(builder, VB_RANK_DISPATCH, "subgroup", vb_keep_format(all, "%" PRIu32, step->subgroup_size));
    return true;
}
