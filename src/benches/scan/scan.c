#include "benches/scan/scan.h"

#include <string.h>

// The sums are made in pieces of this many elements, so that the check can make them again and keep none.
enum { PIECE = 2048 };

union scan_piece {
    uint32_t bits[PIECE];
    float floats[PIECE];
};

double vb_scan_work(const struct vb_case *bench_case) {
    return 8 * (double)bench_case->value[VB_SCAN_N];
}

// A tile waits in registers for the tiles before it, so large tiles keep more bytes in flight, and mean fewer
// tiles to look back over. NVIDIA and AMD have the registers for 32 KiB, and a software device pays for each
// workgroup. Any other GPU gets 16 KiB.
struct vb_program vb_scan_plan_tiles(struct vb_plan *plan) {
    const struct vb_caps *caps = &plan->caps;
    bool large =
        caps->vendor == VB_VENDOR_NVIDIA || caps->vendor == VB_VENDOR_AMD || caps->type == VB_SOFTWARE;
    // In subgroups of 32, Intel's registers do not hold the tile.
    if (caps->vendor == VB_VENDOR_INTEL && caps->has[VB_SUBGROUP_SIZE_CONTROL] &&
        caps->has[VB_FULL_SUBGROUPS])
        vb_plan_tune(plan, VB_SCAN_SUBGROUP, 16);
    vb_plan_require(plan, VB_SUBGROUP_ARITHMETIC);
    vb_plan_require(plan, VB_SUBGROUP_SHUFFLE);
    uint32_t preferred = vb_plan_fit_subgroups(plan, VB_SCAN_SUBGROUP, 256);
    uint32_t workgroup = vb_plan_tune_workgroup(plan, VB_SCAN_WORKGROUP, preferred);

    uint64_t n = plan->config.value[VB_SCAN_N];
    vb_scan_input(plan, VB_INPUT, n);
    vb_plan_buffer(plan, VB_OUTPUT, n, 4);
    struct vb_program program = vb_whole_program(plan, VB_SCAN_SUBGROUP, workgroup);
    uint32_t most_subgroups = program.subgroup_size ? workgroup / program.subgroup_size : workgroup;
    program.constants[2] = vb_plan_tune(plan, VB_SCAN_ITEMS, large ? 8 : 4);
    program.constants[3] = most_subgroups;
    program.shared_bytes = 4 * most_subgroups;
    return program;
}

const struct vb_shader *vb_scan_shader(struct vb_plan *plan, const char *name) {
    enum vb_type type = vb_type_chosen(&plan->config, VB_SCAN_TYPE);
    return vb_plan_shader(plan, "scan/%s TYPE=%s", name, vb_type_variant(type));
}

// The shaders load the first word even if it is not whole, and then ignore it.
uint32_t vb_scan_input(struct vb_plan *plan, enum vb_role role, uint64_t n) {
    return vb_plan_buffer(plan, role, VB_MAX(n, VB_SCAN_WORD), 4);
}

uint32_t vb_scan_tiles(const struct vb_plan *plan, uint64_t n) {
    uint64_t tile_words = plan->config.value[VB_SCAN_WORKGROUP] * plan->config.value[VB_SCAN_ITEMS];
    return (uint32_t)VB_MAX(vb_div_up(n / VB_SCAN_WORD, tile_words), 1);
}

// Makes the next piece of the right output.
//
// The order of a scan's additions depends on the driver and on which workgroup is first. On ordinary floats,
// a bound that allowed for every order would hide a lost term in a long array. These sums are below 1 and are
// multiples of 2^-21, so the sum of any range of inputs is exact, and so is any sum within one word. The last
// of each word is a multiple of 2^-14. So sums of whole words are exact in any order while they are below
// 1024, which is over 15 standard deviations for the most words that a subgroup adds.
static void make_sums(enum vb_type type, union scan_piece *sums, uint64_t *random) {
    static const uint32_t kept[VB_SCAN_WORD] = {~0x7U, ~0x7U, ~0x7U, ~0x3ffU};
    vb_numbers_fill(type, sums, PIECE, false, random);
    if (type == VB_F32)
        for (size_t at = 0; at < PIECE; at += VB_SCAN_WORD)
            for (size_t i = 0; i < VB_SCAN_WORD; i++)
                sums->bits[at + i] &= kept[i];
}

void vb_scan_fill(struct vb_job *job) {
    enum vb_type type = vb_type_chosen(job->bench_case, VB_SCAN_TYPE);
    uint64_t random = job->seed, count = job->plan->buffers[VB_WHOLE_INPUT].size / 4;
    // `earlier` is `sums` moved along by one element. Zero bits are 0 in both types.
    union scan_piece sums = {0}, earlier, terms;
    for (uint64_t at = 0; at < count; at += PIECE) {
        earlier.bits[0] = sums.bits[PIECE - 1];
        make_sums(type, &sums, &random);
        memcpy(earlier.bits + 1, sums.bits, sizeof sums - 4);
        if (type == VB_F32)
            for (size_t i = 0; i < PIECE; i++)
                terms.floats[i] = sums.floats[i] - earlier.floats[i];
        else
            for (size_t i = 0; i < PIECE; i++)
                terms.bits[i] = sums.bits[i] - earlier.bits[i];
        memcpy((uint32_t *)job->data[VB_WHOLE_INPUT] + at, &terms, 4 * VB_MIN(PIECE, count - at));
    }
}

bool vb_scan_verify(struct vb_job *job, struct vb_error *error) {
    enum vb_type type = vb_type_chosen(job->bench_case, VB_SCAN_TYPE);
    uint64_t random = job->seed, n = job->bench_case->value[VB_SCAN_N];
    union scan_piece sums;
    for (uint64_t at = 0; at < n; at += PIECE) {
        const uint32_t *found = (const uint32_t *)job->data[VB_WHOLE_RESULTS] + at;
        make_sums(type, &sums, &random);
        if (!memcmp(found, &sums, 4 * VB_MIN(PIECE, n - at)))
            continue;
        size_t i = 0;
        while (found[i] == sums.bits[i])
            i++;
        return vb_wrong(error, "element %" PRIu64 " is %.10g, not %.10g", at + i,
                        vb_number_get(type, found, i), vb_number_get(type, &sums, i));
    }
    uint32_t lanes;
    return vb_whole_lanes(job, &lanes, error);
}
