// A plan describes the buffers, programs and steps that run one case on one device. It is plain data, and
// borrows only SPIR-V code and names, which must outlive it.
//
// The functions that build a plan check the device's limits. The first check that fails leaves its reason in
// `skip`, and later calls still return something usable, so a benchmark's plan function handles no errors.
#pragma once

#include "base/scalar.h"
#include "base/text.h"
#include "plan/bench.h"
#include "plan/program.h"

enum { VB_MAX_STEPS = 8, VB_MAX_PROGRAMS = VB_MAX_STEPS, VB_MAX_ADDRESSES = 16 };

// These are flags: a buffer can be both an input and an output.
enum vb_role {
    VB_SCRATCH = 0,
    VB_INPUT = 1,  // written by `fill`; every other buffer is poisoned before a verified run
    VB_OUTPUT = 2, // read back for `verify`
};

// The memory that holds a buffer.
enum vb_placement {
    VB_ON_DEVICE,        // device-local
    VB_ON_HOST,          // host-visible and mapped
    VB_MAPPED_ON_DEVICE, // device-local and mapped
    VB_IN_PROCESS,       // from malloc, so only the host can copy it
};

// How a buffer gets its initial contents back before each iteration.
enum vb_restore { VB_RESTORE_NOT, VB_RESTORE_ZEROS, VB_RESTORE_COPY };

// An image with one sample. Its bytes are its mip levels, from the largest. Each level is its layers or
// slices, and each of those is its rows, with no padding. A texel buffer has only the format.
struct vb_image_plan {
    uint32_t width, height, channels;
    enum vb_scalar type;     // of one channel
    bool normalised;         // the format is UNORM or SNORM
    bool filtered;           // a sampler may filter it linearly
    bool cube;               // a shader sees its six layers as a cube
    bool with_buffers;       // it goes in the memory type that the user chose for buffers, if there is one
    uint32_t depth;          // 0 unless it is a 3D image
    uint32_t layers, levels; // 0 stands for 1
};

// The part of an image that one descriptor shows.
struct vb_view_plan {
    uint8_t type;   // an enum vb_view_type
    bool one_level; // it shows only `level`, and not all the mip levels
    uint8_t level;
};

struct vb_buffer_plan {
    uint64_t size;
    enum vb_role role;
    enum vb_placement placement;
    enum vb_restore restore;
    const char *name;          // for messages; if it is NULL, they give the buffer's index
    unsigned descriptor_types; // a bit for each vb_descriptor_type that it is bound as; optional for storage
    bool concurrent;           // every queue may use it, with no transfer of ownership
    bool addressed;            // a shader is given its device address
    bool exact_range; // descriptors cover exactly `size` bytes and not the guard zone, so length() is right
    // If this has a width, shaders see an image. The buffer then only carries its bytes.
    struct vb_image_plan image;
};

// The device address of the buffer with index `resource` is written at `offset` in the step's push constants
// or, with `in_block`, at that offset in the buffer with index `into`.
struct vb_address {
    uint32_t resource, offset;
    bool in_block;
    uint32_t into;
};

enum vb_step_kind { VB_STEP_DISPATCH, VB_STEP_FILL, VB_STEP_COPY };

struct vb_step {
    enum vb_step_kind kind;
    bool overlaps; // there is no barrier between the previous step and this one
    // A dispatch has a buffer for each of the first descriptors of its program's layout, though that of a
    // sampler is ignored. A fill has its destination, and a copy has its source and its destination.
    uint32_t buffers[VB_MAX_BINDINGS], buffer_count;
    bool linear[VB_MAX_BINDINGS]; // whether the binding's sampler filters linearly
    struct vb_view_plan views[VB_MAX_BINDINGS];
    uint32_t program, groups[3];
    uint32_t push[VB_MAX_PUSH_SIZE / 4];
    struct vb_address addresses[VB_MAX_ADDRESSES];
    uint32_t address_count;
    uint32_t fill_word;
    // If this is above 1, the dispatch is recorded so many times, and push[1] grows by 1 each time.
    uint32_t repeats;
    // If this is above 1, a copy's buffers have so many equal slices, and each iteration copies the next.
    uint32_t slices;
};

struct vb_steps {
    struct vb_step list[VB_MAX_STEPS];
    uint32_t count;
};

struct vb_plan {
    struct vb_caps caps;
    struct vb_case config; // the case, with the tunable axes as they were chosen
    struct vb_error skip;  // its code is VB_OK while the case can run
    struct vb_buffer_plan buffers[VB_MAX_BUFFERS];
    uint32_t buffer_count;
    struct vb_program programs[VB_MAX_PROGRAMS];
    uint32_t program_count;
    // Programs point here for shaders that are not embedded, so a plan that has any cannot be moved.
    struct vb_shader shaders[VB_MAX_PROGRAMS];
    uint32_t shader_count;
    struct vb_steps reset;       // runs before each sample, and is not timed
    struct vb_steps iteration;   // is timed
    enum vb_queue queue;         // runs the iteration; a transfer queue takes only fills and copies
    bool on_host;                // the iteration is one copy between mapped buffers, which the host makes
    uint64_t reference_size;     // see vb_job.reference
    bool exact_pass;             // verify on exact inputs first, before the random ones that are timed
    bool quadratic;              // the time can grow with the square of the work, as when atomics are retried
    bool writes_uniforms;        // a step may write a buffer that is also bound as a uniform buffer
    bool verifies_one_iteration; // `verify` expects the outputs of one iteration on the initial inputs
    bool unchecked;              // `verify` has no expected outputs to compare with
    double iteration_timeout;    // an iteration this long counts as hung; 0 for the default limit
    uint32_t loop_limit; // the driver's limit on loop iterations, if a shader may run into it; otherwise 0
};

