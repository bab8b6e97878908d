// Builds the shader job of one variant from the options. This is private to custom/. The files are listed
// from the bottom up: each calls only those before it.
#pragma once

#include "custom/compile.h"
#include "custom/loader.h"

// A shader that has been compiled with one set of defines, and reflected.
struct vb_compiled {
    struct vb_compiled *next;
    const char *path;
    const char *arguments; // the words of a command line that would compile it; they tell modules apart
    struct vb_bytes code;
    struct vb_reflection reflection;
};

struct vb_builder {
    struct vb_loader *loader;
    struct vb_shader_job *job;
    uint32_t candidate;
    uint32_t step_index; // of the current step, and VB_EVERY_STEP once all the steps are built
    struct vb_shader_job_step *step;
    const struct vb_reflection *reflection; // of the current step
    const struct vb_compiled *modules[VB_MAX_STEPS];
    const struct vb_shader_option *origins[VB_MAX_BUFFERS]; // what gave each resource, or NULL
    struct vb_id_part *parts;
    size_t part_count;
    bool is_first; // it is the first variant of its point, and so the one that is dumped
};

// In option.c. These find the options of one kind that apply to the current candidate and step. Pass NULL as
// `previous` to get the first. Both return NULL if there is none.
struct vb_shader_option *vb_option_next(const struct vb_builder *builder, enum vb_shader_option_kind kind,
                                        const struct vb_shader_option *previous);
struct vb_shader_option *vb_option_last(const struct vb_builder *builder, enum vb_shader_option_kind kind);

// In parameters.c. vb_parameters_check comes first. The others make a combination of the parameters' values
// current, and return the values that are current.
void vb_parameters_check(struct vb_loader *loader);
void vb_parameters_choose(struct vb_loader *loader, uint32_t combination);
struct vb_named_values vb_parameters_evaluate(struct vb_loader *loader);

// In variant_id.c. vb_id_add collects the name=value parts, copying each value, and vb_id_finish writes the
// job's id from them, sorted by rank and name. vb_show_scalar gives the shortest text that reads back as the
// same value.
enum vb_id_rank {
    VB_RANK_PARAMETER,
    VB_RANK_CANDIDATE,
    VB_RANK_DEFINE,
    VB_RANK_CONSTANT,
    VB_RANK_PUSH,
    VB_RANK_DISPATCH
};
void vb_id_add(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value);
void vb_id_finish(struct vb_builder *builder);
struct vb_word vb_show_scalar(enum vb_scalar type, const void *at);

// Adds a value to the job's `values`, but not to its id.
void vb_id_add_hidden(struct vb_builder *builder, enum vb_id_rank rank, const char *name, const char *value);

// Gives "-2", "-3" and so on to candidates whose names are taken.
void vb_candidates_make_distinct(struct vb_loader *loader);

// In contents.c. Returns the resource that a buffer option describes, without a name.
const struct vb_resource *vb_contents_read(struct vb_shader_option *option);

// Returns contents that suit a binding: the smallest possible, or `realistic` ones for a user to start from.
const char *vb_contents_example(struct vb_loader *loader, const struct vb_binding *binding, bool realistic);

// Returns GLSL's name for an SpvImageFormat, or NULL if the format is unknown.
const char *vb_format_name(uint32_t format);

// Sets an image's type, channels and `normalised`. Returns false for a packed or unknown format.
bool vb_format_parse(const char *name, struct vb_resource *image);

static inline bool vb_binding_is_image(const struct vb_binding *binding) {
    return binding->type >= VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER &&
           binding->type <= VB_DESCRIPTOR_STORAGE_IMAGE;
}

// In resources.c. A binding's number is "2" or, outside set 0, "1.2". Its variable's name also finds it.
struct vb_word vb_binding_number(const struct vb_binding *binding);
bool vb_binding_is_called(const struct vb_binding *binding, const char *name);

// Returns the resource of the job that has this name, or whose binding has it. Otherwise returns NULL.
struct vb_resource *vb_resource_find(struct vb_builder *builder, const char *name);

// Returns the last buffer option that has this name, or NULL.
struct vb_shader_option *vb_buffer_option(struct vb_builder *builder, const char *name);

// These return a resource of the job, or NULL on failure. The first adds a copy of `contents`. The second
// adds what a buffer option describes, unless the job already has it.
struct vb_resource *vb_resource_add(struct vb_builder *builder, const struct vb_resource *contents,
                                    const char *name);
struct vb_resource *vb_resource_of_option(struct vb_builder *builder, struct vb_shader_option *option);

// In advice.c. Appends a flag, which may be "", and its value, which is quoted for a shell if it has to be.
void vb_command_add(struct vb_text *out, const char *flag, const char *word);

// These fail because something is missing or unknown, and put what the shaders expect in the notes.
void vb_report_missing(struct vb_builder *builder, const char *what);
void vb_report_unknown(const struct vb_shader_option *option);
void vb_report_no_buffer(const struct vb_shader_option *option, const char *name);

// In members.c. Writes the values that --push gives into `bytes`. They are the push constants if `block` is
// NULL, and otherwise the contents of that uniform block, whose resource has the index `into`.
void vb_set_members(struct vb_builder *builder, const struct vb_binding *block, uint32_t into,
                    uint8_t *bytes);

// Returns the first option that sets a member of a uniform block. Returns NULL for any other binding.
struct vb_shader_option *vb_member_given(struct vb_builder *builder, const struct vb_binding *block);

// These build the current step, and are called in this order. The others need the first to succeed.
bool vb_compile_step(struct vb_builder *builder);  // modules.c
void vb_set_constants(struct vb_builder *builder); // constants.c
void vb_bind_step(struct vb_builder *builder);     // bindings.c
void vb_set_dispatch(struct vb_builder *builder);  // dispatch.c

// In outputs.c. Sets the tolerances and the expected contents, and lists the first variant's dumps.
void vb_set_outputs(struct vb_builder *builder);

// Fails if a dump cannot be written, or would overwrite an input or another dump.
void vb_check_dumps(struct vb_loader *loader);
