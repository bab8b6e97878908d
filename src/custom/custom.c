// Builds every variant at every point.
#include "custom/variants.h"

#include "result/protect.h"

#include <inttypes.h>
#include <stdlib.h>

// Returns the most variants that the options make at all the points, and checks the limits.
static size_t count_variants(struct vb_loader *loader) {
    size_t total = 0;
    for (uint32_t point = 0; point < loader->point_count; point++) {
        size_t count = 0;
        vb_choose_first(loader, loader->combinations[point]);
        do
            count += vb_choice_is_kept(loader);
        while (!vb_loader_failed(loader) && vb_choose_next(loader));
        if (count > VB_MAX_VARIANTS)
            vb_loader_error(loader,
                            "the files and lists of values make %zu variants, and the limit is %d; drop some "
                            "with --where, or search them with vkbench tune",
                            count, VB_MAX_VARIANTS);
        total += count;
    }
    if (total > VB_MAX_SHADER_JOBS)
        vb_loader_error(loader, "the %" PRIu32 " points have %zu variants in all, and the limit is %d",
                        loader->point_count, total, VB_MAX_SHADER_JOBS);
    return total;
}

static void add_point(struct vb_loader *loader, uint32_t point) {
    struct vb_custom *custom = loader->custom;
    size_t first = custom->count;
    vb_choose_first(loader, loader->combinations[point]);
    do {
        if (!vb_choice_is_kept(loader))
            continue;
        size_t earlier = custom->count - first;
        const struct vb_shader_job *job =
            vb_variant_build(loader, point, !earlier, &custom->variants[first], earlier);
        // A list of values that this shader has no use for gives the same shader job again.
        bool is_new = job != NULL;
        for (size_t i = first; is_new && i < custom->count; i++)
            is_new = strcmp(custom->variants[i].id, job->id) != 0;
        custom->count += is_new;
    } while (!vb_loader_failed(loader) && vb_choose_next(loader));
}

// Each point has its own output, so the path of a dump must tell the points apart.
static void check_dump_paths(struct vb_loader *loader) {
    const struct vb_shader_option *option = NULL;
    while (loader->point_count > 1 && (option = vb_option_next(loader->builder, VB_OPTION_DUMP, option))) {
        const struct vb_named_value *first = loader->points[0].list, *second = loader->points[1].list;
        for (; !strcmp(first->text, second->text); second++)
            first++;
        if (!strchr(option->values.list[0], '{'))
            vb_option_error(option,
                            "each point needs its own file, so name a parameter in the path: out_{%s}.npy",
                            first->name);
    }
}

bool vb_custom_load(struct vb_custom *custom, const struct vb_custom_words *words, struct vb_cancel cancel,
                    struct vb_error *error) {
    *custom = (struct vb_custom){0};
    struct vb_loader loader = {custom, error, cancel, words->compile_only, .lasting = custom};
    error->code = VB_OK;
    vb_choices_open(&loader, words);
    size_t count = vb_loader_failed(&loader) ? 0 : count_variants(&loader);
    if (count && !vb_loader_failed(&loader)) {
        check_dump_paths(&loader);
        vb_variants_reserve(&loader, count);
    }
    for (uint32_t point = 0; !vb_loader_failed(&loader) && point < loader.point_count; point++)
        add_point(&loader, point);
    custom->point_count = loader.point_count;
    vb_options_check_used(&loader);
    vb_check_dumps(&loader);
    vb_choices_close(&loader);
    return custom->notes.failed ? vb_fail_memory(error) : !vb_loader_failed(&loader);
}

bool vb_custom_protect(const struct vb_custom *custom, const char *path, const char *writer,
                       struct vb_error *error) {
    for (size_t i = 0; i < custom->dump_count; i++)
        if (vb_same_file(path, custom->dumps[i].path) && vb_path_kind(path) != VB_PATH_STREAM)
            return vb_fail(error, VB_ERR_USAGE, "%s and the dump of %s would both go to %.800s", writer,
                           custom->dumps[i].resource, path);
    return vb_protect_inputs(path, writer, custom->inputs, error);
}

void vb_custom_free(struct vb_custom *custom) {
    for (size_t i = 0; i < custom->block_count; i++)
        free(custom->blocks[i]);
    free(custom->blocks);
    free(custom->dumps);
    vb_text_free(&custom->notes);
    *custom = (struct vb_custom){0};
}
