// Expands the statements into a shader job for each variant, and checks what concerns them all.
#include "custom/builder.h"
#include "custom/contents.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool is_axis(const struct vb_statement *said, uint32_t candidate) {
    return said->values.count > 1 && (vb_said_applies(said, VB_SAY_DEFINE, candidate, VB_EVERY_STEP) ||
                                      vb_said_applies(said, VB_SAY_SPEC, candidate, VB_EVERY_STEP));
}

static bool check_count(struct vb_description *all) {
    uint64_t total = 0;
    for (uint32_t candidate = 0; candidate < all->candidate_count; candidate++) {
        uint64_t product = 1;
        for (size_t i = 0; i < all->count; i++)
            if (is_axis(&all->statements[i], candidate))
                product = vb_mul(product, all->statements[i].values.count);
        total += VB_MIN(product, UINT32_MAX);
    }
    return total <= VB_MAX_VARIANTS ||
           vb_fail(all->error, VB_ERR_USAGE,
                   "the files and lists of values make %" PRIu64 " variants, and the limit is %d", total,
                   VB_MAX_VARIANTS);
}

// Steps to the next combination of values, the last list fastest. After the last, all are back at the first.
static bool choose_next(struct vb_description *all, uint32_t candidate) {
    for (size_t i = all->count; i--;) {
        struct vb_statement *said = &all->statements[i];
        if (!is_axis(said, candidate))
            continue;
        said->choice = (said->choice + 1) % said->values.count;
        if (said->choice)
            return true;
    }
    return false;
}

static bool set_amount(struct vb_builder *builder, enum vb_topic topic, double *amount) {
    const struct vb_statement *said = vb_said_last(builder->all, topic, builder->candidate, VB_EVERY_STEP);
    return !said ||
           (vb_scalar_parse(VB_SCALAR_F64, said->values.list[0], amount) && isfinite(*amount) &&
            *amount > 0) ||
           vb_refuse(builder->all, said,
                     "it takes a number above 0, such as 8388608, 8Mi or 2e9, not \"%.100s\"",
                     said->values.list[0]);
}

static bool set_checks(struct vb_builder *builder) {
    struct vb_description *all = builder->all;
    struct vb_shader_job *shader_job = builder->shader_job;
    struct vb_statement *said = vb_said_last(all, VB_SAY_TOLERANCE, builder->candidate, VB_EVERY_STEP);
    struct vb_tolerance tolerance;
    if (said && !vb_tolerance_parse(said->values.list[0], &tolerance))
        return vb_refuse(all, said, "it takes " VB_TOLERANCE_EXAMPLE ", not \"%.100s\"",
                         said->values.list[0]);
    for (uint32_t i = 0; said && i < shader_job->resource_count; i++) {
        struct vb_resource *resource = &shader_job->resources[i];
        tolerance.type = resource->type;
        if (resource->written && vb_scalars[resource->type].is_float)
            resource->tolerance = tolerance;
        else if (resource->written && !resource->type)
            vb_note(all, "buffer %s has no type, so the tolerance does not apply to it; give it as f32:@FILE",
                    resource->name);
    }
    for (said = NULL; (said = vb_said_next(all, said, VB_SAY_EXPECT, builder->candidate, VB_EVERY_STEP));) {
        struct vb_resource *resource = vb_resource_find(builder, said->name);
        if (resource && !vb_expectation_read(all, said, resource))
            return false;
    }
    return true;
}

static bool add_dump(struct vb_builder *builder, struct vb_statement *said) {
    struct vb_description *all = builder->all;
    struct vb_custom *custom = all->custom;
    const struct vb_resource *resource = vb_resource_find(builder, said->name);
    if (!resource)
        return true;
    const char *name = said->values.list[0], *path = vb_said_path(all, said, name + (*name == '@'));
    if (strlen(path) >= VB_PATH_SIZE)
        return vb_refuse(all, said, "the path is too long");
    struct vb_dump *grown = vb_grow(custom->dumps, custom->dump_count, sizeof *grown);
    if (!grown)
        return vb_fail_memory(all->error);
    custom->dumps = grown;
    VB_COPY(grown[custom->dump_count].resource, resource->name);
    VB_COPY(grown[custom->dump_count].path, path);
    custom->dump_count++;
    return said->used = true;
}

static bool make_shader_job(struct vb_builder *builder) {
    struct vb_description *all = builder->all;
    struct vb_shader_job *shader_job = builder->shader_job;
    for (; builder->step < all->candidates[builder->candidate].step_count; builder->step++) {
        if (!vb_compile_step(builder))
            return false;
        shader_job->step_count++;
        if (!vb_set_constants(builder) || !vb_bind_step(builder) || !vb_set_dispatch(builder))
            return false;
    }
    const struct vb_statement *restore = vb_said_last(all, VB_SAY_RESTORE, builder->candidate, VB_EVERY_STEP);
    shader_job->restore = !restore || !strcmp(restore->values.list[0], "1");
    if (!shader_job->restore)
        vb_id_add(builder, VB_RANK_DISPATCH, "restore", "no");
    vb_id_finish(builder);
    if (!set_amount(builder, VB_SAY_FLOPS, &shader_job->flops) ||
        !set_amount(builder, VB_SAY_BYTES, &shader_job->bytes))
        return false;
    if (all->compile_only)
        return true;
    for (struct vb_statement *said = NULL;
         !all->custom->count && (said = vb_said_next(all, said, VB_SAY_DUMP, 0, VB_EVERY_STEP));)
        if (!add_dump(builder, said))
            return false;
    return set_checks(builder);
}

