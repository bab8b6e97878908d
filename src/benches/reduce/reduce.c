// The reductions: by a tree in shared memory, by shuffles, by subgroup arithmetic, and by atomics alone.
#include "shaders/reduce/reduce.h"
#include "benches/kernel.h"

#include <math.h>

// reduce/atomic has no `finish`, so its tunable axes start one earlier. The type's choices are in the order
// of enum vb_type.
enum { TYPE, OP, N, FINISH, WORKGROUP, ITEMS, SUBGROUP };
enum { INPUT, RESULT, LANES };

static enum vb_type input_type(const struct vb_case *bench_case) {
    return (enum vb_type)bench_case->value[TYPE];
}

static enum vb_type result_type(const struct vb_case *bench_case) {
    return input_type(bench_case) == VB_F16 ? VB_F32 : input_type(bench_case);
}

static double work(const struct vb_case *bench_case) {
    return (double)(bench_case->value[N] * vb_type_size(input_type(bench_case)));
}

static void plan_buffers(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_type_require(plan, input_type(bench_case));
    vb_plan_buffer(plan, VB_INPUT, bench_case->value[N], vb_type_size(input_type(bench_case)));
    vb_plan_buffer(plan, VB_OUTPUT, 1, vb_type_size(result_type(bench_case)));
    plan->reference_size = sizeof(double);
    // Every term of an integer sum shows in it already.
    plan->exact_pass = input_type(bench_case) != VB_U32 || bench_case->value[OP] != VB_REDUCE_SUM;
}

// Returns the shader for inputs of `type`. With `atomic`, it also requires the features of that atomic.
static const struct vb_shader *find_shader(struct vb_plan *plan, enum vb_type type, bool atomic) {
    bool sum = plan->config.value[OP] == VB_REDUCE_SUM;
    if (atomic && sum && type != VB_U32)
        vb_plan_require(plan, type == VB_F64 ? VB_BUFFER_ATOMIC_F64_ADD : VB_BUFFER_ATOMIC_F32_ADD);
    if (atomic && !sum && type == VB_F64) {
        vb_plan_require(plan, VB_INT_64);
        vb_plan_require(plan, VB_BUFFER_ATOMIC_U64);
    }
    const char *finish = sum ? "ADD" : "ORDER";
    return vb_plan_shader(plan, "%s TYPE=%s FINISH=%s", plan->config.bench->name, vb_type_variant(type),
                          atomic ? finish : "STORE");
}

// Adds a dispatch that reduces `n` elements of one buffer into another. With n = 0 it stores the identity.
static void add_pass(struct vb_plan *plan, uint32_t program, uint64_t n, uint64_t block, uint32_t from,
                     uint32_t to) {
    struct vb_reduce_push push = {.n = (uint32_t)n};
    struct vb_dispatch dispatch = {program, VB_MAX(vb_div_up(n, block), 1), VB_BIND(from, to), VB_PUSH(push)};
    if (plan->buffers[LANES].role == VB_OUTPUT)
        dispatch.buffers[dispatch.buffer_count++] = LANES;
    vb_plan_dispatch(plan, &plan->iteration, dispatch);
}

// Sixteen loads in flight reach the memory's bandwidth. A small input gets fewer, so that it still makes
// enough workgroups to fill a GPU. A software device keeps 16, because it has few cores and each workgroup is
// expensive.
static uint32_t preferred_items(const struct vb_case *bench_case, const struct vb_caps *caps,
                                uint32_t workgroup) {
    uint32_t items = 16;
    while (caps->type != VB_SOFTWARE && items > 2 && work(bench_case) / 16 / workgroup / items < 1024)
        items /= 2;
    return items;
}

