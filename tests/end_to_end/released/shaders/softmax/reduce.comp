// The maximum of each row or, with SUM, the sum of its exponentials. One workgroup takes a row.
#version 450

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint width; };

layout(binding = 0) readonly restrict buffer Logits { float logits[]; };
layout(binding = 1) restrict buffer Rows { vec2 rows[]; }; // the maximum and the sum

shared float partial[gl_WorkGroupSize.x];

#ifdef SUM
#define IDENTITY 0.0
#define TERM(logit) exp((logit) - rows[row].x)
#define COMBINE(a, b) ((a) + (b))
#define RESULT rows[row].y
#else
#define IDENTITY -3.4e38
#define TERM(logit) (logit)
#define COMBINE(a, b) max(a, b)
#define RESULT rows[row].x
#endif

void main() {
    const uint row = gl_WorkGroupID.x, lane = gl_LocalInvocationIndex;
    float value = IDENTITY;
    for (uint i = lane; i < width; i += gl_WorkGroupSize.x)
        value = COMBINE(value, TERM(logits[row * width + i]));
    partial[lane] = value;
    for (uint distance = gl_WorkGroupSize.x / 2; distance > 0; distance /= 2) {
        barrier();
        if (lane < distance)
            partial[lane] = COMBINE(partial[lane], partial[lane + distance]);
    }
    if (lane == 0)
        RESULT = partial[0];
}
