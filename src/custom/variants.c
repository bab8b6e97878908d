// Builds the shader job of the current choice of values, and makes the checks that span the variants.
#include "custom/variants.h"

#include <math.h>
#include <stdlib.h>

// A space compiles a shader again if this many others came before it, so that a long search has bounded
// memory.
enum { MAX_LASTING_MODULES = 256 };

// Returns the value of --flops or --bytes, or 0 if it is not given.
static double amount_of(struct vb_builder *builder, enum vb_shader_option_kind kind) {
    const struct vb_shader_option *option = vb_option_last(builder, kind);
    if (!option)
        return 0;
    const char *text = option->values.list[0];
    double amount = 0;
    int64_t whole;
    if (!vb_option_is_expression(option, text))
        vb_scalar_parse(VB_SCALAR_F64, text, &amount);
    else if (vb_option_evaluate(option, text, &whole))
        amount = (double)whole;
    if (!isfinite(amount) || amount <= 0)
        vb_option_error(option, "it takes a number above 0, such as 8388608, 8Mi or 2e9, not %s",
                        vb_option_quote(option, text));
    return amount;
}

// Returns the link to the first module whose memory belongs to the current variant.
static struct vb_compiled **after_lasting_modules(struct vb_loader *loader) {
    struct vb_compiled **link = &loader->modules;
    for (size_t i = 0; i < loader->lasting_modules; i++)
        link = &(*link)->next;
    return link;
}

void vb_modules_forget(struct vb_loader *loader) {
    struct vb_compiled **link = after_lasting_modules(loader);
    for (struct vb_compiled *module = *link; module; module = module->next)
        vb_reflection_free(&module->reflection);
    *link = NULL;
}

// In a space, the memory of a new module moves to the space, so that later choices need not compile it again.
static bool compile_step(struct vb_builder *builder) {
    struct vb_loader *loader = builder->loader;
    struct vb_custom *custom = loader->custom, *lasting = loader->lasting;
    size_t blocks_before = custom->block_count;
    if (!vb_compile_step(builder))
        return false;
    if (custom == lasting || loader->lasting_modules == MAX_LASTING_MODULES ||
        !*after_lasting_modules(loader))
        return true;
    while (custom->block_count > blocks_before) {
        void **slot = VB_APPEND(lasting->blocks, lasting->block_count, loader->error);
        if (!slot)
            return false;
        *slot = custom->blocks[--custom->block_count];
    }
    loader->lasting_modules++;
    return true;
}

static void build_job(struct vb_builder *builder) {
    struct vb_shader_job *job = builder->job;
    while (job->step_count < builder->loader->candidates[builder->candidate].step_count) {
        builder->step_index = job->step_count++;
        builder->step = &job->steps[builder->step_index];
        if (!compile_step(builder))
            return;
        vb_set_constants(builder);
        vb_bind_step(builder);
        vb_set_dispatch(builder);
    }
    builder->step_index = VB_EVERY_STEP;
    const struct vb_shader_option *restore = vb_option_last(builder, VB_OPTION_RESTORE);
    job->restore = !restore || !strcmp(restore->values.list[0], "1");
    if (!job->restore)
        vb_id_add(builder, VB_RANK_DISPATCH, "restore", "no");
    vb_id_finish(builder);
    job->flops = amount_of(builder, VB_OPTION_FLOPS);
    job->bytes = amount_of(builder, VB_OPTION_BYTES);
    if (!builder->loader->compile_only)
        vb_set_outputs(builder);
}

// Scratch that starts as zeros is neither an input nor an output, so its size may follow a variant's values.
static bool must_agree(const struct vb_builder *builder, uint32_t index) {
    const struct vb_resource *resource = &builder->job->resources[index];
    bool is_scratch = !strncmp(resource->name, "scratch", strlen("scratch"));
    return builder->origins[index] && !(is_scratch && resource->contents == VB_CONTENTS_ZERO);
}

// The outputs of variants are compared with one another, which means nothing unless their inputs are equal.
static void check_inputs(struct vb_builder *builder, const struct vb_shader_job *earlier) {
    for (uint32_t i = 0; i < builder->job->resource_count; i++)
        for (uint32_t j = 0; must_agree(builder, i) && j < earlier->resource_count; j++)
            if (!strcmp(builder->job->resources[i].name, earlier->resources[j].name) &&
                !vb_contents_equal(&builder->job->resources[i], &earlier->resources[j]))
                vb_option_error(builder->origins[i],
                                "variants need the same inputs, but %s has another size or contents here",
                                earlier->id);
}

