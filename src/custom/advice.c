// Explains a missing binding or an unknown name. It lists what the shaders expect, and gives a command line
// to start from.
#include "base/match.h"
#include "custom/builder.h"
#include "custom/images.h"
#include "custom/shared_ids.h"

#include <inttypes.h>

enum { MAX_SHOWN_MEMBERS = 64, MAX_SHOWN_VALUES = 16 }; // of one block, and of one member

static void list_members(struct vb_text *out, const char *label, struct vb_members members) {
    for (size_t i = 0; i < VB_MIN(members.count, MAX_SHOWN_MEMBERS); i++) {
        const struct vb_member *member = &members.list[i];
        const char *type = member->type ? vb_scalars[member->type].name : "cannot be given";
        vb_text_add(out, "  %s %s: %s", label, member->name,
                    member->is_address ? "a buffer's address" : type);
        if (member->count > 1)
            vb_text_add(out, " x %zu", member->count);
        vb_text_add(out, "\n");
    }
    if (members.count > MAX_SHOWN_MEMBERS)
        vb_text_add(out, "    and %zu more\n", members.count - MAX_SHOWN_MEMBERS);
}

static void list_needs(struct vb_loader *loader, struct vb_text *out, const struct vb_compiled *module) {
    const struct vb_reflection *reflection = &module->reflection;
    bool any = reflection->binding_count || reflection->push.count || reflection->constant_count;
    vb_text_add(out, "%s expects%s\n", module->path, any ? ":" : " nothing.");
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const struct vb_binding *binding = &reflection->bindings[i];
        const char *holds = vb_format_name(binding->format);
        vb_text_add(out, "  binding %s%s%s: %s", vb_binding_number(binding).text, *binding->name ? " " : "",
                    binding->name, vb_binding_kind(loader, binding));
        if (holds || binding->element)
            vb_text_add(out, " of %s", holds ? holds : vb_scalars[binding->element].name);
        if (binding->least_size)
            vb_text_add(out, ", at least %" PRIu64 " bytes", binding->least_size);
        const char *access = binding->written ? ", written" : "";
        vb_text_add(out, "%s\n", binding->used ? access : ", unused");
        list_members(out, "  member", binding->members);
    }
    list_members(out, "push constant", reflection->push);
    for (size_t i = 0; i < reflection->constant_count; i++) {
        const struct vb_spec_constant *constant = &reflection->constants[i];
        vb_text_add(out, "  constant %" PRIu32 "%s%s: %s, by default %s", constant->id,
                    *constant->name ? " " : "", constant->name, vb_scalars[constant->type].name,
                    vb_show_scalar(constant->type, &constant->bits).text);
        for (int axis = 0; axis < 3; axis++)
            if (reflection->workgroup_ids[axis] == constant->id)
                vb_text_add(out, ", local_size_%c", "xyz"[axis]);
        if (vb_shared_id_conflict(reflection, i))
            vb_text_add(out, "; another with this id has a different default, so give it");
        vb_text_add(out, "\n");
    }
}

void vb_command_add(struct vb_text *out, const char *flag, const char *word) {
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
    struct vb_loader *loader;
    const struct vb_reflection *reflection;
    struct vb_strings pushed; // one flag serves every block that has a member of its name
    unsigned addresses;
};

static bool has_unlike_namesake(struct vb_members members, const struct vb_member *member) {
    for (size_t i = 0; i < members.count; i++) {
        const struct vb_member *other = &members.list[i];
        if (!strcmp(other->name, member->name) &&
            (other->type != member->type || other->count != member->count ||
             other->is_address != member->is_address))
            return true;
    }
    return false;
}

// Returns a name for --push. It says which block it means if the same value would not suit them all.
static const char *member_name(const struct command *command, const struct vb_binding *block,
                               const struct vb_member *member) {
    const struct vb_reflection *reflection = command->reflection;
    bool is_ambiguous = has_unlike_namesake(reflection->push, member);
    for (size_t i = 0; i < reflection->binding_count; i++)
        is_ambiguous |= has_unlike_namesake(reflection->bindings[i].members, member);
    if (!is_ambiguous)
        return member->name;
    return vb_keep_format(command->loader, "%s.%s", block ? vb_binding_number(block).text : "push",
                          member->name);
}

