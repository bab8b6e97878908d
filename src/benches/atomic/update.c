// atomic/global and atomic/shared: updates of a table in a buffer, or of one in each workgroup's shared
// memory. shaders/atomic/update.h defines their work.
#include "shaders/atomic/update.h"
#include "benches/kernel.h"

enum { TYPE, OP, ADDRESSES, N, LAYOUT, LANES, INDEX, WORKGROUP };
enum { TABLE, REPORT };
enum op { ADD, MIN, EXCHANGE, CAS };
enum { LINE_BYTES = 128 };

struct problem {
    enum vb_type type;
    enum op op;
    bool shared, elected;
    uint64_t n, addresses, spacing;
    uint64_t tables, span, invocations; // `span` updates and `invocations` go to each table
};

static struct problem problem_of(const struct vb_case *bench_case) {
    static const enum vb_type types[] = {VB_U32, VB_U64, VB_F32};
    struct problem p = {
        .type = types[bench_case->value[TYPE]],
        .op = (enum op)bench_case->value[OP],
        .shared = bench_case->bench->axes[WORKGROUP].name == NULL, // only atomic/global has this axis
        .elected = bench_case->value[LANES],
        .n = bench_case->value[N],
        .addresses = bench_case->value[ADDRESSES],
    };
    p.spacing = bench_case->value[LAYOUT] ? LINE_BYTES / vb_type_size(p.type) : 1;
    p.invocations = p.shared ? VB_SHARED_INVOCATIONS : vb_div_up(p.n, VB_GLOBAL_UPDATES);
    p.span = p.shared ? VB_SHARED_INVOCATIONS * VB_SHARED_UPDATES : p.n;
    p.tables = vb_div_up(p.n, p.span);
    return p;
}

static bool adds(const struct problem *p) {
    return p->op == ADD || p->op == CAS;
}

static void require_features(const struct problem *p, struct vb_plan *plan) {
    if (p->elected && (p->op == EXCHANGE || p->addresses != 1))
        vb_plan_skip(plan, "no such case", "an elected lane needs addresses=1, and cannot combine exchanges");
    vb_type_require(plan, p->type);
    if (p->type == VB_U64)
        vb_plan_require(plan, p->shared ? VB_SHARED_ATOMIC_U64 : VB_BUFFER_ATOMIC_U64);
    if (p->type == VB_F32 && p->op == ADD)
        vb_plan_require(plan, p->shared ? VB_SHARED_ATOMIC_F32_ADD : VB_BUFFER_ATOMIC_F32_ADD);
    if (p->type == VB_F32 && p->op == MIN)
        vb_plan_require(plan, p->shared ? VB_SHARED_ATOMIC_F32_MIN : VB_BUFFER_ATOMIC_F32_MIN);
    if (p->type == VB_F32 && p->op == EXCHANGE)
        vb_plan_require(plan, p->shared ? VB_SHARED_ATOMIC_F32 : VB_BUFFER_ATOMIC_F32);
    if (!p->elected)
        return;
    vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    vb_plan_require(plan, VB_SUBGROUP_BALLOT);
    if (p->type == VB_U64)
        vb_plan_require(plan, VB_SUBGROUP_EXTENDED_TYPES);
}

static void plan_updates(const struct vb_case *bench_case, struct vb_plan *plan) {
    static const char *const variants[] = {"ADD", "MIN", "EXCHANGE", "CAS"};
    struct problem p = problem_of(bench_case);
    uint32_t workgroup = p.shared ? VB_SHARED_INVOCATIONS : vb_plan_tune_workgroup(plan, WORKGROUP, 256);
    require_features(&p, plan);
    uint64_t size = vb_type_size(p.type), words = p.addresses * p.spacing;
    vb_plan_buffer(plan, VB_OUTPUT, p.shared ? p.tables * p.addresses : words, size);
    vb_plan_buffer(plan, VB_OUTPUT, p.op == EXCHANGE ? p.tables * p.invocations : 1, 4);
    // A global table carries on from iteration to iteration. A shared one starts afresh in each.
    if (!p.shared) {
        vb_plan_fill(plan, &plan->reset, TABLE, adds(&p) ? 0 : VB_HIGH_WORD);
        vb_plan_fill(plan, &plan->reset, REPORT, 0);
    }

    struct vb_program program = {
        .shader = vb_plan_shader(plan, "%s TYPE=%s OP=%s LANES=%s", bench_case->bench->name,
                                 vb_type_variant(p.type), variants[p.op], p.elected ? "ELECTED" : "ALL"),
        .constants = {workgroup, (uint32_t)p.spacing, p.invocations % p.addresses != 0,
                      bench_case->value[INDEX] ? (uint32_t)p.addresses : 0, p.shared ? (uint32_t)words : 0},
        .shared_bytes = p.shared ? words * size : 0,
    };
    struct vb_update_push push = {
        .n = (uint32_t)p.n, .invocations = (uint32_t)p.invocations, .addresses = (uint32_t)p.addresses};
    vb_plan_kernel(plan, program, vb_div_up(p.tables * p.invocations, workgroup), &push, sizeof push);
    plan->reference_size = p.addresses * sizeof(uint64_t);
    plan->quadratic = p.op == CAS && !p.shared && p.addresses < p.invocations;
}

