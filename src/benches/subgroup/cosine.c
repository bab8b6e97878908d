#include "shaders/subgroup/cosine.h"
#include "benches/whole.h"

#include <math.h>
#include <string.h>

enum { SCALE, TYPE, LANES, CHAIN, N, WORKGROUP, SUBGROUP };
enum { UNSCALED, BY_FLOAT, CONVERTED, BY_DOUBLE };
enum { TOTALS = VB_WHOLE_BUFFERS };

#define FACTOR 0.001

// Vulkan's bound on the absolute error of cos, from -pi to pi.
#define COSINE_ERROR 0x1p-11

struct lane {
    float own, reduced;
};

static double work(const struct vb_case *bench_case) {
    return (double)(bench_case->value[N] * bench_case->value[CHAIN]);
}

static void plan_cosine(const struct vb_case *bench_case, struct vb_plan *plan) {
    static const char *const scales[] = {"NONE", "F32", "CONVERT", "F64"};
    vb_plan_require(plan, VB_SUBGROUP_SHUFFLE);
    if (bench_case->value[SCALE] >= CONVERTED)
        vb_plan_require(plan, VB_FLOAT_64);
    if (bench_case->value[TYPE])
        vb_plan_require(plan, VB_BUFFER_ATOMIC_F32_ADD);
    uint32_t workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, vb_plan_fit_subgroups(plan, SUBGROUP, 256));
    vb_plan_buffer(plan, VB_INPUT, VB_COSINE_ANGLES, sizeof(float));
    vb_plan_buffer(plan, VB_OUTPUT, bench_case->value[N], sizeof(struct lane));
    struct vb_program program = vb_whole_program(plan, SUBGROUP, workgroup);
    vb_plan_buffer(plan, VB_OUTPUT, vb_div_up(bench_case->value[N], VB_COSINE_BLOCK) * VB_COSINE_SPACING, 4);
    vb_plan_fill(plan, &plan->reset, TOTALS, 0);

    program.shader =
        vb_plan_shader(plan, "subgroup/cosine SCALE=%s TYPE=%s", scales[bench_case->value[SCALE]],
                       bench_case->value[TYPE] ? "F32" : "U32");
    program.constants[2] = !bench_case->value[LANES];
    struct vb_cosine_push push = {.n = (uint32_t)bench_case->value[N],
                                  .chain = (uint32_t)bench_case->value[CHAIN],
                                  .factor = (float)FACTOR};
    memcpy(push.wide_factor, &(double){FACTOR}, sizeof push.wide_factor);
    vb_plan_kernel(plan, program, vb_div_up(push.n, workgroup), &push, sizeof push);
    plan->reference_size = VB_COSINE_ANGLES * sizeof(double);
}

static void fill(struct vb_job *job) {
    float *angles = job->data[VB_WHOLE_INPUT];
    double *sums = job->reference;
    uint64_t random = job->seed;
    vb_numbers_fill(VB_F32, angles, VB_COSINE_ANGLES, false, &random);
    for (size_t a = 0; a < VB_COSINE_ANGLES; a++) {
        angles[a] = fabsf(angles[a]);
        double angle = angles[a], x = angle;
        for (uint64_t i = 0; i < job->bench_case->value[CHAIN]; i++) {
            x = cos(angle - x);
            sums[a] += x;
        }
    }
}

// Angles are in [0.5, 1), so each cosine is of at most 0.501 and is above 0.87. The slope there is below 1/2,
// so an error is halved at each link, and none exceeds twice that of one link. The sum stays below `chain`.
static bool check_chains(const struct vb_job *job, struct vb_error *error) {
    const struct lane *found = job->data[VB_WHOLE_RESULTS];
    const double *sums = job->reference;
    double chain = (double)job->bench_case->value[CHAIN];
    double tolerance = chain * (2 * (COSINE_ERROR + VB_EPSILON) + chain * VB_EPSILON);
    for (uint64_t i = 0; i < job->bench_case->value[N]; i++)
        if (!vb_close(found[i].own, sums[i % VB_COSINE_ANGLES], tolerance))
            return vb_wrong(error, "the cosines of lane %" PRIu64 " add up to %.7g, not %.7g", i,
                            (double)found[i].own, sums[i % VB_COSINE_ANGLES]);
    return true;
}

static void butterfly(double *values, uint32_t width, double factor) {
    uint32_t distance = width / 2;
    for (int step = 0; step < VB_COSINE_STEPS; step++) {
        double before[VB_COSINE_WIDTH];
        memcpy(before, values, sizeof before);
        for (uint32_t lane = 0; lane < width; lane++)
            values[lane] += factor * before[lane ^ distance];
        distance = distance > 1 ? distance / 2 : width / 2;
    }
}