// A dispatch of a program that was added with vb_plan_program.
struct vb_dispatch {
    uint32_t program;
    // Too many workgroups for one dimension are laid out in two. The shader finds its index with vb_group(),
    // and must ignore the few extra workgroups.
    uint64_t groups;
    uint32_t buffers[VB_KERNEL_BINDINGS], buffer_count;
    const void *push;
    size_t push_size;
};

#define VB_BIND(...) .buffers = {__VA_ARGS__}, .buffer_count = VB_COUNT(((uint32_t[]){__VA_ARGS__}))
#define VB_PUSH(block) .push = &(block), .push_size = sizeof(block)

// Calls the benchmark's plan function. Fails with VB_ERR_SKIP if the device cannot run the case.
bool vb_plan_build(struct vb_plan *plan, const struct vb_case *bench_case, const struct vb_caps *caps,
                   struct vb_error *error);

// Returns a hash of the plan's SPIR-V, as 16 hexadecimal digits.
struct vb_word vb_plan_hash(const struct vb_plan *plan);

// Returns the total size of the plan's buffers.
uint64_t vb_plan_bytes(const struct vb_plan *plan);

// Returns the memory that the plan takes: its buffers, its images, and the copies that restore them.
uint64_t vb_plan_memory(const struct vb_plan *plan);

// Returns the number of bytes in one mip level of an image, over all of its layers.
uint64_t vb_image_level_size(const struct vb_image_plan *image, uint32_t level);

// Returns whether any buffer is restored before each iteration.
bool vb_plan_restores(const struct vb_plan *plan);

// Skips the case if `size` is above `limit`. Both are in bytes.
void vb_plan_check_size(struct vb_plan *plan, const char *what, uint64_t size, const char *limit_name,
                        uint64_t limit);

// Skips the case if there are more than `limit` of something. `what` follows the count in the message.
void vb_plan_check_count(struct vb_plan *plan, const char *what, uint64_t count, uint64_t limit);

// Skips the case unless the device has subgroups of this size. Returns whether the case can still run.
bool vb_plan_check_subgroup_size(struct vb_plan *plan, uint32_t size);

// Leaves a reason to skip the case, as vb_error_skip does, unless the plan has one already.
void vb_plan_skip(struct vb_plan *plan, const char *cause, const char *detail, ...) VB_PRINTF(3, 4);

// Does the same for a feature that the device lacks, whose name is all that there is to say.
void vb_plan_lacks(struct vb_plan *plan, const char *feature);

// Skips the case unless the device has the feature.
void vb_plan_require(struct vb_plan *plan, enum vb_feature feature);

// Causes that several checks share.
#define VB_SKIP_LIMITS "beyond the device's limits"
#define VB_SKIP_CONFIG "the configuration is not valid"

// Returns the value of a tunable axis. If the case leaves it open, it is set to `preferred`.
uint32_t vb_plan_tune(struct vb_plan *plan, size_t axis, uint64_t preferred);

// Does the same for a workgroup size, which must be a power of two. `preferred` is halved until it fits.
uint32_t vb_plan_tune_workgroup(struct vb_plan *plan, size_t axis, uint32_t preferred);

// Does the same for a required subgroup size. Returns 0 if the device cannot be made to use one.
uint32_t vb_plan_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t workgroup);

// Halves a workgroup size until it is within the device's limit on subgroups of the size that `axis` gives.
uint32_t vb_plan_fit_subgroups(const struct vb_plan *plan, size_t axis, uint32_t workgroup);

// Finds an embedded shader by its name.
const struct vb_shader *vb_plan_shader(struct vb_plan *plan, const char *format, ...) VB_PRINTF(2, 3);

// Adds a buffer, and returns its index.
uint32_t vb_plan_buffer(struct vb_plan *plan, enum vb_role role, uint64_t count, uint64_t element_size);

// Adds a 2D image, and returns its index among the buffers. It is bound, filled and verified as a buffer of
// its bytes is. `type` is that of a storage image or of a combined image sampler, which is linear if the
// image is `filtered`. The case is skipped when it is prepared, if the device lacks the format for that use.
uint32_t vb_plan_image(struct vb_plan *plan, enum vb_role role, enum vb_descriptor_type type,
                       struct vb_image_plan image);

// Adds a complete program unless the plan has an equal one, and returns its index.
uint32_t vb_plan_add_program(struct vb_plan *plan, const struct vb_program *program);

// Does the same for an embedded shader. The caller sets only the program's first five fields.
uint32_t vb_plan_program(struct vb_plan *plan, struct vb_program program);

// These append a step to plan->reset or plan->iteration, and return it for further changes.
struct vb_step *vb_plan_dispatch(struct vb_plan *plan, struct vb_steps *steps, struct vb_dispatch dispatch);
struct vb_step *vb_plan_fill(struct vb_plan *plan, struct vb_steps *steps, uint32_t buffer, uint32_t word);
struct vb_step *vb_plan_copy(struct vb_plan *plan, struct vb_steps *steps, uint32_t from, uint32_t to);

// Adds the program, and returns a new timed dispatch of it that binds all of the plan's buffers in order.
struct vb_step *vb_plan_kernel(struct vb_plan *plan, struct vb_program program, uint64_t groups,
                               const void *push, size_t push_size);
