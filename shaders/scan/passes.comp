#version 450
// variants: TYPE=U32,F32
// The last pass of scan/passes. It scans each tile, and adds the sum of the tiles before it.
#extension GL_GOOGLE_include_directive : require
#include "tile.glsl"

// The prefix sums of the tiles' sums. An array of one tile has none.
layout(binding = 3) readonly buffer Prefixes { VALUE prefixes[]; };

void main() {
    const uint tile = vb_group(), lanes = report_lanes();
    if (tile >= push.tiles)
        return;
    VALUE before = VALUE(0);
    if (tile != 0)
        before = prefixes[tile - 1];
    const VALUE sum = scan_tile(tile, lanes);
    store_tile(tile, lanes, before, sum);
}
