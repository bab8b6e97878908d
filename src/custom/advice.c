// After a missing binding or an unknown name: what the shaders expect, and a command line to start from.
#include "base/match.h"
#include "custom/builder.h"
#include "custom/contents.h"

#include <inttypes.h>

enum { MOST_MEMBERS = 64, MOST_VALUES = 16 }; // to show of one block, and of one member

const char *vb_contents_for(struct vb_description *all, const struct vb_binding *binding, bool roomy) {
    enum vb_scalar type = binding->element ? binding->element : VB_SCALAR_U32;
    // Zeros are the one integer that is sure to be a valid index or count.
    const char *fill = roomy && binding->element && vb_scalars[type].is_float ? ":random" : "";
    if (vb_binding_is_image(binding)) {
        const char *format = vb_format_name(binding->format);
        if (!format)
            format = vb_scalars[type].is_float ? "rgba8" : vb_scalars[type].is_signed ? "r32i" : "r32ui";
        return vb_keep_format(all, "%s[%s]%s", format, roomy ? "512x512" : "1x1", fill);
    }
    uint64_t size = binding->least_size + binding->stride;
    if (roomy && binding->stride)
        size = VB_MAX(size, binding->least_size + VB_MIN(binding->stride * VB_MIB, 64 * VB_MIB));
    return vb_keep_format(all, "%s[%s]%s", vb_scalars[type].name,
                          vb_show_count(VB_MAX(vb_div_up(size, vb_scalars[type].size), 1)).text, fill);
}

static void list_members(struct vb_text *out, const char *label, const struct vb_member *members,
                         size_t count) {
    for (size_t i = 0; i < VB_MIN(count, MOST_MEMBERS); i++) {
        const struct vb_member *member = &members[i];
        vb_text_add(out, "  %s %s: %s", label, member->name,
                    member->is_address ? "a buffer's address"
                    : member->type     ? vb_scalars[member->type].name
                                       : "cannot be given");
        if (member->count > 1)
            vb_text_add(out, " x %" PRIu32, member->count);
        vb_text_add(out, "\n");
    }
    if (count > MOST_MEMBERS)
        vb_text_add(out, "    and %zu more\n", count - MOST_MEMBERS);
}

static void list_needs(struct vb_text *out, const struct vb_compiled *module) {
    static const char *const kinds[] = {
        [VB_BINDING_STORAGE] = "storage buffer",       [VB_BINDING_UNIFORM] = "uniform block",
        [VB_BINDING_STORAGE_IMAGE] = "storage image",  [VB_BINDING_SAMPLED_IMAGE] = "sampled image",
        [VB_BINDING_COMBINED_IMAGE] = "sampled image", [VB_BINDING_SAMPLER] = "sampler, which needs no flag"};
    const struct vb_reflection *reflection = &module->reflection;
    bool any = reflection->binding_count || reflection->push_count || reflection->constant_count;
    vb_text_add(out, "%s expects%s\n", module->source.path, any ? ":" : " nothing.");
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const struct vb_binding *binding = &reflection->bindings[i];
        const char *holds = vb_format_name(binding->format);
        vb_text_add(out, "  binding %s%s%s: %s", vb_binding_number(binding).text, *binding->name ? " " : "",
                    binding->name, kinds[binding->kind]);
        if (holds || binding->element)
            vb_text_add(out, " of %s", holds ? holds : vb_scalars[binding->element].name);
        if (binding->least_size)
            vb_text_add(out, ", at least %" PRIu64 " bytes", binding->least_size);
        vb_text_add(out, "%s\n", !binding->used ? ", unused" : binding->written ? ", written" : "");
        list_members(out, "  member", binding->members, binding->member_count);
    }
    list_members(out, "push constant", reflection->push, reflection->push_count);
    for (size_t i = 0; i < reflection->constant_count; i++) {
        const struct vb_spec_constant *constant = &reflection->constants[i];
        vb_text_add(out, "  constant %" PRIu32 "%s%s: %s, by default %s", constant->id,
                    *constant->name ? " " : "", constant->name, vb_scalars[constant->type].name,
                    vb_show_scalar(constant->type, &constant->bits).text);
        for (int axis = 0; axis < 3; axis++)
            if (reflection->workgroup_ids[axis] == constant->id)
                vb_text_add(out, ", local_size_%c", "xyz"[axis]);
        vb_text_add(out, "\n");
    }
}

