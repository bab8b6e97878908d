#version 450

layout(local_size_x = 16, local_size_x_id = 7, local_size_z = 2) in;

layout(constant_id = 0) const int OFFSET = -3;
layout(constant_id = 1) const bool FAST = true;
layout(constant_id = 2) const double HALF = 0.5;
layout(constant_id = 3) const uint N = 5;

shared vec4 fixed_size[10];
shared float resized[N][3];
shared float idle[1000];

layout(binding = 0) buffer A { float a[(N * 4 + 1) / 2]; };
layout(binding = 1) buffer B { float b[OFFSET < 0 ? -OFFSET : 100]; };
layout(binding = 2) buffer C { float c[gl_WorkGroupSize.x << 1]; };

void main() {
    if (FAST)
        a[0] = b[0] + c[0] + fixed_size[1].x + resized[1][1] + float(HALF * a[1]);
}