// Plans passes until one result is left. A kernel with a subgroup axis reduces within subgroups first.
static void plan_tree(const struct vb_case *bench_case, struct vb_plan *plan) {
    bool subgroups = bench_case->bench->axes[SUBGROUP].name != NULL;
    uint32_t preferred = subgroups ? vb_plan_fit_subgroups(plan, SUBGROUP, 256) : 256;
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, preferred);
    uint32_t items = vb_plan_tune(plan, ITEMS, preferred_items(bench_case, &plan->caps, workgroup));
    uint32_t lanes = subgroups ? vb_plan_tune_subgroup(plan, SUBGROUP, workgroup) : 0;
    uint32_t partials = lanes ? workgroup / lanes : workgroup;
    bool atomic = bench_case->value[FINISH];
    plan_buffers(bench_case, plan);
    if (subgroups) {
        vb_plan_require(plan, VB_SUBGROUP_BALLOT);
        vb_plan_buffer(plan, VB_OUTPUT, 1, 4);
    }
    struct vb_program program = {
        .constants = {workgroup, (uint32_t)bench_case->value[OP], items, lanes, partials},
        .subgroup_size = lanes,
        .shared_bytes = partials * vb_type_size(result_type(bench_case)),
    };
    enum vb_type type = input_type(bench_case);
    uint64_t n = bench_case->value[N];
    for (uint32_t from = INPUT; from != RESULT && !plan->skip.code; type = result_type(bench_case)) {
        program.shader = find_shader(plan, type, atomic);
        uint32_t index = vb_plan_program(plan, program), to = RESULT;
        uint64_t block = 16 / vb_type_size(type) * workgroup * items, groups = vb_div_up(n, block);
        // Clearing an atomic's target is part of the job, so it is timed.
        if (atomic)
            add_pass(plan, index, 0, block, from, to);
        else if (groups > 1)
            to = vb_plan_buffer(plan, VB_SCRATCH, groups, vb_type_size(result_type(bench_case)));
        add_pass(plan, index, n, block, from, to);
        from = to;
        n = groups;
    }
}

static void fill(struct vb_job *job) {
    enum vb_type type = input_type(job->bench_case);
    uint64_t n = job->bench_case->value[N], op = job->bench_case->value[OP], random = job->seed;
    void *data = job->data[INPUT];
    double *expected = job->reference;
    vb_numbers_fill(type, data, n, job->exact, &random);
    if (op != VB_REDUCE_SUM) {
        // One element decides a minimum or a maximum. The exact pass puts it last, where a fault is
        // likeliest, and the timed pass puts it anywhere.
        double lowest = type == VB_U32 ? 77 : -9.5, highest = type == VB_U32 ? 4e9 : 9.5;
        *expected = op == VB_REDUCE_MIN ? lowest : highest;
        vb_number_set(type, data, job->exact ? n - 1 : vb_random_below(&random, n), *expected);
    } else if (type == VB_U32) {
        *expected = vb_words_sum(data, n);
    } else {
        *expected = vb_numbers_dot(type, data, 0, n, NULL);
    }
}

// Partial sums are random walks, which stay below 4 sqrt(n). Within a workgroup an element meets at most a
// few hundred additions, of far smaller sums, which may all round the same way: 16 ulps of the total cover
// that. The atomics form one chain at full size, and round to nearest, so their errors add in quadrature.
static double sum_tolerance(const struct vb_job *job) {
    const struct vb_case *bench_case = job->bench_case;
    const struct vb_step *last = &job->plan->iteration.list[job->plan->iteration.count - 1];
    double n = (double)bench_case->value[N];
    bool tree = !bench_case->bench->axes[FINISH].tunable;
    double chain = tree ? (double)last->groups[0] * last->groups[1] : n;
    return VB_EPSILON * 4 * sqrt(n) * (16 + sqrt(chain));
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    const struct vb_case *bench_case = job->bench_case;
    double found = vb_number_get(result_type(bench_case), job->data[RESULT], 0),
           expected = *(double *)job->reference;
    bool rounds = !job->exact && bench_case->value[OP] == VB_REDUCE_SUM && input_type(bench_case) != VB_U32;
    if (!vb_close(found, expected, rounds ? sum_tolerance(job) : 0))
        return vb_wrong(error, "the result is %.10g, not %.10g", found, expected);
    if (job->data[LANES])
        vb_read_fact(&job->readings, "subgroup", vb_number_get(VB_U32, job->data[LANES], 0));
    return true;
}

// clang-format off
#define PROBLEM \
    {"type", "of the elements; f16 is combined as f32", VB_CHOICES("f32", "f16", "f64", "u32")}, \
    {"op", "a u32 sum wraps around", VB_CHOICES("sum", "min", "max")}, \
    {"n", "elements", .min = 1, .max = 2 * VB_GIB, .initial = 64 * VB_KIB, .safe = 64 * VB_KIB}
#define TUNABLES \
    {"workgroup", "invocations", .min = 2, .max = 1024, .tunable = true}, \
    {"items", "loads an invocation", .min = 1, .max = 256, .tunable = true}
#define TREE_AXES \
    PROBLEM, \
    {"finish", "how the workgroups' results meet: a further pass, or an atomic", VB_CHOICES("pass", "atomic")}, \
    TUNABLES
// clang-format on

