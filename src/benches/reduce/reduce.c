#include "benches/reduce/reduce.h"

#include "base/random.h"
#include "shaders/reduce/reduce.h"

#include <math.h>

static enum vb_type input_type(const struct vb_case *bench_case) {
    return (enum vb_type)bench_case->value[VB_REDUCE_TYPE];
}

static enum vb_type result_type(const struct vb_case *bench_case) {
    return input_type(bench_case) == VB_F16 ? VB_F32 : input_type(bench_case);
}

double vb_reduce_work(const struct vb_case *bench_case) {
    return (double)(bench_case->value[VB_REDUCE_N] * vb_type_size(input_type(bench_case)));
}

void vb_reduce_plan_buffers(const struct vb_case *bench_case, struct vb_plan *plan) {
    vb_type_require(plan, input_type(bench_case));
    vb_plan_buffer(plan, VB_INPUT, bench_case->value[VB_REDUCE_N], vb_type_size(input_type(bench_case)));
    vb_plan_buffer(plan, VB_OUTPUT, 1, vb_type_size(result_type(bench_case)));
    plan->reference_size = sizeof(double);
    // Every term of an integer sum shows in it already.
    plan->exact_pass = input_type(bench_case) != VB_U32 || bench_case->value[VB_REDUCE_OP] != VB_REDUCE_SUM;
}

const struct vb_shader *vb_reduce_shader(const struct vb_case *bench_case, struct vb_plan *plan,
                                         enum vb_type type, bool atomic) {
    bool sum = bench_case->value[VB_REDUCE_OP] == VB_REDUCE_SUM;
    if (atomic && sum && type != VB_U32)
        vb_plan_require(plan, type == VB_F64 ? VB_BUFFER_ATOMIC_F64_ADD : VB_BUFFER_ATOMIC_F32_ADD);
    if (atomic && !sum && type == VB_F64) {
        vb_plan_require(plan, VB_INT_64);
        vb_plan_require(plan, VB_BUFFER_ATOMIC_U64);
    }
    const char *finish = sum ? "ADD" : "ORDER";
    return vb_plan_shader(plan, "%s TYPE=%s FINISH=%s", bench_case->bench->name, vb_type_variant(type),
                          atomic ? finish : "STORE");
}

void vb_reduce_dispatch(struct vb_plan *plan, uint32_t program, uint64_t n, uint64_t block, uint32_t from,
                        uint32_t to) {
    struct vb_reduce_push push = {.n = (uint32_t)n};
    struct vb_dispatch dispatch = {program, VB_MAX(vb_div_up(n, block), 1), VB_BIND(from, to), VB_PUSH(push)};
    if (plan->buffers[VB_REDUCE_LANES].role == VB_OUTPUT)
        dispatch.buffers[dispatch.buffer_count++] = VB_REDUCE_LANES;
    vb_plan_dispatch(plan, &plan->iteration, dispatch);
}

// Sixteen loads in flight reach the memory's bandwidth. A small input gets fewer, so that it still makes
// enough workgroups to fill a GPU. A software device keeps 16, because it has few cores and each workgroup is
// expensive.
static uint32_t preferred_items(const struct vb_case *bench_case, const struct vb_caps *caps,
                                uint32_t workgroup) {
    uint32_t items = 16;
    while (caps->type != VB_SOFTWARE && items > 2 &&
           vb_reduce_work(bench_case) / 16 / workgroup / items < 1024)
        items /= 2;
    return items;
}

