/* C = A * B, where A is m x k and B is k x n, with rows in order. Each invocation computes one element.

vkbench shader naive.comp --param N=64,128 --push m=N --push n=N --push k=N --invocations N,N \
    --buffer '0=f32[N*N]:random' --buffer '1=f32[N*N]:random' --buffer '2=f32[N*N]' --flops '2*N*N*N'

docs/guide/tuning-a-kernel.md takes it from here to a tuned tiled.comp. */
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(push_constant) uniform Push {
    uint m, n, k;
};

layout(binding = 0) readonly restrict buffer A { float a[]; };
layout(binding = 1) readonly restrict buffer B { float b[]; };
layout(binding = 2) writeonly restrict buffer C { float c[]; };

void main() {
    const uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    if (row >= m || column >= n)
        return;
    float sum = 0;
    for (uint i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
}