#define COMMON                                                                                               \
    .work_unit = "B", .work_formula = "n * the size of an element", .work = work, .fill = fill,              \
    .verify = verify,                                                                                        \
    .check =                                                                                                 \
        "Exactly on small integers, with a minimum or maximum planted in the last element. Then on the "     \
        "random data that is timed: a float sum within a rounding bound, and the rest exactly."

const struct vb_bench vb_reduce_shared = {
    .name = "reduce/shared",
    .revision = 1,
    .summary = "A reduction by a tree in shared memory, with a barrier at each level.",
    .axes = {TREE_AXES},
    .defaults =
        VB_CHOICES("n=64Ki,4Mi,256Mi", "n=4Mi,finish=atomic", "op=min,n=4Mi", "type=f16,f64,u32,n=64Ki,4Mi"),
    .plan = plan_tree,
    COMMON,
};

static void plan_shuffle(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_plan_require(plan, VB_SUBGROUP_SHUFFLE);
    plan_tree(bench_case, plan);
}

const struct vb_bench vb_reduce_shuffle = {
    .name = "reduce/shuffle",
    .revision = 1,
    .summary = "A reduction by a subgroupShuffleXor butterfly.",
    .axes = {TREE_AXES, VB_SUBGROUP_AXIS},
    .defaults = VB_CHOICES("n=64Ki,4Mi,64Mi,256Mi,finish=pass,atomic", "n=1000003,1Mi,16Mi",
                           "op=min,n=4Mi,finish=pass,atomic", "op=max,n=4Mi",
                           "type=f16,f64,u32,n=64Ki,4Mi,64Mi", "type=u32,op=sum,max,n=4Mi,finish=atomic"),
    .plan = plan_shuffle,
    COMMON,
    // This serves every kernel of the family.
    .traits.ceilings = VB_CEILINGS({"reduce/*", "memory/read/*", .same_size = true}),
    .summary_sweeps = VB_SWEEPS({"type=f32,op=sum,finish=pass", "n", "64Ki,1Mi,4Mi,16Mi,64Mi"}),
    .traits.headlines = VB_HEADLINES(
        {"reduce/shuffle/type=f32,op=sum,*", "f32 sum by shuffles", .position = 140, .bandwidth = true,
         .ceiling = "of memory read at that size", .low_share = 0.5, .full_work = 256e6}),
    .traits.charts = VB_CHARTS({.cases = "reduce/shuffle/type=f32,op=sum,n=*,finish=pass",
                                .name = "reduce",
                                .position = 20,
                                .title = "Reduction rate by size",
                                .caption = "The bytes of input that a sum takes in a second. Memory read, at "
                                           "the same size, is its ceiling.",
                                .heading = "f32 sum by subgroup shuffles",
                                .along = "n",
                                .x_label = "Array (elements)",
                                .y_label = "Rate (B/s)",
                                .even_only = true}),
};

static void plan_arithmetic(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    plan_tree(bench_case, plan);
}

const struct vb_bench vb_reduce_arithmetic = {
    .name = "reduce/arithmetic",
    .revision = 1,
    .summary = "A reduction by subgroupAdd, subgroupMin or subgroupMax.",
    .axes = {TREE_AXES, VB_SUBGROUP_AXIS},
    .defaults =
        VB_CHOICES("n=64Ki,4Mi,256Mi", "n=4Mi,finish=atomic", "op=max,n=4Mi", "type=f16,f64,u32,n=64Ki,4Mi"),
    .plan = plan_arithmetic,
    COMMON,
};

static void plan_atomic(const struct vb_case *bench_case, struct vb_plan *plan) {
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP - 1, 256);
    uint32_t items = vb_plan_tune(plan, ITEMS - 1, 4);
    plan_buffers(bench_case, plan);
    struct vb_program program = {.shader = find_shader(plan, input_type(bench_case), true),
                                 .constants = {workgroup, (uint32_t)bench_case->value[OP], items}};
    uint32_t index = vb_plan_program(plan, program);
    add_pass(plan, index, 0, workgroup * items, INPUT, RESULT);
    add_pass(plan, index, bench_case->value[N], workgroup * items, INPUT, RESULT);
}

const struct vb_bench vb_reduce_atomic = {
    .name = "reduce/atomic",
    .revision = 2,
    .summary = "The baseline: a reduction by one atomic an element, all on one address. The compiler is not "
               "told that the lanes share it, but some hardware merges their atomics itself.",
    .axes = {PROBLEM, TUNABLES},
    .defaults = VB_CHOICES("type=f32,u32,n=64Ki,4Mi", "type=f16,f64,n=64Ki", "type=f32,u32,op=max,n=64Ki"),
    .plan = plan_atomic,
    COMMON,
};
