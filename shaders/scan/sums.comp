#version 450
// variants: TYPE=U32,F32
// The first pass of scan/passes. It stores the sum of each tile.
#extension GL_GOOGLE_include_directive : require
#include "tile.glsl"

void main() {
    const uint tile = vb_group(), lanes = report_lanes();
    if (tile >= push.tiles)
        return;
    const VALUE sum = sum_tile(tile, lanes, ITEMS);
    if (gl_LocalInvocationIndex == 0)
        output_elements[tile] = sum;
}
