// The state of one vb_custom_load or one space, which is private to custom/. Loading has two stages:
//
//   1. flags.c and manifest.c turn the command line and the manifests into one list of options.
//   2. custom.c builds a shader job from those options for each variant. builder.h lists the parts of that.
//
// The first error is the one that is reported. After it, options can be neither added nor found, so most
// functions need not check for failure.
#pragma once

#include "custom/custom.h"

enum vb_shader_option_kind {
    VB_OPTION_SHADER,
    VB_OPTION_INCLUDE,
    VB_OPTION_DEFINE,
    VB_OPTION_SPEC,
    VB_OPTION_PUSH,
    VB_OPTION_BINDING, // names the buffer that a step has at a binding
    VB_OPTION_GROUPS,
    VB_OPTION_INVOCATIONS,
    VB_OPTION_ENTRY,
    VB_OPTION_SUBGROUP_SIZE,
    VB_OPTION_BUFFER,
    VB_OPTION_EXPECT,
    VB_OPTION_DUMP,
    VB_OPTION_FLOPS,
    VB_OPTION_BYTES,
    VB_OPTION_TOLERANCE,
    VB_OPTION_RESTORE,
    VB_OPTION_PARAM,
    VB_OPTION_WHERE,    // has one value, and adds to the earlier ones
    VB_OPTION_OPTIMISE, // "1" or "0"
    VB_OPTION_COMPILE,  // has one value, and adds to the earlier ones
};

#define VB_EVERY_STEP UINT32_MAX
#define VB_EVERY_CANDIDATE UINT32_MAX
_Static_assert(VB_MAX_VARIANTS <= 32, "an option has a bit for each candidate");

// One flag, or one key of a manifest. Its values stay text until a shader gives them a type.
struct vb_shader_option {
    struct vb_loader *loader; // owns the option, and receives its errors
    enum vb_shader_option_kind kind;
    uint32_t candidates;      // a bit for each candidate that it applies to; overriding clears bits
    uint32_t step;            // the step that it applies to, or VB_EVERY_STEP
    const char *name;         // the "add" of --push add=7; "" for a kind that takes no name
    struct vb_strings values; // there is at least one, except in a define without a value
    const char *where;        // for messages: "--push add", "sum.json: steps[1].push.add"
    const char *folder;       // what its paths are relative to: "", or a path that ends in a separator
    size_t choice;            // which of the listed values the current variant or point takes
    bool is_flag, used;
    bool is_computed;          // it has an expression, so `parsed` is emptied before each variant
    struct vb_resource parsed; // caches a buffer or an expectation, so that its file is read once
};

// A shader file, a manifest, or an entry in a manifest's "variants". It gives one variant for each
// combination of the values that are listed for its defines and constants.
struct vb_candidate {
    const char *name, *label; // the label tells apart candidates of one name, and may be NULL
    const char *file;
    uint32_t step_count;
    size_t operand; // the index of `file` on the command line
};

enum { VB_MAX_PARAMETERS = 16, VB_MAX_PARAMETER_NAME = 32 };

// A file that has been read.
struct vb_input_file {
    const char *path;
    struct vb_bytes bytes;
};

struct vb_loader {
    struct vb_custom *custom; // the result
    struct vb_error *error;
    struct vb_cancel cancel;
    bool compile_only;
    struct vb_shader_option *options; // a later one overrides an earlier one
    size_t option_count;
    struct vb_candidate candidates[VB_MAX_VARIANTS];
    uint32_t candidate_count;
    struct vb_input_file *files;
    size_t file_count;
    struct vb_compiled *modules;
    // Holds the files and the first `lasting_modules` modules. In a space, it outlasts `custom`.
    struct vb_custom *lasting;
    size_t lasting_modules;
    struct vb_builder *builder; // says which candidate and step the names in an expression belong to
    uint32_t built_candidates;  // a bit for each that has been built
    struct vb_shader_option *parameters[VB_MAX_PARAMETERS];
    size_t parameter_count;
    // A combination numbers one value of each parameter. It is a point if it is new and --where keeps it.
    uint32_t combination_count, point_count;
    uint32_t combinations[VB_MAX_POINTS]; // of each point
    struct vb_named_values points[VB_MAX_POINTS];
};

static inline bool vb_loader_failed(const struct vb_loader *loader) {
    return loader->error->code != VB_OK;
}