static void add_word(struct vb_text *out, const char *flag, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,+-=:/@";
    vb_text_add(out, "%s%s ", *flag ? " " : "", flag);
    if (*word != '=' && !word[strspn(word, plain)]) {
        vb_text_add(out, "%s", word);
        return;
    }
    vb_text_add(out, "'");
    for (; *word; word++)
        vb_text_append(out, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    vb_text_add(out, "'");
}

struct command {
    struct vb_description *all;
    struct vb_text line;
    struct vb_strings pushed; // one flag serves every block that has a member of its name
    unsigned addresses;
};

// Ones, because a size, a step or a divisor of 0 may never end. False if no member can be given.
static bool add_members(struct command *command, const struct vb_member *members, size_t count) {
    struct vb_description *all = command->all;
    bool any = false;
    for (size_t m = 0; m < VB_MIN(count, MOST_MEMBERS); m++) {
        const struct vb_member *member = &members[m];
        if (!member->type || member->count > MOST_VALUES)
            continue;
        any = true;
        bool pushed = false;
        for (size_t i = 0; i < command->pushed.count; i++)
            pushed |= !strcmp(command->pushed.list[i], member->name);
        if (pushed)
            continue;
        vb_keep_append(all, &command->pushed, member->name);
        const char *word = vb_keep_format(all, "%s=", member->name);
        for (uint32_t i = 0; i < member->count; i++) {
            const char *value =
                member->is_address ? vb_keep_format(all, "buffer%u", ++command->addresses) : "1";
            if (member->is_address)
                add_word(&command->line, "--buffer", vb_keep_format(all, "%s=u32[1Mi]", value));
            word = vb_keep_format(all, "%s%s%s", word, i ? "," : "", value);
        }
        add_word(&command->line, "--push", word);
    }
    return any;
}

static void add_command(struct vb_description *all, struct vb_text *out, const struct vb_compiled *module) {
    const struct vb_reflection *reflection = &module->reflection;
    struct command command = {all};
    add_word(&command.line, "", module->source.path);
    for (size_t i = 0; i < module->source.defines.count; i++)
        add_word(&command.line, "-D", module->source.defines.list[i]);
    for (size_t i = 0; i < module->source.includes.count; i++)
        add_word(&command.line, "-I", module->source.includes.list[i]);
    if (module->entry)
        add_word(&command.line, "--entry", module->entry);
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const struct vb_binding *binding = &reflection->bindings[i];
        if (binding->used && binding->kind != VB_BINDING_SAMPLER &&
            !add_members(&command, binding->members, binding->member_count))
            add_word(&command.line, "--buffer",
                     vb_keep_format(all, "%s=%s", vb_binding_number(binding).text,
                                    vb_contents_for(all, binding, true)));
    }
    add_members(&command, reflection->push, reflection->push_count);
    vb_text_add(out, "A command to start from:\n  vkbench shader%s --groups 1\n",
                vb_text_string(&command.line));
    vb_text_free(&command.line);
}

// Of one module, or with NULL of each file.
static bool advise(struct vb_description *all, const struct vb_compiled *only) {
    struct vb_text *notes = &all->custom->notes;
    vb_text_free(notes);
    for (const struct vb_compiled *module = all->modules; module; module = module->next) {
        const struct vb_compiled *first = all->modules;
        while (strcmp(first->source.path, module->source.path))
            first = first->next;
        if (module == (only ? only : first))
            list_needs(notes, module);
    }
    if (all->modules)
        add_command(all, notes, only ? only : all->modules);
    return false;
}

static void offer_members(struct vb_nearest *nearest, const struct vb_member *members, size_t count) {
    for (size_t i = 0; i < count; i++)
        vb_nearest_offer(nearest, members[i].name);
}

