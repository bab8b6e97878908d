// A matrix of quantized weights times a few vectors. shaders/matmul/quantized.h describes the layout.
#include "shaders/matmul/quantized.h"
#include "benches/matmul/matmul.h"

#include <math.h>
#include <string.h>

enum { TYPE, METHOD, M, N, K, WORKGROUP, LANES, ROWS, SUBGROUP };
enum { Q4, Q8 };
enum { FLOAT, DOT };

// Each slice of the matrix adds two buffers, for its weights and for their scales.
enum { RESULTS, VECTORS, FIRST_SLICE };

enum { BLOCK = VB_QUANTIZED_BLOCK, CHUNK_BYTES = 16, SCALE_BYTES = 2, MAX_VECTORS = 8 };

// Each slice is a dispatch, and one more quantizes the vectors.
enum { MAX_SLICES = VB_MAX_STEPS - 1 };

// The rows repeat after this many, so that the host need not multiply a billion weights. No cache or
// compression can gain from that. The number is prime, so a wrong index is unlikely to find an equal row.
enum { PERIOD = 509 };

struct quantized_problem {
    uint64_t m, n, blocks; // the blocks are those of one row
    uint32_t bits;         // of a weight
    uint64_t chunks;       // of one row
    bool dot;
};

struct quantized_reference {
    struct {
        double sum, magnitude; // of the terms, and of their absolute values
    } results[PERIOD][MAX_VECTORS];
    float vectors[]; // in their natural order, and with dot products as they are after quantizing
};

static struct quantized_problem problem_of(const struct vb_case *bench_case) {
    const uint64_t *value = bench_case->value;
    uint64_t blocks = vb_div_up(value[K], BLOCK);
    uint32_t bits = value[TYPE] == Q4 ? 4 : 8;
    return (struct quantized_problem){.m = value[M],
                                      .n = value[N],
                                      .blocks = blocks,
                                      .bits = bits,
                                      .chunks = blocks * bits / 4,
                                      .dot = value[METHOD] == DOT};
}

static double work(const struct vb_case *bench_case) {
    struct quantized_problem p = problem_of(bench_case);
    return (double)p.m * (double)(p.chunks * CHUNK_BYTES + p.blocks * SCALE_BYTES);
}

// Some devices bind no more than 128 MiB at once, which a cache might hold. There the matrix is cut into
// equal slices of rows. If too many would be needed, they come out too large, and the case is skipped for
// that.
static uint64_t slice_rows(struct quantized_problem p, const struct vb_caps *caps) {
    uint64_t largest_buffer = VB_MIN(caps->max_storage_range, caps->max_allocation);
    uint64_t most_rows = VB_MAX(largest_buffer / CHUNK_BYTES / VB_MAX(p.chunks, 1), 1);
    return vb_div_up(p.m, VB_MIN(vb_div_up(p.m, most_rows), MAX_SLICES));
}

// Bounds the error of a result, as a share of the sum of its terms' magnitudes. A term is rounded by up to
// two multiplications, and by the additions of its chunk, of its lane's chunks, and of the lanes.
static double rounding_share(const struct vb_case *config) {
    uint64_t lanes = config->value[LANES];
    uint64_t roundings = 2 + BLOCK + vb_div_up(problem_of(config).chunks, lanes) + lanes;
    return expm1((double)roundings * VB_EPSILON);
}

static uint32_t preferred_lanes(struct quantized_problem p, const struct vb_caps *caps, uint32_t workgroup) {
    // Loads of about this many bytes on each compute unit hide the latency of memory.
    enum { WARP = 32, BYTES_IN_FLIGHT = 32 * VB_KIB };
    // On a CPU, barriers are expensive, and so are loads whose address differs between lanes.
    if (caps->type == VB_SOFTWARE)
        return 1;
    uint32_t lanes = WARP;
    while (lanes < workgroup && p.m * lanes * CHUNK_BYTES < BYTES_IN_FLIGHT * vb_matmul_units(caps))
        lanes *= 2;
    while (lanes > workgroup || lanes > p.chunks)
        lanes /= 2;
    return lanes;
}

static uint64_t shared_bytes(struct quantized_problem p, uint32_t workgroup, uint32_t lanes, uint32_t rows) {
    return sizeof(float) * (lanes > 1 ? p.n * workgroup * rows : 1);
}

static uint32_t preferred_rows(struct quantized_problem p, const struct vb_caps *caps, uint32_t workgroup,
                               uint32_t lanes) {
    // An invocation keeps up to two sums for each row and vector. Intel's registers do not hold 64 of them.
    bool many_registers = caps->vendor == VB_VENDOR_NVIDIA || caps->vendor == VB_VENDOR_AMD;
    uint32_t rows = many_registers || p.n <= 4 ? 4 : 2;
    while (rows > 1 && shared_bytes(p, workgroup, lanes, rows) > caps->max_shared_bytes)
        rows /= 2;
    return rows;
}

