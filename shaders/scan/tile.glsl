// Sums and scans one tile of an array in a workgroup.
//
// The array is read as words of four elements. Each subgroup has a contiguous part of the tile, as ITEMS rows
// with one word for each lane, so every load and store is coalesced. The up to three elements after the last
// whole word belong to the last tile.
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#include "scan.h"

#include "../whole.glsl"

#if TYPE == U32
#define VALUE uint
#define WORD uvec4
#else
#define VALUE float
#define WORD vec4
#endif

layout(constant_id = 2) const uint ITEMS = 4;         // words for each invocation
layout(constant_id = 3) const uint MAX_SUBGROUPS = 1; // in a workgroup

layout(binding = 0) readonly buffer InputWords { WORD input_words[]; };
layout(binding = 0) readonly buffer InputElements { VALUE input_elements[]; };
layout(binding = 1) writeonly buffer OutputWords { WORD output_words[]; };
layout(binding = 1) writeonly buffer OutputElements { VALUE output_elements[]; };

shared VALUE subgroup_sums[MAX_SUBGROUPS];

// Returns the index of this invocation's word in the first row of its subgroup.
uint first_word(uint tile, uint lanes) {
    return (tile * gl_WorkGroupSize.x + gl_SubgroupID * lanes) * ITEMS + gl_SubgroupInvocationID;
}

// Gives each subgroup's sum to the others. The whole workgroup must call it.
void share_sum(VALUE sum) {
    if (subgroupElect())
        subgroup_sums[gl_SubgroupID] = sum;
    barrier();
}

// Returns the total of the first `count` shared sums.
VALUE add_shared_sums(uint count, uint lanes) {
    VALUE sum = VALUE(0);
    for (uint i = gl_SubgroupInvocationID; i < count; i += lanes)
        sum += subgroup_sums[i];
    return subgroupAdd(sum);
}

// Returns the sum of a tile, which must be a whole one. Each invocation has `in_flight` loads under way at
// once, and that must divide ITEMS. The whole workgroup must call it.
VALUE sum_tile(uint tile, uint lanes, const uint in_flight) {
    const uint first = first_word(tile, lanes);
    // The host's inputs add up without rounding if each word is summed first, so that order is fixed.
    precise VALUE sum = VALUE(0);
    [[dont_unroll]] for (uint row = 0; row < ITEMS; row += in_flight) {
        [[unroll]] for (uint i = 0; i < in_flight; i++) {
            const WORD word = input_words[first + (row + i) * lanes];
            sum += (word.x + word.y) + (word.z + word.w);
        }
    }
    share_sum(subgroupAdd(sum));
    return add_shared_sums(gl_NumSubgroups, lanes);
}

// A tile that has been scanned by itself, and still lacks the sum of the tiles before it.
WORD scanned[ITEMS];   // this invocation's prefix sums, from the start of its subgroup's part
VALUE before_subgroup; // the sum of the earlier subgroups' parts

// Loads and scans a tile, and returns the sum of its whole words. The whole workgroup must call it.
VALUE scan_tile(uint tile, uint lanes) {
    const uint first = first_word(tile, lanes), words = push.n / 4, last = max(words, 1) - 1;
    // A load beyond the end is moved back and then ignored. A branch could keep the loads from overlapping.
    [[unroll]] for (uint row = 0; row < ITEMS; row++)
        scanned[row] = input_words[min(first + row * lanes, last)];
    precise VALUE before_row = VALUE(0);
    [[unroll]] for (uint row = 0; row < ITEMS; row++) {
        precise WORD word = first + row * lanes < words ? scanned[row] : WORD(0);
        word.y += word.x;
        word.z += word.y;
        word.w += word.z;
        const VALUE before_lane = subgroupExclusiveAdd(word.w);
        scanned[row] = word + (before_row + before_lane);
        before_row += subgroupShuffle(before_lane + word.w, lanes - 1);
    }
    share_sum(before_row);
    before_subgroup = add_shared_sums(gl_SubgroupID, lanes);
    return add_shared_sums(gl_NumSubgroups, lanes);
}

// Stores the tile that scan_tile left. `before` is the sum of the earlier tiles, and `sum` that of this one.
void store_tile(uint tile, uint lanes, VALUE before, VALUE sum) {
    const uint first = first_word(tile, lanes), words = push.n / 4;
    const VALUE offset = before + before_subgroup;
    [[unroll]] for (uint row = 0; row < ITEMS; row++)
        if (first + row * lanes < words)
            output_words[first + row * lanes] = scanned[row] + offset;
    if (tile != push.tiles - 1 || gl_LocalInvocationIndex != 0)
        return;
    VALUE running = before + sum;
    for (uint at = 4 * words; at < push.n; at++) {
        running += input_elements[at];
        output_elements[at] = running;
    }
}
