// Builds a shader job for each variant of the options, and makes the checks that span the variants.
#include "custom/builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Whether an option lists several values, each of which makes a variant of the candidate.
static bool is_axis(const struct vb_shader_option *option, uint32_t candidate) {
    return option->values.count > 1 &&
           (vb_option_applies(option, VB_OPTION_DEFINE, candidate, VB_EVERY_STEP) ||
            vb_option_applies(option, VB_OPTION_SPEC, candidate, VB_EVERY_STEP));
}

// Returns the most variants that the options can make.
static uint64_t count_variants(struct vb_loader *loader) {
    uint64_t total = 0;
    for (uint32_t candidate = 0; candidate < loader->candidate_count; candidate++) {
        uint64_t product = 1;
        for (size_t i = 0; i < loader->option_count; i++)
            if (is_axis(&loader->options[i], candidate))
                product = vb_mul(product, loader->options[i].values.count);
        total += VB_MIN(product, UINT32_MAX);
    }
    return total;
}

// Moves to the next combination of values, like an odometer. Returns false when it is back at the first.
static bool choose_next(struct vb_loader *loader, uint32_t candidate) {
    for (size_t i = loader->option_count; i--;) {
        struct vb_shader_option *option = &loader->options[i];
        if (!is_axis(option, candidate))
            continue;
        option->choice = (option->choice + 1) % option->values.count;
        if (option->choice)
            return true;
    }
    return false;
}

// Returns the value of --flops or --bytes, or 0 if it is not given.
static double amount_of(struct vb_builder *builder, enum vb_shader_option_kind kind) {
    const struct vb_shader_option *option = vb_option_last(builder, kind);
    double amount = 0;
    if (option && (!vb_scalar_parse(VB_SCALAR_F64, option->values.list[0], &amount) || !isfinite(amount) ||
                   amount <= 0))
        vb_option_error(option, "it takes a number above 0, such as 8388608, 8Mi or 2e9, not \"%.100s\"",
                        option->values.list[0]);
    return amount;
}

static void build_job(struct vb_builder *builder) {
    struct vb_shader_job *job = builder->job;
    while (job->step_count < builder->loader->candidates[builder->candidate].step_count) {
        builder->step_index = job->step_count++;
        builder->step = &job->steps[builder->step_index];
        if (!vb_compile_step(builder))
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

// The outputs of variants are compared with one another, which means nothing unless their inputs are equal.
static void check_inputs(struct vb_builder *builder, const struct vb_shader_job *earlier) {
    for (uint32_t i = 0; i < builder->job->resource_count; i++)
        for (uint32_t j = 0; builder->origins[i] && j < earlier->resource_count; j++)
            if (!strcmp(builder->job->resources[i].name, earlier->resources[j].name) &&
                !vb_contents_equal(&builder->job->resources[i], &earlier->resources[j]))
                vb_option_error(builder->origins[i],
                                "variants need the same inputs, but %s has another size or contents here",
                                earlier->id);
}

static void add_variant(struct vb_loader *loader, uint32_t candidate) {
    struct vb_custom *custom = loader->custom;
    struct vb_shader_job *job = &custom->variants[custom->count];
    *job = (struct vb_shader_job){0};
    struct vb_builder builder = {loader, job, candidate};
    if (vb_cancelled(loader->cancel))
        vb_error_set(loader->error, VB_ERR_CANCELLED, "interrupted");
    build_job(&builder);
    free(builder.parts);
    // A list of values that this shader has no use for gives the same shader job again.
    bool is_new = true;
    for (size_t i = 0; !vb_loader_failed(loader) && i < custom->count; i++) {
        is_new &= strcmp(custom->variants[i].id, job->id) != 0;
        if (!loader->compile_only)
            check_inputs(&builder, &custom->variants[i]);
    }
    custom->count += is_new && !vb_loader_failed(loader);
}

static void add_variants(struct vb_loader *loader) {
    uint64_t count = count_variants(loader);
    if (count > VB_MAX_VARIANTS)
        vb_loader_error(loader,
                        "the files and lists of values make %" PRIu64 " variants, and the limit is %d", count,
                        VB_MAX_VARIANTS);
    if (vb_loader_failed(loader))
        return;
    loader->custom->variants = vb_keep(loader, calloc(VB_MAX_VARIANTS, sizeof(struct vb_shader_job)));
    vb_candidates_make_distinct(loader);
    for (uint32_t candidate = 0; !vb_loader_failed(loader) && candidate < loader->candidate_count;) {
        add_variant(loader, candidate);
        if (!choose_next(loader, candidate))
            candidate++;
    }
}

// An option that no variant used is a mistake, such as a misspelt name.
static void check_used(struct vb_loader *loader) {
    for (size_t i = 0; !vb_loader_failed(loader) && i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        enum vb_shader_option_kind kind = option->kind;
        if (option->used || !option->candidates)
            continue;
        // Only the first variant is dumped.
        bool is_output = kind == VB_OPTION_EXPECT || (kind == VB_OPTION_DUMP && option->candidates & 1);
        if (kind == VB_OPTION_DEFINE || kind == VB_OPTION_INCLUDE)
            vb_option_error(option, "it applies only to GLSL, and SPIR-V is already compiled%s",
                            kind == VB_OPTION_DEFINE ? "; a specialization constant is set by --spec" : "");
        else if (kind == VB_OPTION_ENTRY)
            vb_option_error(option, "it applies only to SPIR-V; GLSL's entry point is always main");
        else if (kind == VB_OPTION_SPEC || kind == VB_OPTION_PUSH || kind == VB_OPTION_BINDING ||
                 kind == VB_OPTION_BUFFER)
            vb_report_unknown(option);
        else if (is_output && !loader->compile_only)
            vb_report_no_buffer(option, option->name);
    }
}

bool vb_custom_load(struct vb_custom *custom, const struct vb_custom_words *words, struct vb_cancel cancel,
                    struct vb_error *error) {
    *custom = (struct vb_custom){0};
    struct vb_loader loader = {custom, error, cancel, words->compile_only};
    error->code = VB_OK;
    vb_flags_read(&loader, words);
    add_variants(&loader);
    check_used(&loader);
    vb_check_dumps(&loader);
    for (struct vb_compiled *module = loader.modules; module; module = module->next)
        vb_reflection_free(&module->reflection);
    free(loader.options);
    return custom->notes.failed ? vb_fail_memory(error) : !vb_loader_failed(&loader);
}

void vb_custom_free(struct vb_custom *custom) {
    for (size_t i = 0; i < custom->block_count; i++)
        free(custom->blocks[i]);
    free(custom->blocks);
    free(custom->dumps);
    vb_text_free(&custom->notes);
    *custom = (struct vb_custom){0};
}
