// The command line, as statements. They come last, and so override a manifest's.
#include "custom/description.h"

#include <string.h>

static struct vb_statement of_flag(enum vb_topic topic, const char *flag) {
    return (struct vb_statement){topic,         VB_EVERY_CANDIDATE, VB_EVERY_STEP,  "",
                                 .where = flag, .folder = "",       .is_flag = true};
}

static void say_value(struct vb_description *all, enum vb_topic topic, const char *flag, const char *value) {
    if (!value)
        return;
    struct vb_statement said = of_flag(topic, flag);
    if (topic == VB_SAY_GROUPS || topic == VB_SAY_INVOCATIONS)
        vb_keep_split(all, &said.values, value);
    else
        vb_keep_append(all, &said.values, value);
    vb_say(all, said);
}

static bool say_pairs(struct vb_description *all, enum vb_topic topic, const char *flag,
                      struct vb_strings pairs, const char *example) {
    bool has_lists = topic == VB_SAY_DEFINE || topic == VB_SAY_SPEC || topic == VB_SAY_PUSH;
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.list[i];
        size_t length = strcspn(pair, "=");
        if (!length || (topic != VB_SAY_DEFINE && (!pair[length] || !pair[length + 1])))
            return vb_fail(all->error, VB_ERR_USAGE,
                           "%s takes a name and a value, such as %s, not \"%.200s\"", flag, example, pair);
        struct vb_statement said = of_flag(topic, vb_keep_format(all, "%s %.*s", flag, (int)length, pair));
        said.name = vb_keep_format(all, "%.*s", (int)length, pair);
        for (size_t j = 0; j < i; j++)
            if (strcspn(pairs.list[j], "=") == length && !strncmp(pairs.list[j], pair, length))
                return vb_refuse(all, &said, "it is given twice%s",
                                 has_lists ? "; several values go in one list, with commas" : "");
        if (pair[length] && has_lists)
            vb_keep_split(all, &said.values, pair + length + 1);
        else if (pair[length])
            vb_keep_append(all, &said.values, pair + length + 1);
        vb_say(all, said);
    }
    return true;
}

static bool add_file(struct vb_description *all, const char *path) {
    if (vb_path_has_extension(path, ".json"))
        return vb_describe_manifest(all, path);
    if (!vb_candidate_add(all, path))
        return false;
    struct vb_statement said = of_flag(VB_SAY_SHADER, "");
    said.candidates = 1U << (all->candidate_count - 1);
    vb_keep_append(all, &said.values, path);
    vb_say(all, said);
    return true;
}

bool vb_describe_words(struct vb_description *all, const struct vb_custom_words *words) {
    if (!words->files.count)
        return vb_fail(all->error, VB_ERR_USAGE, "no shader or manifest is given");
    if (words->groups && words->invocations)
        return vb_fail(all->error, VB_ERR_USAGE, "give --groups or --invocations, not both");
    for (size_t i = 0; i < words->files.count; i++)
        if (!add_file(all, words->files.list[i]))
            return false;
    for (uint32_t i = 0; words->name && *words->name && i < all->candidate_count; i++) {
        struct vb_candidate *candidate = &all->candidates[i];
        if (!candidate->label && all->candidate_count > 1)
            candidate->label = candidate->name;
        candidate->name = words->name;
    }
    for (size_t i = 0; i < words->includes.count; i++)
        say_value(all, VB_SAY_INCLUDE, "-I", words->includes.list[i]);
    say_value(all, VB_SAY_GROUPS, "--groups", words->groups);
    say_value(all, VB_SAY_INVOCATIONS, "--invocations", words->invocations);
    say_value(all, VB_SAY_ENTRY, "--entry", words->entry);
    say_value(all, VB_SAY_SUBGROUP_SIZE, "--subgroup-size", words->subgroup_size);
    say_value(all, VB_SAY_FLOPS, "--flops", words->flops);
    say_value(all, VB_SAY_BYTES, "--bytes", words->bytes);
    say_value(all, VB_SAY_TOLERANCE, "--tolerance", words->tolerance);
    say_value(all, VB_SAY_RESTORE, "--no-restore", words->no_restore ? "false" : NULL);
    return say_pairs(all, VB_SAY_DEFINE, "-D", words->defines, "MUL=3") &&
           say_pairs(all, VB_SAY_SPEC, "--spec", words->specs, "3=64") &&
           say_pairs(all, VB_SAY_PUSH, "--push", words->pushes, "add=7") &&
           say_pairs(all, VB_SAY_BUFFER, "--buffer", words->buffers, "0=f32[1024]:random") &&
           say_pairs(all, VB_SAY_EXPECT, "--expect", words->expects, "0=@want.bin") &&
           say_pairs(all, VB_SAY_DUMP, "--dump", words->dumps, "0=out.bin") && !all->out_of_memory;
}