// Words are handled as their bits, except that float sums, being whole numbers, are handled as integers.
static uint64_t operand(const struct problem *p, uint32_t multiple, uint64_t number) {
    if (adds(p) && p->type == VB_F32)
        return multiple >> 31 ? UINT64_MAX : 1;
    uint64_t word = adds(p) ? multiple : VB_COUNTDOWN - number;
    return p->type == VB_U64 ? word << 32 | multiple : word;
}

static uint64_t initial_word(const struct problem *p) {
    uint64_t word = adds(p) ? 0 : VB_HIGH_WORD;
    return p->type == VB_U64 ? word << 32 | word : word;
}

static uint64_t found_word(const struct problem *p, const struct vb_job *job, uint64_t table,
                           uint64_t address) {
    uint64_t index = p->shared ? table * p->addresses + address : address * p->spacing;
    const void *words = job->data[TABLE];
    return p->type == VB_U64 ? ((const uint64_t *)words)[index] : ((const uint32_t *)words)[index];
}

static uint64_t as_stored(const struct problem *p, uint64_t word) {
    if (!adds(p) || p->type != VB_F32)
        return p->type == VB_U64 ? word : (uint32_t)word;
    float sum = (float)(int64_t)word;
    uint32_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return bits;
}

static uint32_t fold(uint64_t word) {
    return (uint32_t)word + (uint32_t)(word >> 32);
}

// Leaves in `expected` what one iteration makes of a table; for exchanges, that is the word found there if it
// is one that can have come last. Returns the sum of the operands.
static uint32_t replay(const struct problem *p, const struct vb_job *job, uint64_t table,
                       uint64_t *expected) {
    uint64_t first = table * p->span, span = VB_MIN(p->span, p->n - first),
             step = p->invocations % p->addresses;
    for (uint64_t address = 0; address < p->addresses; address++)
        expected[address] = initial_word(p);
    // An invocation that stays on one address overwrites its own operands, so only its last can remain.
    uint64_t revisit = step ? span : p->invocations;
    uint32_t total = 0;
    for (uint64_t local = 0; local < p->invocations; local++) {
        uint32_t stride = vb_update_stride((uint32_t)(table * p->invocations + local)), multiple = 0;
        uint64_t address = local % p->addresses;
        for (uint64_t j = local; j < span; j += p->invocations) {
            multiple += stride;
            uint64_t value = operand(p, multiple, first + j), *word = &expected[address];
            total += fold(value);
            if (adds(p))
                *word += value;
            else if (p->op == MIN)
                *word = VB_MIN(*word, value);
            else if (j + revisit >= span &&
                     (*word == initial_word(p) || value == found_word(p, job, table, address)))
                *word = value;
            address += step;
            address -= address >= p->addresses ? p->addresses : 0;
        }
    }
    return total;
}

// Exchanges only move words about, so all that went in either came back or is still there.
static bool check_exchanges(const struct problem *p, const struct vb_job *job, uint64_t table,
                            uint32_t written, struct vb_error *error) {
    const uint32_t *returned = (const uint32_t *)job->data[REPORT] + table * p->invocations;
    uint32_t runs = p->shared ? 1 : (uint32_t)job->runs;
    uint32_t balance = vb_words_sum(returned, p->invocations);
    for (uint64_t address = 0; address < p->addresses; address++)
        balance += fold(found_word(p, job, table, address)) - fold(initial_word(p));
    return balance == runs * written ||
           vb_wrong(error, "the exchanges on table %" PRIu64 " lost or invented a word", table);
}

static bool verify(struct vb_job *job, struct vb_error *error) {
    struct problem p = problem_of(job->bench_case);
    uint64_t *expected = job->reference, repeats = adds(&p) && !p.shared ? job->runs : 1;
    for (uint64_t table = 0; table < p.tables; table++) {
        uint32_t written = replay(&p, job, table, expected);
        for (uint64_t address = 0; address < p.addresses; address++) {
            uint64_t found = found_word(&p, job, table, address),
                     wanted = as_stored(&p, expected[address] * repeats);
            if (found != wanted)
                return vb_wrong(error, "word %" PRIu64 " of table %" PRIu64 " is %#" PRIx64 ", not %#" PRIx64,
                                address, table, found, wanted);
        }
        if (p.op == EXCHANGE && !check_exchanges(&p, job, table, written, error))
            return false;
    }
    if (p.elected)
        vb_read_fact(&job->readings, "subgroup", vb_number_get(VB_U32, job->data[REPORT], 0));
    return true;
}

