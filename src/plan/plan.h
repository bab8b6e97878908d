// A plan: the buffers, programs and steps that run one case on one device. Plain data.
//
// The builders check the device's limits. The first one that fails leaves its reason in `skip` and the rest
// still return something usable, so a benchmark's plan function needs no error handling.
#pragma once

#include "base/text.h"
#include "plan/bench.h"
#include "plan/shader.h"

enum {
    VB_MAX_PROGRAMS = 8,
    VB_MAX_STEPS = 8,
    VB_MAX_CONSTANTS = 13,
    VB_MAX_BINDINGS = 4,
    VB_PUSH_SIZE = 128
};

enum vb_role {
    VB_SCRATCH = 0,
    VB_INPUT = 1,  // written by `fill`. Every other buffer is poisoned before a checked run
    VB_OUTPUT = 2, // read back for `verify`
};

enum vb_placement {
    VB_ON_DEVICE,
    VB_ON_HOST, // memory that the host can map
};

// How a buffer gets its contents back before each iteration.
enum vb_restore { VB_RESTORE_NOT, VB_RESTORE_ZEROS, VB_RESTORE_COPY };

struct vb_buffer_plan {
    uint64_t size;
    enum vb_role role;
    enum vb_placement placement; // on the device, unless the plan changes it
    // The rest are for a shader job's resource, which has the same index.
    unsigned kinds; // a bit for each vb_binding_kind as which it is bound
    bool addressed; // its device address is taken
    bool image;     // the buffer only carries the bytes to and from an image
    bool filtered;  // a sampler may interpolate that image
    enum vb_restore restore;
};

struct vb_program {
    const struct vb_shader *shader;
    uint32_t constants[VB_MAX_CONSTANTS]; // by specialization id; 0 is the workgroup size
    uint32_t subgroup_size;               // to require, with full subgroups; 0 leaves it to the driver
    uint64_t shared_bytes;
    uint64_t loop_iterations; // the most that one invocation makes, where that can be many
    // Only for a user's shader. Its `constants` hold just the workgroup's size.
    const struct vb_shader_job_step *source; // gives the entry point, the constants and the layout
    uint64_t identity;                       // a hash of those and of the code
    uint32_t salt_id;                        // of no constant of the shader's
};

enum vb_step_kind { VB_STEP_DISPATCH, VB_STEP_FILL, VB_STEP_COPY };

struct vb_step {
    enum vb_step_kind kind;
    bool overlaps; // no barrier between the step before and this one
    uint32_t
        buffers[VB_MAX_BINDINGS]; // a dispatch's bindings, a fill's target, or a copy's source and target
    uint32_t buffer_count;
    uint32_t program, groups[3];
    uint32_t push[VB_PUSH_SIZE / 4];
    uint32_t fill_word;
    // If above 1, a dispatch is recorded this often, each time with 1 more in the push constant after `zero`.
    uint32_t repeats;
    // If above 1, a copy's buffers are this many equal slices, and each iteration of a batch copies the next
    // one.
    uint32_t slices;
    const struct vb_shader_job_step *source; // if not NULL, it gives the bindings and the push constants
};

struct vb_steps {
    struct vb_step list[VB_MAX_STEPS];
    uint32_t count;
};

struct vb_plan {
    struct vb_caps caps;
    struct vb_case config; // the case, with the tunable axes as they were chosen
    char skip[200];        // "kind: detail"; reports group skips by kind
    struct vb_buffer_plan buffers[VB_MAX_BUFFERS];
    uint32_t buffer_count;
    struct vb_program programs[VB_MAX_PROGRAMS];
    uint32_t program_count;
    struct vb_steps reset;     // before each sample, untimed
    struct vb_steps iteration; // timed
    uint64_t reference_size;
    bool exact_pass; // verify on exact inputs too, before the random ones that are timed
    bool quadratic;  // time can grow with the square of the work, as under retries
    struct vb_shader
        user_shaders[VB_MAX_STEPS]; // a shader job's programs point here, so its plan is not moved
    bool user_loops;
};

struct vb_dispatch {
    uint32_t program;
    uint64_t groups; // laid out in two dimensions if need be; the shader reads vb_group() and ignores extras
    uint32_t buffers[VB_MAX_BINDINGS], buffer_count;
    const void *push;
    size_t push_size;
};

#define VB_BIND(...) .buffers = {__VA_ARGS__}, .buffer_count = VB_COUNT(((uint32_t[]){__VA_ARGS__}))
#define VB_PUSH(block) .push = &(block), .push_size = sizeof(block)

// Calls the benchmark's plan function. Fails with VB_ERR_SKIP.
bool vb_plan_build(struct vb_plan *plan, const struct vb_case *bench_case, const struct vb_caps *caps,
                   struct vb_error *error);

// Of its shaders, as 16 hexadecimal digits.
struct vb_word vb_plan_hash(const struct vb_plan *plan);

// Of all its buffers.
uint64_t vb_plan_bytes(const struct vb_plan *plan);

// The same with their images, and the copies that restore them.
uint64_t vb_plan_memory(const struct vb_plan *plan);

// Whether any buffer is restored before each iteration.
bool vb_plan_restores(const struct vb_plan *plan);

// Skips if `size` is above `limit`.
void vb_plan_check_size(struct vb_plan *plan, const char *what, uint64_t size, const char *limit_name,
                        uint64_t limit);

void vb_plan_skip(struct vb_plan *plan, const char *format, ...) VB_PRINTF(2, 3);
void vb_plan_require(struct vb_plan *plan, enum vb_feature feature);

// The value of a tunable axis: the user's, or else `preferred`.
uint32_t vb_plan_tune(struct vb_plan *plan, size_t axis, uint64_t preferred);

// The same for a workgroup size, which is a power of two, and by default within the device's limit.
uint32_t vb_plan_tune_workgroup(struct vb_plan *plan, size_t axis, uint32_t preferred);

// The same for a subgroup size to require. 0 where the device lets us require none.
uint32_t vb_plan_tune_subgroup(struct vb_plan *plan, size_t axis, uint32_t workgroup);

// A preferred workgroup size, halved until the device lets it hold subgroups of that axis's size.
uint32_t vb_plan_fit_subgroups(const struct vb_plan *plan, size_t axis, uint32_t workgroup);

const struct vb_shader *vb_plan_shader(struct vb_plan *plan, const char *format, ...) VB_PRINTF(2, 3);

// These return the new item's index. Equal programs are one program.
uint32_t vb_plan_buffer(struct vb_plan *plan, enum vb_role role, uint64_t count, uint64_t element_size);
uint32_t vb_plan_program(struct vb_plan *plan, struct vb_program program);

struct vb_step *vb_plan_dispatch(struct vb_plan *plan, struct vb_steps *steps, struct vb_dispatch dispatch);
struct vb_step *vb_plan_fill(struct vb_plan *plan, struct vb_steps *steps, uint32_t buffer, uint32_t word);
struct vb_step *vb_plan_copy(struct vb_plan *plan, struct vb_steps *steps, uint32_t from, uint32_t to);