// Sets a usage error, unless there is an error already.
#define vb_loader_error(loader, ...) vb_error_set_first((loader)->error, VB_ERR_USAGE, __VA_ARGS__)

// Memory from the vb_keep functions lasts until vb_custom_free. vb_keep takes over a heap block, and
// vb_keep_text a text. If memory runs out, the loader fails, and the result is NULL or an empty string.
void *vb_keep(struct vb_loader *loader, void *block);
const char *vb_keep_text(struct vb_loader *loader, struct vb_text text);
const char *vb_keep_format(struct vb_loader *loader, const char *format, ...) VB_PRINTF(2, 3);
void vb_keep_append(struct vb_loader *loader, struct vb_strings *strings, const char *string);

// Appends what precedes the first separator outside brackets, without the spaces around it. Returns what
// follows that separator, or NULL if there is none.
const char *vb_keep_part(struct vb_loader *loader, struct vb_strings *strings, const char *text,
                         char separator);

// Splits `text` at the commas that are outside brackets, and appends the parts.
void vb_keep_split(struct vb_loader *loader, struct vb_strings *strings, const char *text);

// Returns a file's name without its folder and its extension.
const char *vb_keep_stem(struct vb_loader *loader, const char *path);

// Adds a line to the notes for the user, unless they already have it.
void vb_note(struct vb_loader *loader, const char *format, ...) VB_PRINTF(2, 3);

// Records an input file, which no output may overwrite. It refuses a pipe or a device, which might never end.
// vb_input_read also reads the file, once for each path, into memory that lasts as long as the loader.
bool vb_input_add(struct vb_loader *loader, const char *path);
bool vb_input_read(struct vb_loader *loader, const char *path, uint64_t limit, struct vb_bytes *bytes);

// Adds a candidate that is named after `file`. Returns NULL on failure.
struct vb_candidate *vb_candidate_add(struct vb_loader *loader, const char *file);

// In option.c. Appends an option, which overrides any earlier one of the same kind and name, unless
// the kind is one that adds up.
void vb_option_add(struct vb_shader_option option);

// Whether an option has this kind, and applies to the candidate and step. VB_EVERY_STEP matches any step.
bool vb_option_applies(const struct vb_shader_option *option, enum vb_shader_option_kind kind,
                       uint32_t candidate, uint32_t step);

// In names.c. Resolves a path that an option gave against the option's folder, and replaces each "{M}" that
// names a parameter with its value.
const char *vb_option_path(const struct vb_shader_option *option, const char *path);

// Reads a number of this type, as vb_scalar_parse does, or evaluates an expression for the current variant.
// If the text is neither, this returns false and leaves the message to the caller.
bool vb_option_number(const struct vb_shader_option *option, enum vb_scalar type, const char *text,
                      void *value);

// Whether a text has an operator, or is the name of a parameter, a define or a constant.
bool vb_option_is_expression(const struct vb_shader_option *option, const char *text);

// Evaluates a text that can only be an expression. Every failure sets the error.
bool vb_option_evaluate(const struct vb_shader_option *option, const char *text, int64_t *number);

// Quotes a text for a message, and adds its value if it is an expression: "M/BM", which is 0.
const char *vb_option_quote(const struct vb_shader_option *option, const char *text);

// Returns the text that the current variant gives the compiler for a define, or NULL if it has no value.
const char *vb_define_value(const struct vb_shader_option *option);

// In variant_id.c. Returns a value of a define or a constant as a result may show it, without home folders or
// secrets. `index` is its place in the option's list, which keeps apart the values that this makes alike.
const char *vb_public_value(const struct vb_shader_option *option, const char *value, size_t index);

// In option.c. Sets a usage error whose message starts with where the option was given.
void vb_option_error(const struct vb_shader_option *option, const char *format, ...) VB_PRINTF(2, 3);
#define vb_option_fail(...) (vb_option_error(__VA_ARGS__), false)

// Fails if a text that is given for the option has a number with thousands commas.
void vb_option_check_thousands(const struct vb_shader_option *option, const char *text);

// Fails if both are flags, and so set one thing by two of its names. `other` may be NULL.
void vb_option_check_once(const struct vb_shader_option *option, const struct vb_shader_option *other);

// In flags.c and manifest.c. These add the candidates and the options of a command line or of a manifest.
void vb_flags_read(struct vb_loader *loader, const struct vb_custom_words *words);
void vb_manifest_read(struct vb_loader *loader, const char *path);
