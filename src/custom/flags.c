// Turns the command line into options. The flags are added last, and so override a manifest's options.
#include "custom/loader.h"

#include <string.h>

static struct vb_shader_option flag_option(struct vb_loader *loader, enum vb_shader_option_kind kind,
                                           const char *flag) {
    return (struct vb_shader_option){
        .loader = loader,
        .kind = kind,
        .candidates = VB_EVERY_CANDIDATE,
        .step = VB_EVERY_STEP,
        .name = "",
        .where = flag,
        .folder = "",
        .is_flag = true,
    };
}

static void add_value(struct vb_loader *loader, enum vb_shader_option_kind kind, const char *flag,
                      const char *value) {
    if (!value)
        return;
    struct vb_shader_option option = flag_option(loader, kind, flag);
    if (kind == VB_OPTION_GROUPS || kind == VB_OPTION_INVOCATIONS)
        vb_keep_split(loader, &option.values, value);
    else
        vb_keep_append(loader, &option.values, value);
    vb_option_add(option);
}

static bool add_pairs(struct vb_loader *loader, enum vb_shader_option_kind kind, const char *flag,
                      struct vb_strings pairs, const char *example) {
    bool has_lists = kind == VB_OPTION_DEFINE || kind == VB_OPTION_SPEC || kind == VB_OPTION_PUSH;
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.list[i];
        size_t length = strcspn(pair, "=");
        if (!length || (kind != VB_OPTION_DEFINE && (!pair[length] || !pair[length + 1])))
            return vb_fail(loader->error, VB_ERR_USAGE,
                           "%s takes a name and a value, such as %s, not \"%.200s\"", flag, example, pair);
        struct vb_shader_option option =
            flag_option(loader, kind, vb_keep_format(loader, "%s %.*s", flag, (int)length, pair));
        option.name = vb_keep_format(loader, "%.*s", (int)length, pair);
        for (size_t j = 0; j < i; j++)
            if (strcspn(pairs.list[j], "=") == length && !strncmp(pairs.list[j], pair, length))
                return vb_option_fail(&option, "it is given twice%s",
                                      has_lists ? "; several values go in one list, with commas" : "");
        if (pair[length] && has_lists)
            vb_keep_split(loader, &option.values, pair + length + 1);
        else if (pair[length])
            vb_keep_append(loader, &option.values, pair + length + 1);
        vb_option_add(option);
    }
    return true;
}

static bool add_file(struct vb_loader *loader, const char *path) {
    if (vb_path_has_extension(path, ".json"))
        return vb_manifest_read(loader, path);
    if (!vb_candidate_add(loader, path))
        return false;
    struct vb_shader_option option = flag_option(loader, VB_OPTION_SHADER, "");
    option.candidates = 1U << (loader->candidate_count - 1);
    vb_keep_append(loader, &option.values, path);
    vb_option_add(option);
    return true;
}

bool vb_flags_read(struct vb_loader *loader, const struct vb_custom_words *words) {
    if (!words->files.count)
        return vb_fail(loader->error, VB_ERR_USAGE, "no shader or manifest is given");
    if (words->groups && words->invocations)
        return vb_fail(loader->error, VB_ERR_USAGE, "give --groups or --invocations, not both");
    for (size_t i = 0; i < words->files.count; i++)
        if (!add_file(loader, words->files.list[i]))
            return false;
    for (uint32_t i = 0; words->name && *words->name && i < loader->candidate_count; i++) {
        struct vb_candidate *candidate = &loader->candidates[i];
        if (!candidate->label && loader->candidate_count > 1)
            candidate->label = candidate->name;
        candidate->name = words->name;
    }
    for (size_t i = 0; i < words->includes.count; i++)
        add_value(loader, VB_OPTION_INCLUDE, "-I", words->includes.list[i]);
    add_value(loader, VB_OPTION_GROUPS, "--groups", words->groups);
    add_value(loader, VB_OPTION_INVOCATIONS, "--invocations", words->invocations);
    add_value(loader, VB_OPTION_ENTRY, "--entry", words->entry);
    add_value(loader, VB_OPTION_SUBGROUP_SIZE, "--subgroup-size", words->subgroup_size);
    add_value(loader, VB_OPTION_FLOPS, "--flops", words->flops);
    add_value(loader, VB_OPTION_BYTES, "--bytes", words->bytes);
    add_value(loader, VB_OPTION_TOLERANCE, "--tolerance", words->tolerance);
    add_value(loader, VB_OPTION_RESTORE, "--no-restore", words->no_restore ? "false" : NULL);
    bool ok = add_pairs(loader, VB_OPTION_DEFINE, "-D", words->defines, "MUL=3");
    ok = ok && add_pairs(loader, VB_OPTION_SPEC, "--spec", words->specs, "3=64");
    ok = ok && add_pairs(loader, VB_OPTION_PUSH, "--push", words->pushes, "add=7");
    ok = ok && add_pairs(loader, VB_OPTION_BUFFER, "--buffer", words->buffers, "0=f32[1024]:random");
    ok = ok && add_pairs(loader, VB_OPTION_EXPECT, "--expect", words->expects, "0=@want.bin");
    ok = ok && add_pairs(loader, VB_OPTION_DUMP, "--dump", words->dumps, "0=out.bin");
    return ok && !loader->out_of_memory;
}
