// Runs the chains. Include this after defining VALUE, next_x and next_y.

layout(constant_id = 1) const uint ITEMS = 4;   // chains an invocation, which hide each other's latency
layout(constant_id = 2) const uint UNROLL = 64; // steps a turn of the loop

layout(binding = 0) readonly buffer Input { VALUE operands[2]; VALUE starts[]; };
layout(binding = 1) writeonly buffer Output { VALUE ends[]; };

VALUE xs[ITEMS], ys[ITEMS];

void advance(VALUE a, VALUE c) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        xs[i] = next_x(xs[i], ys[i], a);
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        ys[i] = next_y(xs[i], ys[i], c);
}

void main() {
    const uint size = gl_WorkGroupSize.x, first = vb_group() * size * ITEMS + gl_LocalInvocationID.x;
    const VALUE a = operands[0], c = operands[1];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        const uint row = (first + i * size) % VB_CHAIN_ROWS;
        xs[i] = starts[2 * row];
        ys[i] = starts[2 * row + 1];
    }
    uint left = push.steps;
    [[dont_unroll]] for (; left >= UNROLL; left -= UNROLL)
        [[unroll]] for (uint i = 0; i < UNROLL; i++)
            advance(a, c);
    [[dont_unroll]] for (; left > 0; left--)
        advance(a, c);
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        if (first + i * size < push.n)
            ends[first + i * size] = ys[i];
}