static void add_member(struct command *command, const char *name, const struct vb_member *member) {
    struct vb_loader *loader = command->loader;
    for (size_t i = 0; i < command->pushed.count; i++)
        if (!strcmp(command->pushed.list[i], name))
            return;
    vb_keep_append(loader, &command->pushed, name);
    const char *word = vb_keep_format(loader, "%s=", name);
    for (size_t i = 0; i < member->count; i++) {
        const char *value =
            member->is_address ? vb_keep_format(loader, "buffer%u", ++command->addresses) : "1";
        if (member->is_address)
            vb_command_add(&loader->custom->notes, "--buffer", vb_keep_format(loader, "%s=u32[1Mi]", value));
        word = vb_keep_format(loader, "%s%s%s", word, i ? "," : "", value);
    }
    vb_command_add(&loader->custom->notes, "--push", word);
}

// Gives the members of a uniform block, or the push constants, the value 1, because with a size, a step or a
// divisor of 0 a shader may never end. Returns false if no member can be given.
static bool add_members(struct command *command, const struct vb_binding *block) {
    struct vb_members members = block ? block->members : command->reflection->push;
    bool any = false;
    for (size_t m = 0; m < members.count; m++) {
        const struct vb_member *member = &members.list[m];
        // An address cannot be left out, however late in its block it comes.
        bool is_needed = member->is_address && command->addresses <= VB_MAX_ADDRESSES;
        if (!member->type || member->count > MAX_SHOWN_VALUES || (m >= MAX_SHOWN_MEMBERS && !is_needed))
            continue;
        any = true;
        add_member(command, member_name(command, block, member), member);
    }
    return any;
}

static void add_shared_ids(struct vb_text *out, const struct vb_reflection *reflection) {
    for (size_t i = 0; i < reflection->constant_count; i++) {
        const struct vb_spec_constant *meant = vb_shared_id_conflict(reflection, i);
        if (meant)
            vb_text_add(out, " --spec %" PRIu32 "=%s", meant->id,
                        vb_show_scalar(reflection->constants[i].type, &meant->bits).text);
    }
}

// The command stands alone: its defines have the values of one variant, so it needs no parameters.
static void add_command(struct vb_loader *loader, struct vb_text *out, const struct vb_compiled *module) {
    const struct vb_reflection *reflection = &module->reflection;
    struct command command = {loader, reflection};
    vb_text_add(out, "A command to start from:\n  vkbench shader%s", module->arguments);
    add_shared_ids(out, reflection);
    for (size_t i = 0; i < reflection->binding_count; i++) {
        const struct vb_binding *binding = &reflection->bindings[i];
        if (binding->used && binding->type != VB_DESCRIPTOR_SAMPLER && !add_members(&command, binding))
            vb_command_add(out, "--buffer",
                           vb_keep_format(loader, "%s=%s", vb_binding_number(binding).text,
                                          vb_contents_example(loader, binding, true)));
    }
    add_members(&command, NULL);
    vb_text_add(out, " --groups 1\n");
}

// Replaces the notes with what the module `only` expects or, if that is NULL, what each file does.
static void advise(struct vb_loader *loader, const struct vb_compiled *only) {
    struct vb_text *notes = &loader->custom->notes;
    vb_text_free(notes);
    for (const struct vb_compiled *module = loader->modules; module; module = module->next) {
        const struct vb_compiled *first = loader->modules;
        while (strcmp(first->path, module->path))
            first = first->next;
        if (module == (only ? only : first))
            list_needs(loader, notes, module);
    }
    if (loader->modules)
        add_command(loader, notes, only ? only : loader->modules);
}

static void offer_members(struct vb_nearest *nearest, struct vb_members members) {
    for (size_t i = 0; i < members.count; i++)
        vb_nearest_offer(nearest, members.list[i].name);
}

// Offers the number of a constant or a binding, and its name if it has one.
static void offer_both(struct vb_nearest *nearest, const char *number, const char *name) {
    vb_nearest_offer(nearest, number);
    if (*name)
        vb_nearest_offer(nearest, name);
}