void vb_reduce_plan_tree(const struct vb_case *bench_case, struct vb_plan *plan, bool subgroups) {
    uint32_t preferred = subgroups ? vb_plan_fit_subgroups(plan, VB_REDUCE_SUBGROUP, 256) : 256;
    uint32_t workgroup = vb_plan_tune_workgroup(plan, VB_REDUCE_WORKGROUP, preferred);
    uint32_t items = vb_plan_tune(plan, VB_REDUCE_ITEMS, preferred_items(bench_case, &plan->caps, workgroup));
    uint32_t lanes = subgroups ? vb_plan_tune_subgroup(plan, VB_REDUCE_SUBGROUP, workgroup) : 0;
    uint32_t partials = lanes ? workgroup / lanes : workgroup;
    bool atomic = bench_case->value[VB_REDUCE_FINISH];
    vb_reduce_plan_buffers(bench_case, plan);
    if (subgroups) {
        vb_plan_require(plan, VB_SUBGROUP_BALLOT);
        vb_plan_buffer(plan, VB_OUTPUT, 1, 4);
    }
    struct vb_program program = {
        .constants = {workgroup, (uint32_t)bench_case->value[VB_REDUCE_OP], items, lanes, partials},
        .subgroup_size = lanes,
        .shared_bytes = partials * vb_type_size(result_type(bench_case)),
    };
    enum vb_type type = input_type(bench_case);
    uint64_t n = bench_case->value[VB_REDUCE_N];
    for (uint32_t from = VB_REDUCE_INPUT; from != VB_REDUCE_RESULT && !plan->skip.code;
         type = result_type(bench_case)) {
        program.shader = vb_reduce_shader(bench_case, plan, type, atomic);
        uint32_t index = vb_plan_program(plan, program), to = VB_REDUCE_RESULT;
        uint64_t block = 16 / vb_type_size(type) * workgroup * items, groups = vb_div_up(n, block);
        // Clearing an atomic's target is part of the job, so it is timed.
        if (atomic)
            vb_reduce_dispatch(plan, index, 0, block, from, to);
        else if (groups > 1)
            to = vb_plan_buffer(plan, VB_SCRATCH, groups, vb_type_size(result_type(bench_case)));
        vb_reduce_dispatch(plan, index, n, block, from, to);
        from = to;
        n = groups;
    }
}

void vb_reduce_fill(struct vb_job *job) {
    enum vb_type type = input_type(job->bench_case);
    uint64_t n = job->bench_case->value[VB_REDUCE_N], op = job->bench_case->value[VB_REDUCE_OP],
             random = job->seed;
    void *data = job->data[VB_REDUCE_INPUT];
    double *expected = job->reference;
    vb_numbers_fill(type, data, n, job->exact, &random);
    if (op != VB_REDUCE_SUM) {
        // One element decides a minimum or a maximum. The exact pass puts it last, where a fault is
        // likeliest, and the timed pass puts it anywhere.
        double lowest = type == VB_U32 ? 77 : -9.5, highest = type == VB_U32 ? 4e9 : 9.5;
        *expected = op == VB_REDUCE_MIN ? lowest : highest;
        vb_number_set(type, data, job->exact ? n - 1 : vb_random_below(&random, n), *expected);
    } else if (type == VB_U32) {
        uint32_t sum = 0;
        for (uint64_t i = 0; i < n; i++)
            sum += ((const uint32_t *)data)[i];
        *expected = sum;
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
    double n = (double)bench_case->value[VB_REDUCE_N];
    bool tree = !bench_case->bench->axes[VB_REDUCE_FINISH].tunable;
    double chain = tree ? (double)last->groups[0] * last->groups[1] : n;
    return VB_EPSILON * 4 * sqrt(n) * (16 + sqrt(chain));
}

bool vb_reduce_verify(struct vb_job *job, struct vb_error *error) {
    const struct vb_case *bench_case = job->bench_case;
    double found = vb_number_get(result_type(bench_case), job->data[VB_REDUCE_RESULT], 0),
           expected = *(double *)job->reference;
    bool rounds =
        !job->exact && bench_case->value[VB_REDUCE_OP] == VB_REDUCE_SUM && input_type(bench_case) != VB_U32;
    if (!vb_close(found, expected, rounds ? sum_tolerance(job) : 0))
        return vb_wrong(error, "the result is %.10g, not %.10g", found, expected);
    if (job->data[VB_REDUCE_LANES])
        vb_job_observe(job, "subgroup", vb_number_get(VB_U32, job->data[VB_REDUCE_LANES], 0));
    return true;
}
