#include "benches/atomic/update.h"

#include "shaders/atomic/update.h"

#include <inttypes.h>
#include <string.h>

enum op { ADD, MIN, EXCHANGE, CAS };
enum { LINE_BYTES = 128 };

struct problem {
    enum vb_type type;
    enum op op;
    bool shared, elected;
    uint64_t n, addresses, spacing;
    uint64_t tables, span, invocations; // `span` updates and `invocations` go to each table
};

static struct problem problem_of(const struct vb_case *bench_case, bool shared) {
    static const enum vb_type types[] = {VB_U32, VB_U64, VB_F32};
    struct problem p = {
        .type = types[bench_case->value[VB_UPDATE_TYPE]],
        .op = (enum op)bench_case->value[VB_UPDATE_OP],
        .shared = shared,
        .elected = bench_case->value[VB_UPDATE_LANES],
        .n = bench_case->value[VB_UPDATE_N],
        .addresses = bench_case->value[VB_UPDATE_ADDRESSES],
    };
    p.spacing = bench_case->value[VB_UPDATE_LAYOUT] ? LINE_BYTES / vb_type_size(p.type) : 1;
    p.invocations = shared ? VB_SHARED_INVOCATIONS : vb_div_up(p.n, VB_GLOBAL_UPDATES);
    p.span = shared ? VB_SHARED_INVOCATIONS * VB_SHARED_UPDATES : p.n;
    p.tables = vb_div_up(p.n, p.span);
    return p;
}

double vb_update_work(const struct vb_case *bench_case) {
    return (double)bench_case->value[VB_UPDATE_N];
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

void vb_update_plan(const struct vb_case *bench_case, struct vb_plan *plan, bool shared, uint32_t workgroup) {
    static const char *const variants[] = {"ADD", "MIN", "EXCHANGE", "CAS"};
    struct problem p = problem_of(bench_case, shared);
    require_features(&p, plan);
    uint64_t size = vb_type_size(p.type), words = p.addresses * p.spacing;
    vb_plan_buffer(plan, VB_OUTPUT, shared ? p.tables * p.addresses : words, size);
    vb_plan_buffer(plan, VB_OUTPUT, p.op == EXCHANGE ? p.tables * p.invocations : 1, 4);
    // A global table carries on from iteration to iteration. A shared one starts afresh in each.
    if (!shared) {
        vb_plan_fill(plan, &plan->reset, VB_UPDATE_TABLE, adds(&p) ? 0 : VB_HIGH_WORD);
        vb_plan_fill(plan, &plan->reset, VB_UPDATE_REPORT, 0);
    }

    uint32_t program = vb_plan_program(
        plan,
        (struct vb_program){
            .shader = vb_plan_shader(plan, "%s TYPE=%s OP=%s LANES=%s", bench_case->bench->name,
                                     vb_type_variant(p.type), variants[p.op], p.elected ? "ELECTED" : "ALL"),
            .constants = {workgroup, (uint32_t)p.spacing, p.invocations % p.addresses != 0,
                          bench_case->value[VB_UPDATE_INDEX] ? (uint32_t)p.addresses : 0,
                          shared ? (uint32_t)words : 0},
            .shared_bytes = shared ? words * size : 0,
        });
    struct vb_update_push push = {
        .n = (uint32_t)p.n, .invocations = (uint32_t)p.invocations, .addresses = (uint32_t)p.addresses};
    vb_plan_dispatch(plan, &plan->iteration,
                     (struct vb_dispatch){program, vb_div_up(p.tables * p.invocations, workgroup),
                                          VB_BIND(VB_UPDATE_TABLE, VB_UPDATE_REPORT), VB_PUSH(push)});
    plan->reference_size = p.addresses * sizeof(uint64_t);
    plan->quadratic = p.op == CAS && !shared && p.addresses < p.invocations;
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
    const void *words = job->data[VB_UPDATE_TABLE];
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
    const uint32_t *returned = (const uint32_t *)job->data[VB_UPDATE_REPORT] + table * p->invocations;
    uint32_t runs = p->shared ? 1 : (uint32_t)job->runs, balance = 0;
    for (uint64_t i = 0; i < p->invocations; i++)
        balance += returned[i];
    for (uint64_t address = 0; address < p->addresses; address++)
        balance += fold(found_word(p, job, table, address)) - fold(initial_word(p));
    return balance == runs * written ||
           vb_wrong(error, "the exchanges on table %" PRIu64 " lost or invented a word", table);
}

bool vb_update_verify(struct vb_job *job, struct vb_error *error) {
    struct problem p = problem_of(job->bench_case, job->plan->programs[0].shared_bytes > 0);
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
        vb_job_observe(job, "subgroup", vb_number_get(VB_U32, job->data[VB_UPDATE_REPORT], 0));
    return true;
}