static bool same_contents(const struct vb_resource *a, const struct vb_resource *b) {
    if (a->size != b->size || a->contents != b->contents || a->width != b->width || a->height != b->height)
        return false;
    if (a->contents == VB_CONTENTS_BYTES)
        return a->bytes.data == b->bytes.data || !memcmp(a->bytes.data, b->bytes.data, (size_t)a->size);
    return a->contents == VB_CONTENTS_ZERO || (a->type == b->type && a->constant == b->constant);
}

// Variants are held against each other's output, which means nothing unless their inputs are the same.
static bool check_inputs(struct vb_builder *builder, const struct vb_shader_job *earlier) {
    for (uint32_t i = 0; i < builder->shader_job->resource_count; i++)
        for (uint32_t j = 0; builder->origins[i] && j < earlier->resource_count; j++)
            if (!strcmp(builder->shader_job->resources[i].name, earlier->resources[j].name) &&
                !same_contents(&builder->shader_job->resources[i], &earlier->resources[j]))
                return vb_refuse(builder->all, builder->origins[i],
                                 "variants need the same inputs, but %s has another size or contents here",
                                 earlier->id);
    return true;
}

static bool add_variant(struct vb_description *all, uint32_t candidate) {
    struct vb_custom *custom = all->custom;
    if (vb_cancelled(all->cancel))
        return vb_fail(all->error, VB_ERR_CANCELLED, "interrupted");
    struct vb_shader_job *grown = vb_grow(custom->variants, custom->count, sizeof *grown);
    if (!grown)
        return vb_fail_memory(all->error);
    custom->variants = grown;
    struct vb_builder builder = {all, &grown[custom->count], candidate};
    bool ok = make_shader_job(&builder), is_new = true;
    free(builder.parts);
    // A list of values that this shader has no use for gives the same shader job again.
    for (size_t i = 0; ok && i < custom->count; i++) {
        is_new &= strcmp(grown[i].id, builder.shader_job->id) != 0;
        ok = all->compile_only || check_inputs(&builder, &grown[i]);
    }
    custom->count += ok && is_new;
    return ok;
}

static bool check_used(struct vb_description *all) {
    for (size_t i = 0; i < all->count; i++) {
        const struct vb_statement *said = &all->statements[i];
        enum vb_topic topic = said->topic;
        if (said->used || !said->candidates)
            continue;
        if (topic == VB_SAY_DEFINE || topic == VB_SAY_INCLUDE)
            return vb_refuse(all, said, "it applies only to GLSL, and SPIR-V is already compiled%s",
                             topic == VB_SAY_DEFINE ? "; a specialization constant is set by --spec" : "");
        if (topic == VB_SAY_ENTRY)
            return vb_refuse(all, said, "it applies only to SPIR-V; GLSL's entry point is always main");
        // Only the first variant is dumped.
        bool for_running = topic == VB_SAY_EXPECT || (topic == VB_SAY_DUMP && said->candidates & 1);
        if (topic == VB_SAY_SPEC || topic == VB_SAY_PUSH || topic == VB_SAY_BINDING ||
            topic == VB_SAY_BUFFER || (for_running && !all->compile_only))
            return vb_fail_unknown(all, said);
    }
    return true;
}

static bool check_dumps(struct vb_description *all) {
    for (size_t i = 0; i < all->custom->dump_count; i++) {
        const struct vb_dump *dump = &all->custom->dumps[i];
        // What a shader includes is not among the inputs.
        bool is_source = vb_is_glsl(dump->path) || vb_path_has_extension(dump->path, ".h");
        const char *victim = is_source && vb_path_kind(dump->path) == VB_PATH_FILE ? dump->path : NULL;
        for (size_t j = 0; j < all->inputs.count; j++)
            if (vb_same_file(dump->path, all->inputs.list[j]))
                victim = all->inputs.list[j];
        if (victim)
            return vb_fail(all->error, VB_ERR_USAGE, "the dump of %s would overwrite the input %.800s",
                           dump->resource, victim);
        for (size_t j = 0; j < i; j++)
            if (vb_same_file(dump->path, all->custom->dumps[j].path) &&
                vb_path_kind(dump->path) != VB_PATH_STREAM)
                return vb_fail(all->error, VB_ERR_USAGE, "two dumps would go to %.800s", dump->path);
        if (!vb_file_check_writable(dump->path, all->error))
            return vb_fail(all->error, all->error->code, "the dump of %s: %s", dump->resource,
                           all->error->message);
    }
    return true;
}

static bool expand(struct vb_description *all) {
    vb_candidates_tell_apart(all);
    for (uint32_t candidate = 0; candidate < all->candidate_count; candidate++)
        do {
            if (!add_variant(all, candidate))
                return false;
        } while (choose_next(all, candidate));
    return true;
}

bool vb_custom_load(struct vb_custom *custom, const struct vb_custom_words *words, struct vb_cancel cancel,
                    struct vb_error *error) {
    *custom = (struct vb_custom){0};
    struct vb_description all = {custom, error, cancel, words->compile_only};
    bool ok = vb_describe_words(&all, words) && check_count(&all) && expand(&all) && check_used(&all) &&
              check_dumps(&all);
    vb_compiled_free(&all);
    free(all.statements);
    return all.out_of_memory || custom->notes.failed ? vb_fail_memory(error) : ok;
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