static void offer_names(struct vb_description *all, struct vb_nearest *nearest, enum vb_topic topic) {
    for (const struct vb_compiled *module = all->modules; module; module = module->next) {
        const struct vb_reflection *reflection = &module->reflection;
        for (size_t i = 0; topic == VB_SAY_SPEC && i < reflection->constant_count; i++) {
            vb_nearest_offer(nearest, vb_keep_format(all, "%" PRIu32, reflection->constants[i].id));
            if (*reflection->constants[i].name)
                vb_nearest_offer(nearest, reflection->constants[i].name);
        }
        if (topic == VB_SAY_PUSH)
            offer_members(nearest, reflection->push, reflection->push_count);
        for (size_t i = 0; topic != VB_SAY_SPEC && i < reflection->binding_count; i++) {
            const struct vb_binding *binding = &reflection->bindings[i];
            if (topic == VB_SAY_PUSH) {
                offer_members(nearest, binding->members, binding->member_count);
                continue;
            }
            vb_nearest_offer(nearest, vb_binding_number(binding).text);
            if (*binding->name)
                vb_nearest_offer(nearest, binding->name);
        }
    }
}

static const char *suggestion(struct vb_description *all, const struct vb_nearest *nearest) {
    return *nearest->best && nearest->distance ? vb_keep_format(all, "; did you mean \"%s\"?", nearest->best)
                                               : "";
}

bool vb_fail_missing(struct vb_builder *builder, const char *what) {
    struct vb_description *all = builder->all;
    const struct vb_compiled *module = builder->modules[builder->step];
    const struct vb_candidate *candidate = &all->candidates[builder->candidate];
    vb_error_set(all->error, VB_ERR_USAGE, "%.300s needs %s, which is not given", module->source.path, what);
    if (candidate->step_count > 1)
        vb_error_set(all->error, VB_ERR_USAGE, "%.300s: steps[%" PRIu32 "]: %s", candidate->file,
                     builder->step, all->error->message);
    // A slip in a name is the likeliest cause.
    for (size_t i = 0; i < all->count; i++) {
        const struct vb_statement *said = &all->statements[i];
        struct vb_nearest nearest = {.typed = said->name};
        if (said->used || !said->candidates ||
            (said->topic != VB_SAY_BUFFER && said->topic != VB_SAY_PUSH && said->topic != VB_SAY_BINDING))
            continue;
        offer_names(all, &nearest, said->topic);
        if (*nearest.best && nearest.distance && nearest.distance <= 2) {
            vb_error_set(all->error, VB_ERR_USAGE, "%s; and it has no \"%.100s\" (%.200s)%s",
                         all->error->message, said->name, said->where, suggestion(all, &nearest));
            break;
        }
    }
    return advise(all, module);
}

bool vb_fail_no_buffer(struct vb_description *all, const struct vb_statement *said, const char *name) {
    struct vb_nearest nearest = {.typed = name};
    for (size_t i = 0; i < all->count; i++)
        if (all->statements[i].topic == VB_SAY_BUFFER && all->statements[i].candidates)
            vb_nearest_offer(&nearest, all->statements[i].name);
    vb_blame(all, said, "no buffer or image %s called \"%.100s\"%s",
             *nearest.best && !nearest.distance ? "in use is" : "is", name, suggestion(all, &nearest));
    return advise(all, NULL);
}

bool vb_fail_unknown(struct vb_description *all, const struct vb_statement *said) {
    if (said->topic == VB_SAY_EXPECT || said->topic == VB_SAY_DUMP)
        return vb_fail_no_buffer(all, said, said->name);
    struct vb_nearest nearest = {.typed = said->name};
    offer_names(all, &nearest, said->topic);
    const char *noun = said->topic == VB_SAY_SPEC   ? "specialization constant"
                       : said->topic == VB_SAY_PUSH ? "push constant or uniform member"
                                                    : "binding";
    if (said->topic == VB_SAY_BUFFER && *nearest.best && !nearest.distance)
        vb_blame(all, said, "the manifest binds another buffer there; give that one by its name");
    else
        vb_blame(all, said, "%s no %s \"%.100s\"%s",
                 all->modules && all->modules->next ? "there is" : "the shader has", noun, said->name,
                 suggestion(all, &nearest));
    return advise(all, NULL);
}