// This starts from the device's own sums, so the cosines' large error does not hide a thousandth of a term.
// All terms are positive, and a step rounds at most three times: the factor, the product and the sum.
static bool check_shuffles(const struct vb_job *job, uint32_t width, struct vb_error *error) {
    const struct lane *found = job->data[VB_WHOLE_RESULTS];
    uint64_t n = job->bench_case->value[N];
    for (uint64_t first = 0; first < n; first += width) {
        double values[VB_COSINE_WIDTH] = {0};
        uint64_t count = VB_MIN(width, n - first);
        for (uint64_t lane = 0; lane < count; lane++)
            values[lane] = found[first + lane].own;
        butterfly(values, width, job->bench_case->value[SCALE] == UNSCALED ? 1 : FACTOR);
        for (uint64_t lane = 0; lane < count; lane++)
            if (!vb_close(found[first + lane].reduced, values[lane],
                          3 * VB_COSINE_STEPS * VB_EPSILON * values[lane]))
                return vb_wrong(error, "the shuffles leave %.9g in lane %" PRIu64 ", not %.9g",
                                (double)found[first + lane].reduced, first + lane, values[lane]);
    }
    return true;
}

// A total carries on from iteration to iteration. Each float atomic may round by one part in 2^23 of it.
static bool check_totals(const struct vb_job *job, uint32_t stride, struct vb_error *error) {
    const struct lane *found = job->data[VB_WHOLE_RESULTS];
    bool floats = job->bench_case->value[TYPE];
    uint64_t n = job->bench_case->value[N];
    for (uint64_t block = 0; block * VB_COSINE_BLOCK < n; block++) {
        double sum = 0;
        uint64_t fixed = 0, terms = 0, end = VB_MIN(n, (block + 1) * VB_COSINE_BLOCK);
        for (uint64_t i = block * VB_COSINE_BLOCK; i < end; i += stride, terms++) {
            sum += (double)found[i].reduced;
            fixed += (uint32_t)(found[i].reduced * VB_COSINE_FIXED_POINT);
        }
        double total = vb_number_get(floats ? VB_F32 : VB_U32, job->data[TOTALS], block * VB_COSINE_SPACING);
        double expected = floats ? sum * (double)job->runs : (uint32_t)(fixed * job->runs);
        if (!vb_close(total, expected,
                      floats ? expected * expm1((double)(terms * job->runs) * VB_EPSILON) : 0))
            return vb_wrong(error, "total %" PRIu64 " is %.10g, not %.10g", block, total, expected);
    }
    return true;
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    uint32_t lanes;
    if (!vb_whole_lanes(job, &lanes, error))
        return false;
    uint32_t width = VB_MIN(lanes, VB_COSINE_WIDTH);
    return check_chains(job, error) && check_shuffles(job, width, error) &&
           check_totals(job, job->bench_case->value[LANES] ? 1 : width, error);
}

const struct vb_bench vb_subgroup_cosine = {
    .name = "subgroup/cosine",
    .revision = 2,
    .summary =
        "A chain of cosines, five shuffle steps scaled by 0.001 as a float or a double, and an atomic.",
    .check = "Each lane's cosines must add up to the host's, within Vulkan's bound for cos. Its result must "
             "follow from the device's own sums, and each total from the results, within rounding.",
    .axes = {{"scale", "of each shuffled value; convert is f32 with the conversions of f64",
              VB_CHOICES("none", "f32", "convert", "f64"), .initial = BY_FLOAT, .contrast = true},
             {"type", "of the total that 1024 lanes share; u32 is fixed point", VB_CHOICES("u32", "f32")},
             {"lanes", "an atomic from the first lane of each reduction, or from every lane",
              VB_CHOICES("elected", "all"), .contrast = true},
             // In a longer chain the bound on the error would near one cosine.
             {"chain", "cosines an invocation", .min = 1, .max = 256, .initial = 110},
             {"n", "invocations", .min = 1, .max = 256 * VB_MIB, .initial = 4096, .safe = 4096},
             {"workgroup", "invocations", .min = 1, .max = VB_COSINE_BLOCK, .tunable = true},
             VB_SUBGROUP_AXIS},
    .defaults = VB_CHOICES("scale=none,f32,convert,f64,n=4096,2Mi", "type=f32,lanes=elected,all,n=4096,2Mi",
                           "lanes=all"),
    .work_unit = "OP",
    .work_formula = "n * chain",
    .work = work,
    .plan = plan_cosine,
    .fill = fill,
    .verify = verify,
    .never_tuned = "its cases are held against each other at one workgroup size",
};
