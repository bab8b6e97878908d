#version 450
// variants: TYPE=U32,F32
// A prefix sum in one pass, by decoupled look-back. A workgroup scans its tile and publishes the tile's sum.
// It then adds up what the tiles before it have published, back to one that has its whole prefix, and
// publishes its own prefix.
//
// Vulkan does not promise that a workgroup makes progress while another waits for it. So every wait is
// bounded, and after it the workgroup falls back to summing the missing tile itself, from the input.
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
#include "tile.glsl"

layout(constant_id = 4) const uint ORDER = VB_SCAN_BY_TICKET;
layout(constant_id = 5) const uint POLL = VB_SCAN_POLL_LOAD;

// A tile publishes a value as two words, each with a status above half of the value's bits. A reader takes
// the value only if both have the same status. So relaxed 32-bit atomics are enough, with no barriers.
layout(binding = 3) coherent volatile buffer State {
    uint counters[VB_SCAN_COUNTERS];
    uint halves[];
};

// A status only rises. A fallback adds in another order than the tile's own workgroup, so its float sum may
// differ. It has a status of its own, which keeps the halves of the two sums from being mixed.
const uint NOTHING = 0, FALLBACK_SUM = 1, OWN_SUM = 2, PREFIX = 3;

// The tile stays in registers during a fallback, so more loads at once would cost every workgroup registers.
const uint FALLBACK_LOADS = 2 - ITEMS % 2;

#if TYPE == U32
#define TO_BITS uint
#define FROM_BITS uint
#else
#define TO_BITS floatBitsToUint
#define FROM_BITS uintBitsToFloat
#endif

shared uint shared_ticket, shared_remaining;
shared VALUE shared_before;

// One invocation calls this.
void publish(uint tile, uint status, VALUE value) {
    const uint bits = TO_BITS(value);
    atomicMax(halves[2 * tile], status << 16 | bits & 0xffff);
    atomicMax(halves[2 * tile + 1], status << 16 | bits >> 16);
}

uint load_half(uint at) {
    if (POLL == VB_SCAN_POLL_OR)
        return atomicOr(halves[at], push.zero);
    return atomicLoad(halves[at], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

// Returns the status of a tile, and gives the value that goes with it.
uint poll(uint tile, out VALUE value) {
    const uint low = load_half(2 * tile), high = load_half(2 * tile + 1);
    value = FROM_BITS(high << 16 | low & 0xffff);
    return low >> 16 == high >> 16 ? low >> 16 : NOTHING;
}

// The first `remaining` tiles have yet to be added to `before`. This adds them from the last, with a lane for
// each. It returns when none remains, or when the last of them has been polled in vain too often.
void look_back(uint lanes, inout uint remaining, inout VALUE before) {
    const uint lane = gl_SubgroupInvocationID;
    uint spins = 0;
    while (remaining != 0 && spins < push.spins) {
        // Before the first tile, the prefix is 0.
        uint status = PREFIX;
        VALUE value = VALUE(0);
        if (lane < remaining)
            status = poll(remaining - 1 - lane, value);
        // The sums can be taken up to the first tile that has a prefix, or that has nothing yet.
        const uvec4 stops = subgroupBallot(status == PREFIX || status == NOTHING);
        const uint sums = stops == uvec4(0) ? lanes : subgroupBallotFindLSB(stops);
        const bool complete = subgroupBallot(lane == sums && status == PREFIX) != uvec4(0);
        const uint taken = complete ? sums + 1 : sums;
        if (taken != 0)
            before += subgroupAdd(lane < taken ? value : VALUE(0));
        remaining = complete ? 0 : remaining - sums;
        spins = taken != 0 ? 0 : spins + 1;
    }
}

// With tickets, every earlier tile belongs to a workgroup that has started, whatever order they start in.
uint choose_tile() {
    if (ORDER == VB_SCAN_BY_INDEX)
        return vb_group();
    if (gl_LocalInvocationIndex == 0)
        shared_ticket = atomicAdd(counters[VB_SCAN_TICKETS], 1);
    barrier();
    return shared_ticket;
}

void main() {
    const uint lanes = report_lanes();
    if (vb_group() >= push.tiles)
        return;
    const uint tile = choose_tile();
    const VALUE sum = scan_tile(tile, lanes);

    // The first subgroup looks back, and its first lane speaks for the workgroup.
    const bool leads = local_index(lanes) == 0;
    const bool stalled = push.stall != 0 && (tile + 1) % push.stall == 0;
    if (leads && !stalled)
        publish(tile, OWN_SUM, sum);
    uint remaining = tile;
    VALUE before = VALUE(0);
    while (true) {
        if (gl_SubgroupID == 0)
            look_back(lanes, remaining, before);
        if (leads) {
            if (remaining == 0 && !stalled)
                publish(tile, PREFIX, before + sum);
            shared_remaining = remaining;
            shared_before = before;
        }
        barrier();
        remaining = shared_remaining;
        if (remaining == 0)
            break;
        // The fallback. Its sum is published too, so that other workgroups need not wait for that tile.
        remaining--;
        const VALUE missing = sum_tile(remaining, lanes, FALLBACK_LOADS);
        before += missing;
        if (leads) {
            publish(remaining, FALLBACK_SUM, missing);
            atomicAdd(counters[VB_SCAN_FALLBACKS], 1);
        }
    }
    store_tile(tile, lanes, shared_before, sum);
}
