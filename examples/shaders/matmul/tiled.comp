/* The product of naive.comp, in tiles. A workgroup computes BM x BN elements of C, from slices of BK terms that
it stages in shared memory, and each invocation keeps TM x TN of those elements in registers.

vkbench shader tiled.comp --param N=64 --push m=N --push n=N --push k=N \
    --spec BM=16,32 --spec BN=32 --spec TM=4 --spec TN=2 --spec 'local_size_x=(BM/TM)*(BN/TN)' \
    --groups 'ceil(N/BN),ceil(N/BM)' --flops '2*N*N*N' --tolerance 1e-5 \
    --buffer '0=f32[N*N]:random' --buffer '1=f32[N*N]:random' --buffer '2=f32[N*N]'

TM must divide BM, and TN must divide BN. tiled.json lists the values to search. */
#version 450

layout(local_size_x_id = 0) in; // (BM / TM) * (BN / TN)
layout(constant_id = 1) const uint BM = 32;
layout(constant_id = 2) const uint BN = 32;
layout(constant_id = 3) const uint BK = 8;
layout(constant_id = 4) const uint TM = 4;
layout(constant_id = 5) const uint TN = 4;
layout(constant_id = 6) const uint PAD = 0; // floats after each row of A's slice, against bank conflicts

layout(push_constant) uniform Push {
    uint m, n, k;
};

layout(binding = 0) readonly restrict buffer A { float a[]; };
layout(binding = 1) readonly restrict buffer B { float b[]; };
layout(binding = 2) writeonly restrict buffer C { float c[]; };

const uint A_STRIDE = BM + PAD;
const uint ACROSS = BN / TN, DOWN = BM / TM; // invocations

shared float a_slice[BK * A_STRIDE]; // transposed
shared float b_slice[BK * BN];

// What lies beyond the edge of a matrix is staged as 0.
void stage(uint top, uint left, uint first) {
    for (uint i = gl_LocalInvocationIndex; i < BM * BK; i += ACROSS * DOWN) {
        const uint row = top + i / BK, term = first + i % BK;
        a_slice[i % BK * A_STRIDE + i / BK] = row < m && term < k ? a[row * k + term] : 0;
    }
    for (uint i = gl_LocalInvocationIndex; i < BK * BN; i += ACROSS * DOWN) {
        const uint term = first + i / BN, column = left + i % BN;
        b_slice[i] = term < k && column < n ? b[term * n + column] : 0;
    }
}

void main() {
    const uint top = gl_WorkGroupID.y * BM, left = gl_WorkGroupID.x * BN;
    const uint x = gl_LocalInvocationIndex % ACROSS, y = gl_LocalInvocationIndex / ACROSS;
    float sums[TM * TN];
    for (uint i = 0; i < TM * TN; i++)
        sums[i] = 0;

    for (uint first = 0; first < k; first += BK) {
        stage(top, left, first);
        barrier();
        for (uint term = 0; term < BK; term++) {
            float from_b[TN];
            for (uint j = 0; j < TN; j++)
                from_b[j] = b_slice[term * BN + j * ACROSS + x];
            for (uint i = 0; i < TM; i++) {
                const float from_a = a_slice[term * A_STRIDE + i * DOWN + y];
                for (uint j = 0; j < TN; j++)
                    sums[i * TN + j] += from_a * from_b[j];
            }
        }
        barrier();
    }

    for (uint i = 0; i < TM; i++)
        for (uint j = 0; j < TN; j++) {
            const uint row = top + i * DOWN + y, column = left + j * ACROSS + x;
            if (row < m && column < n)
                c[row * n + column] = sums[i * TN + j];
        }
}
