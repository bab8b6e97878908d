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

static bool check_count(struct vb_loader *loader) {
    uint64_t total = 0;
    for (uint32_t candidate = 0; candidate < loader->candidate_count; candidate++) {
        uint64_t product = 1;
        for (size_t i = 0; i < loader->option_count; i++)
            if (is_axis(&loader->options[i], candidate))
                product = vb_mul(product, loader->options[i].values.count);
        total += VB_MIN(product, UINT32_MAX);
    }
    return total <= VB_MAX_VARIANTS ||
           vb_fail(loader->error, VB_ERR_USAGE,
                   "the files and lists of values make %" PRIu64 " variants, and the limit is %d", total,
                   VB_MAX_VARIANTS);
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

static bool set_amount(struct vb_builder *builder, enum vb_shader_option_kind kind, double *amount) {
    const struct vb_shader_option *option = vb_option_last(builder, kind);
    if (!option)
        return true;
    const char *text = option->values.list[0];
    if (vb_scalar_parse(VB_SCALAR_F64, text, amount) && isfinite(*amount) && *amount > 0)
        return true;
    return vb_option_fail(option, "it takes a number above 0, such as 8388608, 8Mi or 2e9, not \"%.100s\"",
                          text);
}

static bool build_job(struct vb_builder *builder) {
    struct vb_shader_job *job = builder->job;
    while (job->step_count < builder->loader->candidates[builder->candidate].step_count) {
        builder->step_index = job->step_count++;
        builder->step = &job->steps[builder->step_index];
        bool ok = vb_compile_step(builder);
        ok = ok && vb_set_constants(builder);
        ok = ok && vb_bind_step(builder);
        ok = ok && vb_set_dispatch(builder);
        if (!ok)
            return false;
    }
    builder->step_index = VB_EVERY_STEP;
    const struct vb_shader_option *restore = vb_option_last(builder, VB_OPTION_RESTORE);
    job->restore = !restore || !strcmp(restore->values.list[0], "1");
    if (!job->restore)
        vb_id_add(builder, VB_RANK_DISPATCH, "restore", "no");
    vb_id_finish(builder);
    if (!set_amount(builder, VB_OPTION_FLOPS, &job->flops) ||
        !set_amount(builder, VB_OPTION_BYTES, &job->bytes))
        return false;
    return builder->loader->compile_only || vb_set_outputs(builder);
}

static bool same_contents(const struct vb_resource *a, const struct vb_resource *b) {
    if (a->size != b->size || a->contents != b->contents || a->width != b->width || a->height != b->height)
        return false;
    if (a->contents == VB_CONTENTS_BYTES)
        return a->bytes.data == b->bytes.data || !memcmp(a->bytes.data, b->bytes.data, (size_t)a->size);
    return a->contents == VB_CONTENTS_ZERO || (a->type == b->type && a->constant == b->constant);
}

// The outputs of variants are compared with one another, which means nothing unless their inputs are the
// same.
static bool check_inputs(struct vb_builder *builder, const struct vb_shader_job *earlier) {
    for (uint32_t i = 0; i < builder->job->resource_count; i++)
        for (uint32_t j = 0; builder->origins[i] && j < earlier->resource_count; j++)
            if (!strcmp(builder->job->resources[i].name, earlier->resources[j].name) &&
                !same_contents(&builder->job->resources[i], &earlier->resources[j]))
                return vb_option_fail(
                    builder->origins[i],
                    "variants need the same inputs, but %s has another size or contents here", earlier->id);
    return true;
}

static bool add_variant(struct vb_loader *loader, uint32_t candidate) {
    struct vb_custom *custom = loader->custom;
    if (vb_cancelled(loader->cancel))
        return vb_fail(loader->error, VB_ERR_CANCELLED, "interrupted");
    struct vb_shader_job *grown = vb_grow(custom->variants, custom->count, sizeof *grown);
    if (!grown)
        return vb_fail_memory(loader->error);
    custom->variants = grown;
    struct vb_builder builder = {loader, &grown[custom->count], candidate};
    bool ok = build_job(&builder), is_new = true;
    free(builder.parts);
    // A list of values that this shader has no use for gives the same shader job again.
    for (size_t i = 0; ok && i < custom->count; i++) {
        is_new &= strcmp(grown[i].id, builder.job->id) != 0;
        ok = loader->compile_only || check_inputs(&builder, &grown[i]);
    }
    custom->count += ok && is_new;
    return ok;
}

// An option that no variant used is a mistake, such as a misspelt name.
static bool check_used(struct vb_loader *loader) {
    for (size_t i = 0; i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        enum vb_shader_option_kind kind = option->kind;
        if (option->used || !option->candidates)
            continue;
        if (kind == VB_OPTION_DEFINE || kind == VB_OPTION_INCLUDE)
            return vb_option_fail(option, "it applies only to GLSL, and SPIR-V is already compiled%s",
                                  kind == VB_OPTION_DEFINE ? "; a specialization constant is set by --spec"
                                                           : "");
        if (kind == VB_OPTION_ENTRY)
            return vb_option_fail(option, "it applies only to SPIR-V; GLSL's entry point is always main");
        // Only the first variant is dumped.
        bool for_running = kind == VB_OPTION_EXPECT || (kind == VB_OPTION_DUMP && option->candidates & 1);
        if (kind == VB_OPTION_SPEC || kind == VB_OPTION_PUSH || kind == VB_OPTION_BINDING ||
            kind == VB_OPTION_BUFFER || (for_running && !loader->compile_only))
            return vb_fail_unknown(option);
    }
    return true;
}

static bool expand(struct vb_loader *loader) {
    vb_candidates_make_distinct(loader);
    for (uint32_t candidate = 0; candidate < loader->candidate_count; candidate++)
        do {
            if (!add_variant(loader, candidate))
                return false;
        } while (choose_next(loader, candidate));
    return true;
}

bool vb_custom_load(struct vb_custom *custom, const struct vb_custom_words *words, struct vb_cancel cancel,
                    struct vb_error *error) {
    *custom = (struct vb_custom){0};
    struct vb_loader loader = {custom, error, cancel, words->compile_only};
    bool ok = vb_flags_read(&loader, words);
    ok = ok && check_count(&loader);
    ok = ok && expand(&loader);
    ok = ok && check_used(&loader);
    ok = ok && vb_check_dumps(&loader);
    for (struct vb_compiled *module = loader.modules; module; module = module->next)
        vb_reflection_free(&module->reflection);
    free(loader.options);
    return loader.out_of_memory || custom->notes.failed ? vb_fail_memory(error) : ok;
}

void vb_custom_free(struct vb_custom *custom) {
    for (size_t i = 0; i < custom->block_count; i++)
        free(custom->blocks[i]);
    free(custom->blocks);
    free(custom->variants);
    free(custom->dumps);
    vb_text_free(&custom->notes);
    *custom = (struct vb_custom){0};
}