static struct vb_program tune_product(struct vb_plan *plan, struct quantized_problem p) {
    const struct vb_caps *caps = &plan->caps;
    uint32_t workgroup = caps->type == VB_SOFTWARE ? caps->subgroup_size : 128;
    workgroup = (uint32_t)VB_MAX(workgroup, VB_MAX(plan->config.value[LANES], plan->config.value[SUBGROUP]));
    workgroup = vb_plan_tune_workgroup(plan, WORKGROUP, vb_plan_fit_subgroups(plan, SUBGROUP, workgroup));
    uint32_t lanes = vb_plan_tune(plan, LANES, preferred_lanes(p, caps, workgroup));
    uint32_t rows = vb_plan_tune(plan, ROWS, preferred_rows(p, caps, workgroup, lanes));
    if (workgroup % lanes)
        vb_plan_skip(plan, VB_SKIP_CONFIG, "%u lanes do not divide %u invocations", lanes, workgroup);
    return (struct vb_program){
        .shader = vb_plan_shader(plan, "matmul/quantized BITS=%u DOT=%d", p.bits, p.dot),
        .constants = {workgroup, (uint32_t)p.n, lanes, rows},
        .subgroup_size = plan->config.value[SUBGROUP] ? vb_plan_tune_subgroup(plan, SUBGROUP, workgroup) : 0,
        .shared_bytes = shared_bytes(p, workgroup, lanes, rows),
        // A driver may decline to unroll the loop that joins the lanes.
        .loop_iterations = vb_div_up(p.chunks, lanes) + (vb_div_up(p.n * rows, lanes) + 1) * (lanes + 2),
    };
}

// Adds the pass that quantizes the vectors, and returns the buffer that it writes.
static uint32_t plan_quantizing(struct vb_plan *plan, struct quantized_problem p) {
    enum { INVOCATIONS = 64 };
    uint32_t quantized = vb_plan_buffer(plan, VB_SCRATCH, p.n * p.blocks, BLOCK + sizeof(float));
    struct vb_program program = {.shader = vb_plan_shader(plan, "matmul/quantize_vectors BITS=%u", p.bits),
                                 .constants = {INVOCATIONS, (uint32_t)p.n}};
    struct vb_quantized_push push = {.blocks = (uint32_t)p.blocks};
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){vb_plan_program(plan, program),
                                          vb_div_up(p.n * p.blocks, INVOCATIONS), VB_BIND(VECTORS, quantized),
                                          VB_PUSH(push)});
    return quantized;
}

static void plan_quantized(const struct vb_case *bench_case, struct vb_plan *plan) {
    struct quantized_problem p = problem_of(bench_case);
    if (p.dot)
        vb_plan_require(plan, VB_INTEGER_DOT);
    uint32_t program = vb_plan_program(plan, tune_product(plan, p));
    if (plan->skip.code)
        return;

    uint64_t slice = slice_rows(p, &plan->caps);
    vb_plan_buffer(plan, VB_OUTPUT, p.n * p.m, sizeof(float));
    vb_plan_buffer(plan, VB_INPUT, p.n * p.blocks * BLOCK, sizeof(float));
    for (uint64_t first = 0; first < p.m; first += slice) {
        uint64_t rows = VB_MIN(slice, p.m - first);
        vb_plan_buffer(plan, VB_INPUT, rows * p.chunks, CHUNK_BYTES);
        // The shader loads the scales in pairs, so that it needs no 16-bit storage.
        vb_plan_buffer(plan, VB_INPUT, vb_div_up(rows * p.blocks, 2), sizeof(uint32_t));
    }

    uint32_t vectors = p.dot ? plan_quantizing(plan, p) : VECTORS;
    const uint64_t *tuned = plan->config.value;
    uint64_t group_rows = tuned[WORKGROUP] / tuned[LANES] * tuned[ROWS];
    for (uint64_t first = 0; first < p.m; first += slice) {
        uint32_t weights = FIRST_SLICE + 2 * (uint32_t)(first / slice);
        struct vb_quantized_push push = {.blocks = (uint32_t)p.blocks,
                                         .m = (uint32_t)p.m,
                                         .first_row = (uint32_t)first,
                                         .rows = (uint32_t)VB_MIN(slice, p.m - first)};
        vb_plan_dispatch(plan, &plan->iteration,
                         (struct vb_dispatch){program, vb_div_up(push.rows, group_rows),
                                              VB_BIND(weights, weights + 1, vectors, RESULTS),
                                              VB_PUSH(push)});
    }
    plan->reference_size = sizeof(struct quantized_reference) + plan->buffers[VECTORS].size;
    // Filling a large matrix twice is slow, so that is done only if the bound is over an eighth of a mean
    // term.
    plan->exact_pass = rounding_share(&plan->config) * (double)(p.blocks * BLOCK) > 0.125;
}