void vb_variants_reserve(struct vb_loader *loader, size_t count) {
    struct vb_custom *custom = loader->custom;
    custom->variants = vb_keep(loader, calloc(count, sizeof *custom->variants));
    custom->operands = vb_keep(loader, calloc(count, sizeof *custom->operands));
}

// Says which point a failure belongs to, because the same options may be sound at the others.
static void name_point(struct vb_loader *loader, struct vb_named_values point) {
    struct vb_error *error = loader->error;
    char values[400] = "";
    for (size_t i = 0; i < point.count; i++)
        VB_EXTEND(values, "%s%s=%s", i ? "," : "", point.list[i].name, point.list[i].text);
    if (loader->point_count > 1 && error->code != VB_ERR_CANCELLED)
        vb_error_set(error, error->code, "%s (at %s)", error->message, values);
}

struct vb_shader_job *vb_variant_build(struct vb_loader *loader, uint32_t point, bool is_first,
                                       const struct vb_shader_job *earlier, size_t earlier_count) {
    struct vb_custom *custom = loader->custom;
    if (vb_cancelled(loader->cancel))
        vb_error_set(loader->error, VB_ERR_CANCELLED, "interrupted");
    if (vb_loader_failed(loader))
        return NULL;
    for (size_t i = 0; i < loader->option_count; i++)
        if (loader->options[i].is_computed)
            loader->options[i].parsed = (struct vb_resource){0};
    struct vb_shader_job *job = &custom->variants[custom->count];
    *job = (struct vb_shader_job){.point = point, .params = loader->points[point]};
    struct vb_builder *chooser = loader->builder;
    struct vb_builder builder = {loader, job, chooser->candidate, .is_first = is_first};
    size_t first_dump = custom->dump_count;
    loader->builder = &builder;
    build_job(&builder);
    loader->builder = chooser;
    free(builder.parts);
    for (size_t i = 0; i < earlier_count && !loader->compile_only && !vb_loader_failed(loader); i++)
        check_inputs(&builder, &earlier[i]);
    if (vb_loader_failed(loader)) {
        name_point(loader, job->params);
        return NULL;
    }
    for (size_t i = first_dump; i < custom->dump_count; i++)
        custom->dumps[i].point = point;
    custom->operands[custom->count] = loader->candidates[builder.candidate].operand;
    loader->built_candidates |= 1U << builder.candidate;
    return job;
}

void vb_options_check_used(struct vb_loader *loader) {
    uint32_t all = (uint32_t)((UINT64_C(1) << loader->candidate_count) - 1);
    for (size_t i = 0; !vb_loader_failed(loader) && i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        enum vb_shader_option_kind kind = option->kind;
        if (option->used || !option->candidates || option->candidates & all & ~loader->built_candidates)
            continue;
        // Only the first variant is dumped.
        bool is_output = kind == VB_OPTION_EXPECT || (kind == VB_OPTION_DUMP && option->candidates & 1);
        if (kind == VB_OPTION_DEFINE || kind == VB_OPTION_INCLUDE || kind == VB_OPTION_COMPILE)
            vb_option_error(option, "it applies only to GLSL, and SPIR-V is already compiled%s",
                            kind == VB_OPTION_DEFINE ? "; a specialization constant is set by --spec" : "");
        else if (kind == VB_OPTION_OPTIMISE && !strcmp(option->values.list[0], "1"))
            vb_option_error(option, "it applies only to GLSL, and SPIR-V is already compiled");
        else if (kind == VB_OPTION_PARAM && !loader->compile_only &&
                 (option->is_flag || option->values.count > 1))
            vb_option_error(option,
                            "nothing uses it. A shader sees a parameter only through a value such as "
                            "--push n=%s or -D %s=%s",
                            option->name, option->name, option->name);
        else if (kind == VB_OPTION_ENTRY)
            vb_option_error(option, "it applies only to SPIR-V; GLSL's entry point is always main");
        else if (kind == VB_OPTION_SPEC || kind == VB_OPTION_PUSH || kind == VB_OPTION_BINDING ||
                 kind == VB_OPTION_BUFFER)
            vb_report_unknown(option);
        else if (is_output && !loader->compile_only)
            vb_report_no_buffer(option, option->name);
    }
}
