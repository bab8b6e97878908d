// A step's workgroup counts and subgroup size.
#include "custom/builder.h"

#include <inttypes.h>

static void set_groups(struct vb_builder *builder, const struct vb_shader_option *option) {
    struct vb_shader_job_step *step = builder->step;
    if (option->values.count > 3)
        vb_option_error(option, "it takes at most three counts, X,Y,Z");
    for (size_t i = 0; i < VB_MIN(option->values.count, 3); i++) {
        const char *text = option->values.list[i];
        uint32_t count = 0;
        if (!vb_option_number(option, VB_SCALAR_U32, text, &count) || !count || !strncmp(text, "0x", 2))
            vb_option_error(option, "it takes X,Y,Z, each from 1 to %" PRIu32 ", not %s", UINT32_MAX,
                            vb_option_quote(option, text));
        step->dispatch.groups[i] =
            (uint32_t)vb_div_up(count, option->kind == VB_OPTION_GROUPS ? 1 : VB_MAX(step->workgroup[i], 1));
    }
}

void vb_set_dispatch(struct vb_builder *builder) {
    struct vb_loader *loader = builder->loader;
    struct vb_shader_job_step *step = builder->step;
    const struct vb_shader_option *groups = vb_option_last(builder, VB_OPTION_GROUPS);
    const struct vb_shader_option *cover = vb_option_last(builder, VB_OPTION_INVOCATIONS);
    // Of --groups and --invocations, the later one wins.
    const struct vb_shader_option *option = !groups || (cover && cover > groups) ? cover : groups;
    uint32_t *counts = step->dispatch.groups;
    counts[0] = counts[1] = counts[2] = 1;
    if (option)
        set_groups(builder, option);
    const char *shown = vb_keep_format(loader, "%" PRIu32, counts[0]);
    for (size_t i = 1; i < 3 && (counts[i] > 1 || counts[2] > 1); i++)
        shown = vb_keep_format(loader, "%sx%" PRIu32, shown, counts[i]);
    vb_id_add(builder, VB_RANK_DISPATCH, "groups", shown);

    option = vb_option_last(builder, VB_OPTION_SUBGROUP_SIZE);
    if (!option)
        return;
    const char *size = option->values.list[option->choice];
    if (!vb_option_number(option, VB_SCALAR_U32, size, &step->subgroup_size) ||
        !vb_is_power_of_two(step->subgroup_size) || step->subgroup_size > 128)
        vb_option_error(option, "it takes a power of two up to 128, not %s", vb_option_quote(option, size));
    vb_id_add(builder, VB_RANK_DISPATCH, "subgroup", vb_keep_format(loader, "%" PRIu32, step->subgroup_size));
}