// clang-format off
#define PROBLEM \
    {"type", "of a word", VB_CHOICES("u32", "u64", "f32")}, \
    {"op", "cas adds in a compare-and-swap loop", VB_CHOICES("add", "min", "exchange", "cas")}, \
    {"addresses", "words that share the updates", .min = 1, .max = 256 * VB_MIB, .initial = 1}, \
    {"n", "updates", .min = 1, .max = 512 * VB_MIB, .initial = 64 * VB_KIB, .safe = 4096}, \
    {"layout", "words adjacent, or a 128-byte cache line apart", VB_CHOICES("packed", "line"), .optional = true}, \
    {"lanes", "an atomic from every lane, or from one a subgroup (needs addresses=1)", VB_CHOICES("all", "elected"), .optional = true}, \
    {"index", "whether the compiler is told the number of addresses, and so can merge atomics", VB_CHOICES("opaque", "known"), .optional = true}
// clang-format on

#define COMMON                                                                                               \
    .work_unit = "OP", .work_formula = "n", .work = vb_case_size, .plan = plan_updates, .verify = verify,    \
    .never_tuned = "its workgroup size sets the contention",                                                 \
    .check =                                                                                                 \
        "The host replays the updates. Every word must match exactly; after exchanges, each must hold "      \
        "some invocation's last operand, and the words that came back must add up to those that went in."

const struct vb_bench vb_atomic_global = {
    .name = "atomic/global",
    .revision = 1,
    .summary = "Atomics on a buffer, 16 an invocation, by how many addresses share them. With index=known a "
               "compiler may merge a subgroup's atomics into one, and some hardware merges those on one "
               "address in any case.",
    .axes = {PROBLEM, VB_WORKGROUP_AXIS},
    .defaults = VB_CHOICES(
        "addresses=1,32,1024,32Ki,1Mi,n=1Mi,16Mi", "addresses=32,1024,32Ki,n=1Mi,layout=line",
        "n=1Mi,index=known", "type=u32,f32,n=1Mi,lanes=elected", "type=u32,u64,f32,addresses=1024,n=64Ki",
        "type=u64,f32,addresses=1,1024,n=1Mi", "type=u64,f32,addresses=1Mi,n=16Mi", "addresses=1Mi,n=128Mi",
        "op=min,exchange,addresses=1,1Mi,n=1Mi", "type=u64,f32,op=min,exchange,addresses=1024,n=1Mi",
        // On one address every success makes all the others retry, so this one is small.
        "op=add,cas,n=4096", "type=u32,u64,f32,op=cas,addresses=1024,n=256Ki", "op=cas,addresses=1Mi,n=1Mi"),
    COMMON,
    .summary_sweeps = VB_SWEEPS({"type=u32,op=add,addresses=1Mi", "n", "1Mi,16Mi"}),
    .traits.headlines = VB_HEADLINES({"atomic/global/type=u32,op=add,addresses=1048576,*", "u32 atomic add",
                                      .position = 150, .full_work = 16e6}),
    // On a GPU the smaller job is partly the cost of a dispatch.
    .traits.charts =
        VB_CHARTS({.cases = "atomic/global/type=u32,op=add,addresses=*,n=1048576",
                   .name = "atomics",
                   .position = 40,
                   .title = "Atomics by contention",
                   .caption = "The same number of additions, spread over more and more addresses.",
                   .heading = "1Mi atomic u32 additions in a buffer",
                   .along = "addresses",
                   .x_label = "Addresses that share them (fewer is more contention)",
                   .y_label = "Rate (additions/s)",
                   .larger_cases = "atomic/global/type=u32,op=add,addresses=*,n=16777216",
                   .larger_heading = "16Mi atomic u32 additions in a buffer"}),
};

const struct vb_bench vb_atomic_shared = {
    .name = "atomic/shared",
    .revision = 1,
    .summary = "Atomics on shared memory: each workgroup of 128 makes 32768 on its own table of addresses.",
    .axes = {PROBLEM},
    .defaults = VB_CHOICES("addresses=1,32,128,n=1Mi,64Mi", "addresses=32,n=64Mi,layout=line",
                           "n=1Mi,64Mi,lanes=elected", "type=u64,f32,addresses=128,n=1Mi,64Mi",
                           "op=min,exchange,cas,addresses=128,n=1Mi,64Mi"),
    COMMON,
};