// Makes a block of a vector, and what quantizing turns it into. The largest magnitude is 127 times a scale of
// 11 bits, and no value is near the middle between two multiples of that. So every device quantizes it alike.
static void make_vector_block(bool exact, uint64_t *random, float values[BLOCK], float quantized[BLOCK]) {
    double scale = exact ? 1 : (double)(1024 + vb_random_below(random, 1024)) * 0x1p-18;
    uint64_t largest = vb_random_below(random, BLOCK);
    for (uint64_t i = 0; i < BLOCK; i++) {
        double multiple = 127, remainder = 0;
        if (i != largest && exact) {
            multiple = (double)(1 + vb_random_below(random, 4));
        } else if (i != largest) {
            multiple = (double)(64 + vb_random_below(random, 63));
            remainder = (double)vb_random_below(random, 1 << 24) * 0x1p-25 - 0.25;
        }
        double unit = vb_random(random) & 1 ? scale : -scale;
        values[i] = (float)((multiple + remainder) * unit);
        quantized[i] = (float)(multiple * unit);
    }
}

static void fill_vectors(struct vb_job *job, struct quantized_problem p, uint64_t *random) {
    enum { PIECE = 4 }; // floats
    struct quantized_reference *reference = job->reference;
    float *stored = job->data[VECTORS];
    uint32_t chunks = (uint32_t)p.chunks, pieces = 8 * CHUNK_BYTES / p.bits / PIECE;
    for (uint32_t vector = 0; vector < p.n; vector++) {
        for (uint32_t block = 0; block < p.blocks; block++) {
            float values[BLOCK], quantized[BLOCK];
            make_vector_block(job->exact, random, values, quantized);
            memcpy(reference->vectors + (vector * p.blocks + block) * BLOCK, p.dot ? quantized : values,
                   sizeof values);
            for (uint32_t i = 0; i < BLOCK; i += PIECE) {
                uint32_t piece = (block * BLOCK + i) / PIECE;
                uint64_t at = vb_quantized_piece(vector, piece / pieces, piece % pieces, chunks, pieces);
                memcpy(stored + at * PIECE, values + i, PIECE * sizeof *values);
            }
        }
    }
}

struct quantized_row {
    uint8_t *weights;
    uint16_t *scales;
};

static struct quantized_row find_row(const struct vb_job *job, struct quantized_problem p, uint64_t row) {
    uint64_t slice = slice_rows(p, &job->plan->caps);
    void *const *buffers = job->data + FIRST_SLICE + 2 * (row / slice);
    return (struct quantized_row){(uint8_t *)buffers[0] + row % slice * p.chunks * CHUNK_BYTES,
                                  (uint16_t *)buffers[1] + row % slice * p.blocks};
}

static void dequantize_block(struct quantized_row row, uint32_t bits, uint64_t block, double weights[BLOCK]) {
    const uint8_t *bytes = row.weights + block * BLOCK * bits / 8;
    double scale = vb_number_get(VB_F16, row.scales, block);
    if (bits == 8) {
        for (size_t i = 0; i < BLOCK; i++)
            weights[i] = scale * (int8_t)bytes[i];
        return;
    }
    for (size_t i = 0; i < BLOCK / 2; i++) {
        weights[i] = scale * ((bytes[i] & 15) - 8);
        weights[i + BLOCK / 2] = scale * ((bytes[i] >> 4) - 8);
    }
}

// Makes one of the first rows at random, and multiplies it by the vectors. The exact inputs have scales of 1
// and -1. Their sums are random walks of whole numbers, which at the largest k stay ten deviations below
// 2^24.
static void make_row(struct vb_job *job, struct quantized_problem p, uint64_t index, uint64_t *random) {
    struct quantized_reference *reference = job->reference;
    struct quantized_row row = find_row(job, p, index);
    vb_numbers_fill(VB_I8, row.weights, p.chunks * CHUNK_BYTES, false, random);
    vb_numbers_fill(VB_F16, row.scales, p.blocks, false, random);
    for (uint64_t block = 0; block < p.blocks; block++) {
        if (job->exact)
            vb_number_set(VB_F16, row.scales, block, vb_random(random) & 1 ? 1 : -1);
        double weights[BLOCK];
        dequantize_block(row, p.bits, block, weights);
        for (uint64_t vector = 0; vector < p.n; vector++) {
            const float *values = reference->vectors + (vector * p.blocks + block) * BLOCK;
            double sum = 0, magnitude = 0;
            for (size_t i = 0; i < BLOCK; i++) {
                sum += weights[i] * values[i];
                magnitude += fabs(weights[i] * values[i]);
            }
            reference->results[index][vector].sum += sum;
            reference->results[index][vector].magnitude += magnitude;
        }
    }
}

