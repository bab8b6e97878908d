// What flags and manifests say, as one list of statements. Private to custom/.
#pragma once

#include "custom/custom.h"

enum vb_topic {
    VB_SAY_SHADER,
    VB_SAY_INCLUDE,
    VB_SAY_DEFINE,
    VB_SAY_SPEC,
    VB_SAY_PUSH,
    VB_SAY_BINDING, // the buffer that a step has there
    VB_SAY_GROUPS,
    VB_SAY_INVOCATIONS,
    VB_SAY_ENTRY,
    VB_SAY_SUBGROUP_SIZE,
    VB_SAY_BUFFER,
    VB_SAY_EXPECT,
    VB_SAY_DUMP,
    VB_SAY_FLOPS,
    VB_SAY_BYTES,
    VB_SAY_TOLERANCE,
    VB_SAY_RESTORE,
};

#define VB_EVERY_STEP UINT32_MAX
#define VB_EVERY_CANDIDATE UINT32_MAX
_Static_assert(VB_MAX_VARIANTS <= 32, "a statement has a bit for each candidate");

struct vb_statement {
    enum vb_topic topic;
    uint32_t candidates; // a bit for each that it applies to; none once it is overridden
    uint32_t step;
    const char *name;         // "" if the topic has no names
    struct vb_strings values; // at least one, but for a bare define
    const char *where;        // for messages: "--push add", "sum.json: steps[1].push.add"
    const char *folder;       // what its paths are relative to: "", or a path that ends in a separator
    size_t choice;            // among the values of a define or constant, in the variant being made
    bool is_flag, used;
    struct vb_resource *read; // of a buffer or an expectation, so that its file is read once
};

// A shader file, a manifest, or one of a manifest's variants. Lists of values multiply it.
struct vb_candidate {
    const char *name, *label; // the label tells apart candidates of one name, and may be NULL
    const char *file;
    uint32_t step_count;
};

struct vb_description {
    struct vb_custom *custom;
    struct vb_error *error;
    struct vb_cancel cancel;
    bool compile_only;
    bool out_of_memory; // sticky, so that making a string need not be checked
    struct vb_statement *statements;
    size_t count;
    struct vb_candidate candidates[VB_MAX_VARIANTS];
    uint32_t candidate_count;
    struct vb_strings inputs; // every file that was read
    struct vb_compiled *modules;
};

// These last as long as the shader jobs. The first takes a heap block, and returns it.
void *vb_keep(struct vb_description *all, void *block);
const char *vb_keep_format(struct vb_description *all, const char *format, ...) VB_PRINTF(2, 3);
void vb_keep_append(struct vb_description *all, struct vb_strings *strings, const char *string);

// Appends the parts of `text` between commas that are outside brackets.
void vb_keep_split(struct vb_description *all, struct vb_strings *strings, const char *text);

// A usage error that starts with where the statement was made.
void vb_blame(struct vb_description *all, const struct vb_statement *said, const char *format, ...)
    VB_PRINTF(3, 4);
#define vb_refuse(...) (vb_blame(__VA_ARGS__), false)

// Fails if two flags set one thing by two of its names. `other` may be NULL.
bool vb_said_once(struct vb_description *all, const struct vb_statement *said,
                  const struct vb_statement *other);

// Adds a line to the notes, unless they have it.
void vb_note(struct vb_description *all, const char *format, ...) VB_PRINTF(2, 3);

// It overrides what was said before of the same name.
void vb_say(struct vb_description *all, struct vb_statement said);

// Any step matches VB_EVERY_STEP.
bool vb_said_applies(const struct vb_statement *said, enum vb_topic topic, uint32_t candidate, uint32_t step);

// The next that applies after `last`, or the first after NULL.
struct vb_statement *vb_said_next(struct vb_description *all, struct vb_statement *last, enum vb_topic topic,
                                  uint32_t candidate, uint32_t step);
struct vb_statement *vb_said_last(struct vb_description *all, enum vb_topic topic, uint32_t candidate,
                                  uint32_t step);

const char *vb_said_path(struct vb_description *all, const struct vb_statement *said, const char *path);

// Remembers a file that no dump may overwrite. Refuses a pipe or a device, which may never end.
bool vb_input_add(struct vb_description *all, const char *path);
bool vb_input_read(struct vb_description *all, const char *path, uint64_t limit, struct vb_bytes *bytes);

// Named after `file`. NULL if there are too many.
struct vb_candidate *vb_candidate_add(struct vb_description *all, const char *file);

// The file's name with no folder and no extension.
const char *vb_keep_stem(struct vb_description *all, const char *path);

bool vb_describe_words(struct vb_description *all, const struct vb_custom_words *words);
bool vb_describe_manifest(struct vb_description *all, const char *path);