// Finds the name in the shaders that is nearest to the option's.
static struct vb_nearest nearest_name(const struct vb_shader_option *option) {
    struct vb_nearest nearest = {.typed = option->name};
    enum vb_shader_option_kind kind = option->kind;
    for (const struct vb_compiled *module = option->loader->modules; module; module = module->next) {
        const struct vb_reflection *reflection = &module->reflection;
        for (size_t i = 0; kind == VB_OPTION_SPEC && i < reflection->constant_count; i++)
            offer_both(&nearest, vb_keep_format(option->loader, "%" PRIu32, reflection->constants[i].id),
                       reflection->constants[i].name);
        if (kind == VB_OPTION_PUSH)
            offer_members(&nearest, reflection->push);
        for (size_t i = 0; kind != VB_OPTION_SPEC && i < reflection->binding_count; i++) {
            const struct vb_binding *binding = &reflection->bindings[i];
            if (kind == VB_OPTION_PUSH)
                offer_members(&nearest, binding->members);
            else
                offer_both(&nearest, vb_binding_number(binding).text, binding->name);
        }
    }
    return nearest;
}

static const char *suggestion(struct vb_loader *loader, const struct vb_nearest *nearest) {
    return nearest->distance ? vb_keep_format(loader, "%s", vb_nearest_hint(nearest, "").text) : "";
}

void vb_report_missing(struct vb_builder *builder, const char *what) {
    struct vb_loader *loader = builder->loader;
    if (vb_loader_failed(loader))
        return;
    const struct vb_compiled *module = builder->modules[builder->step_index];
    const struct vb_candidate *candidate = &loader->candidates[builder->candidate];
    vb_loader_error(loader, "%.300s needs %s, which is not given", module->path, what);
    if (candidate->step_count > 1)
        vb_error_set(loader->error, VB_ERR_USAGE, "%.300s: steps[%" PRIu32 "]: %s", candidate->file,
                     builder->step_index, loader->error->message);
    // The likeliest cause is a misspelt name in an option that went unused.
    for (size_t i = 0; i < loader->option_count; i++) {
        const struct vb_shader_option *option = &loader->options[i];
        if (option->used || !option->candidates ||
            (option->kind != VB_OPTION_BUFFER && option->kind != VB_OPTION_PUSH &&
             option->kind != VB_OPTION_BINDING))
            continue;
        struct vb_nearest nearest = nearest_name(option);
        if (nearest.distance && vb_nearest_is_near(&nearest)) {
            vb_error_set(loader->error, VB_ERR_USAGE, "%s; and it has no \"%.100s\" (%.200s)%s",
                         loader->error->message, option->name, option->where, suggestion(loader, &nearest));
            break;
        }
    }
    advise(loader, module);
}

void vb_report_no_buffer(const struct vb_shader_option *option, const char *name) {
    struct vb_loader *loader = option->loader;
    if (vb_loader_failed(loader))
        return;
    struct vb_nearest nearest = {.typed = name};
    for (size_t i = 0; i < loader->option_count; i++)
        if (loader->options[i].kind == VB_OPTION_BUFFER && loader->options[i].candidates)
            vb_nearest_offer(&nearest, loader->options[i].name);
    vb_option_error(option, "no buffer or image %s called \"%.100s\"%s",
                    *nearest.best && !nearest.distance ? "in use is" : "is", name,
                    suggestion(loader, &nearest));
    advise(loader, NULL);
}

void vb_report_unknown(const struct vb_shader_option *option) {
    struct vb_loader *loader = option->loader;
    struct vb_nearest nearest = nearest_name(option);
    const char *noun = "binding";
    if (option->kind == VB_OPTION_SPEC)
        noun = "specialization constant";
    if (option->kind == VB_OPTION_PUSH)
        noun = "push constant or uniform member";
    if (option->kind == VB_OPTION_BUFFER && *nearest.best && !nearest.distance)
        vb_option_error(option, "the manifest binds another buffer there; give that one by its name");
    else
        vb_option_error(option, "%s no %s \"%.100s\"%s",
                        loader->modules && loader->modules->next ? "there is" : "the shader has", noun,
                        option->name, suggestion(loader, &nearest));
    advise(loader, NULL);
}
