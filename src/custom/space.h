// The variants that a user's lists of values make, without building them all. A search builds only those that
// it tries.
//
// A "point" gives each parameter one value, and is one problem. A "choice" gives each axis one value, and is
// one way to solve it. A choice is an array that holds, for each axis, an index into that axis's values.
#pragma once

#include "custom/custom.h"

#include "result/values.h"

enum { VB_MAX_SPACE_AXES = 64 };

// A list of at least two values, in the order in which they were given.
struct vb_space_axis {
    const char *name; // of a define or a constant; "subgroup"; or "variant" for the files and named variants
    struct vb_strings values;
    const char *flag; // "-D", "--spec" or "--subgroup-size"; NULL for "variant"
};

// A zeroed struct is empty. It must not be moved while it is open.
struct vb_space {
    struct vb_space_axis axes[VB_MAX_SPACE_AXES];
    size_t axis_count;              // 0 if there is only one variant
    uint64_t size;                  // the number of choices at one point, before --where drops any
    struct vb_named_values *points; // the parameters at each point for which --where keeps a choice
    uint32_t point_count;           // at least 1, even without parameters
    struct vb_custom memory;        // its `notes` are for the user; it has no variants
    struct vb_loader *loader;       // private to custom/
};

// Reads the flags and the manifests, and compiles nothing. The space borrows the strings of `words`.
// Free it even if this fails.
bool vb_space_open(struct vb_space *space, const struct vb_custom_words *words, struct vb_cancel cancel,
                   struct vb_error *error);
void vb_space_free(struct vb_space *space);

// Sets `allowed` to whether --where keeps a choice, which takes about a microsecond. An axis that only other
// variants of a manifest have is allowed only at its first value, so that no variant is counted twice. This
// fails if a condition cannot be evaluated.
bool vb_space_allows(struct vb_space *space, uint32_t point, const uint32_t *choice, bool *allowed,
                     struct vb_error *error);

// Builds one choice as the only variant of `built`. If there is a `reference`, it must have the same inputs.
// A failure, such as a compile error, leaves the space usable and its details in the notes of `built`.
// Free `built` with vb_custom_free even if this fails, and do not use it after the space is freed.
bool vb_space_build(struct vb_space *space, uint32_t point, const uint32_t *choice,
                    const struct vb_shader_job *reference, struct vb_custom *built, struct vb_error *error);

// Fails if an option, such as a misspelt constant, was of no use to any choice that has been built. It passes
// over the options of files and named variants that have not been built yet.
bool vb_space_check_used(struct vb_space *space, struct vb_error *error);

// Appends the flags that select a choice, such as "-D BM=64 --spec TM=4", quoted for a shell. No flag selects
// a file or a named variant, so that axis is left out.
void vb_space_add_flags(const struct vb_space *space, const uint32_t *choice, struct vb_text *out);

// Adds the files that a search would read, as far as the first values of its lists can be built. A search
// finds them only as it goes, in `memory.inputs`. Mistakes in the words are left for the search to report.
bool vb_space_list_inputs(const struct vb_custom_words *words, struct vb_cancel cancel,
                          struct vb_string_list *inputs, struct vb_error *error);
