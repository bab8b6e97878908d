// Turns the command line into options. The flags are added last, and so override a manifest's options.
#include "custom/loader.h"

#include <string.h>

static bool takes_list(enum vb_shader_option_kind kind) {
    return kind == VB_OPTION_DEFINE || kind == VB_OPTION_SPEC || kind == VB_OPTION_PUSH ||
           kind == VB_OPTION_GROUPS || kind == VB_OPTION_INVOCATIONS || kind == VB_OPTION_SUBGROUP_SIZE ||
           kind == VB_OPTION_PARAM;
}

// Adds the option for one flag. `value` is NULL if the flag is not given, or is a define without a value.
static void add_flag(struct vb_loader *loader, enum vb_shader_option_kind kind, const char *where,
                     const char *name, const char *value) {
    struct vb_shader_option option = {
        .loader = loader,
        .kind = kind,
        // A shader's file belongs only to the candidate that has just been added for it.
        .candidates = kind == VB_OPTION_SHADER ? 1U << (loader->candidate_count - 1) : VB_EVERY_CANDIDATE,
        .step = VB_EVERY_STEP,
        .name = name,
        .where = where,
        .folder = "",
        .is_flag = true,
    };
    if (value)
        vb_option_check_thousands(&option, value);
    if (value && takes_list(kind))
        vb_keep_split(loader, &option.values, value);
    else if (value)
        vb_keep_append(loader, &option.values, value);
    if (value || kind == VB_OPTION_DEFINE)
        vb_option_add(option);
}

static void add_pairs(struct vb_loader *loader, enum vb_shader_option_kind kind, const char *flag,
                      struct vb_strings pairs, const char *example) {
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.list[i];
        size_t length = strcspn(pair, "=");
        const char *name = vb_keep_format(loader, "%.*s", (int)length, pair);
        const char *value = pair[length] ? pair + length + 1 : NULL;
        const char *where = vb_keep_format(loader, "%s %s", flag, name);
        if (!length || (kind != VB_OPTION_DEFINE && (!value || !*value)))
            vb_loader_error(loader, "%s takes a name and a value, such as %s, not \"%.200s\"", flag, example,
                            pair);
        for (size_t j = 0; j < i; j++)
            if (strcspn(pairs.list[j], "=") == length && !strncmp(pairs.list[j], pair, length))
                vb_loader_error(loader, "%.400s: it is given twice%s", where,
                                takes_list(kind) ? "; several values go in one list, with commas" : "");
        add_flag(loader, kind, where, name, value);
    }
}

void vb_flags_read(struct vb_loader *loader, const struct vb_custom_words *words) {
    if (!words->files.count)
        vb_loader_error(loader, "no shader or manifest is given");
    if (words->groups && words->invocations)
        vb_loader_error(loader, "give --groups or --invocations, not both");
    for (size_t i = 0; !vb_loader_failed(loader) && i < words->files.count; i++) {
        const char *path = words->files.list[i];
        uint32_t first = loader->candidate_count;
        if (vb_path_has_extension(path, ".json"))
            vb_manifest_read(loader, path);
        else if (vb_candidate_add(loader, path))
            add_flag(loader, VB_OPTION_SHADER, "", "", path);
        for (uint32_t added = first; added < loader->candidate_count; added++)
            loader->candidates[added].operand = i;
    }
    for (uint32_t i = 0; words->name && *words->name && i < loader->candidate_count; i++) {
        struct vb_candidate *candidate = &loader->candidates[i];
        if (!candidate->label && loader->candidate_count > 1)
            candidate->label = candidate->name;
        candidate->name = words->name;
    }
    for (size_t i = 0; i < words->includes.count; i++)
        add_flag(loader, VB_OPTION_INCLUDE, "-I", "", words->includes.list[i]);
    for (size_t i = 0; i < words->compile_options.count; i++)
        add_flag(loader, VB_OPTION_COMPILE, "--compile-option", "", words->compile_options.list[i]);
    for (size_t i = 0; i < words->conditions.count; i++)
        add_flag(loader, VB_OPTION_WHERE, "--where", "", words->conditions.list[i]);
    add_flag(loader, VB_OPTION_OPTIMISE, "-O", "", words->optimise ? "1" : NULL);
    add_flag(loader, VB_OPTION_GROUPS, "--groups", "", words->groups);
    add_flag(loader, VB_OPTION_INVOCATIONS, "--invocations", "", words->invocations);
    add_flag(loader, VB_OPTION_ENTRY, "--entry", "", words->entry);
    add_flag(loader, VB_OPTION_SUBGROUP_SIZE, "--subgroup-size", "", words->subgroup_size);
    add_flag(loader, VB_OPTION_FLOPS, "--flops", "", words->flops);
    add_flag(loader, VB_OPTION_BYTES, "--bytes", "", words->bytes);
    add_flag(loader, VB_OPTION_TOLERANCE, "--tolerance", "", words->tolerance);
    add_flag(loader, VB_OPTION_RESTORE, "--no-restore", "", words->no_restore ? "false" : NULL);
    add_pairs(loader, VB_OPTION_PARAM, "--param", words->params, "M=256,1024");
    add_pairs(loader, VB_OPTION_DEFINE, "-D", words->defines, "MUL=3");
    add_pairs(loader, VB_OPTION_SPEC, "--spec", words->specs, "3=64");
    add_pairs(loader, VB_OPTION_PUSH, "--push", words->pushes, "add=7");
    add_pairs(loader, VB_OPTION_BUFFER, "--buffer", words->buffers, "0=f32[1024]:random");
    add_pairs(loader, VB_OPTION_EXPECT, "--expect", words->expects, "0=@want.bin");
    add_pairs(loader, VB_OPTION_DUMP, "--dump", words->dumps, "0=out.bin");
}
