// Runs the chains. Include this after defining VALUE, next_x and next_y.

layout(constant_id = 1) const uint ITEMS = 4;   // chains per invocation, which hide each other's latency
layout(constant_id = 2) const uint UNROLL = 64; // steps per loop iteration

// A kernel may define this as the steps between two ties, which `tied` explains.
#ifndef TIE
#define TIE 0
#endif

// A kernel whose operands are not VALUEs defines their type. It can then have no ties.
#ifndef OPERAND
#define OPERAND VALUE
#define CAN_TIE
#endif

layout(binding = 0) readonly buffer Input { OPERAND operands[2]; VALUE starts[]; };
layout(binding = 1) writeonly buffer Output { VALUE ends[]; };

VALUE xs[ITEMS], ys[ITEMS];

void advance(OPERAND a, OPERAND c) {
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        xs[i] = next_x(xs[i], ys[i], a);
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        ys[i] = next_y(xs[i], ys[i], c);
}

// Returns `a`, which a compiler cannot know: it must bring every chain this far before the steps that use the
// result. Without that, one that saves registers would finish each chain's steps before it began the next's.
OPERAND tied(OPERAND a) {
#ifdef CAN_TIE
    VALUE sum = xs[0];
    [[unroll]] for (uint i = 1; i < ITEMS; i++)
        sum += xs[i];
    return push.zero != 0 ? sum : a;
#else
    return a;
#endif
}

void main() {
    const uint size = gl_WorkGroupSize.x, first = vb_group() * size * ITEMS + gl_LocalInvocationID.x;
    const OPERAND a = operands[0], c = operands[1];
    [[unroll]] for (uint i = 0; i < ITEMS; i++) {
        const uint row = (first + i * size) % VB_CHAIN_ROWS;
        xs[i] = starts[2 * row];
        ys[i] = starts[2 * row + 1];
    }
    uint left = push.steps;
    [[dont_unroll]] for (; left >= UNROLL; left -= UNROLL) {
        OPERAND step_a = a;
        [[unroll]] for (uint i = 0; i < UNROLL; i++) {
            // A tie is used one step later, so that nothing waits for its additions.
            const OPERAND next_a = TIE != 0 && i != 0 && i % max(TIE, 1) == 0 ? tied(a) : step_a;
            advance(step_a, c);
            step_a = next_a;
        }
    }
    [[dont_unroll]] for (; left > 0; left--)
        advance(a, c);
    [[unroll]] for (uint i = 0; i < ITEMS; i++)
        if (first + i * size < push.n)
            ends[first + i * size] = ys[i];
}