static void fill(struct vb_job *job) {
    struct quantized_problem p = problem_of(job->bench_case);
    uint64_t random = job->seed;
    fill_vectors(job, p, &random);
    // An odd number of scales leaves half of the last pair unused.
    for (uint32_t scales = FIRST_SLICE + 1; scales < job->plan->buffer_count; scales += 2)
        ((uint32_t *)job->data[scales])[job->plan->buffers[scales].size / sizeof(uint32_t) - 1] = 0;
    for (uint64_t index = 0; index < VB_MIN(p.m, PERIOD); index++)
        make_row(job, p, index, &random);
    for (uint64_t index = PERIOD; index < p.m; index++) {
        struct quantized_row from = find_row(job, p, index % PERIOD), to = find_row(job, p, index);
        memcpy(to.weights, from.weights, p.chunks * CHUNK_BYTES);
        memcpy(to.scales, from.scales, p.blocks * SCALE_BYTES);
    }
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    struct quantized_problem p = problem_of(job->bench_case);
    const struct quantized_reference *reference = job->reference;
    const float *results = job->data[RESULTS];
    double share = job->exact ? 0 : rounding_share(&job->plan->config);
    for (uint64_t vector = 0; vector < p.n; vector++) {
        for (uint64_t row = 0; row < p.m; row++) {
            double found = results[vector * p.m + row];
            double expected = reference->results[row % PERIOD][vector].sum;
            if (!vb_close(found, expected, share * reference->results[row % PERIOD][vector].magnitude))
                return vb_wrong(error, "row %" PRIu64 " times vector %" PRIu64 " is %.9g, not %.9g", row,
                                vector, found, expected);
        }
    }
    return true;
}

const struct vb_bench vb_matmul_quantized = {
    .name = "matmul/quantized",
    .revision = 1,
    .summary =
        "A matrix of 4-bit or 8-bit weights times a few f32 vectors, as in one step of a language model.",
    .check =
        "Every result, within a rounding bound on the random data that is timed. If that bound could hide a "
        "term, then also exactly on small integers.",
    .axes = {{"type", "of the weights: 4 or 8 bits, in blocks of 32 with an f16 scale",
              VB_CHOICES("q4", "q8")},
             {"method",
              "f32 arithmetic, or integer dot products after a timed pass that quantizes the vectors",
              VB_CHOICES("float", "dot")},
             {"m", "rows of weights", .min = 1, .max = 256 * VB_MIB, .initial = 256, .safe = 128},
             {"n", "vectors", .min = 1, .max = MAX_VECTORS, .initial = 1},
             {"k", "weights in a row, rounded up to a multiple of 32", .min = 1, .max = 512 * VB_KIB,
              .initial = 4096, .safe = 1024},
             VB_WORKGROUP_AXIS,
             {"lanes_k", "invocations that share a row", .min = 1, .max = 256, .tunable = true},
             {"rows", "rows that an invocation works on at once", .min = 1, .max = 8, .tunable = true},
             VB_SUBGROUP_AXIS},
    // The matrices have about 1 MiB and 540 MiB, so that each has a case of memory/read as its ceiling.
    .defaults = VB_CHOICES("type=q4,method=float,m=448", "type=q4,method=dot,m=448,n=1,8",
                           "type=q8,method=dot,m=256", "type=q4,method=float,m=240Ki,n=1,8",
                           "type=q4,method=dot,m=240Ki,n=1,4,8", "type=q8,method=float,m=128Ki"),
    .work_unit = "B",
    .work_formula =
        "m * k / 32 * 18 in q4, or * 34 in q8: the weights and their scales, once for all vectors",
    .work = work,
    .plan = plan_quantized,
    .fill = fill,
    .verify = verify,
    .traits.ceilings = VB_CEILINGS({"matmul/quantized/*", "memory/read/*", .same_size = true}),
    .traits.charts = VB_CHARTS(
        {.cases = "matmul/quantized/type=q4,method=*,m=448,n=*,k=4096",
         .name = "quantized",
         .position = 15,
         .title = "Quantized matmul rate by number of vectors",
         .caption =
             "The weights are read once for all vectors. While a line is level, more sequences at once "
             "cost a language model nothing here.",
         .heading = "1 MiB of 4-bit weights times n vectors",
         .along = "n",
         .by = "method",
         .x_label = "n (vectors)",
         .y_label = "Weights read (B/s)",
         .larger_cases = "matmul/quantized/type=q4,method=*,m=245760,n=*,k=4096",
         .larger_heading = "540 MiB of 4-bit weights times n vectors"}),
};
