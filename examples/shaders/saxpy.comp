/* y = a * x + y, in place. Which workgroup size is the fastest?

vkbench shader saxpy.comp --spec 0=32,64,128 --invocations 1048576 --push a=2.5 --push n=1048576 \
    --buffer '0=f32[1048576]:random' --buffer '1=f32[1048576]:ramp' --bytes 12582912

Every iteration starts from the same y, and each size must give the first one's output, byte for byte. */
#version 450

layout(local_size_x_id = 0) in;

layout(push_constant) uniform Push {
    float a;
    uint n;
};

layout(binding = 0) readonly restrict buffer X { float x[]; };
layout(binding = 1) restrict buffer Y { float y[]; };

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i < n)
        y[i] = fma(a, x[i], y[i]);
}
