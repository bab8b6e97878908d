// Turns each logit into its share of its row, in place. One workgroup takes a row.
#version 450

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { uint width; };

layout(binding = 0) restrict buffer Logits { float logits[]; };
layout(binding = 1) readonly restrict buffer Rows { vec2 rows[]; }; // the maximum and the sum

void main() {
    const uint row = gl_WorkGroupID.x;
    for (uint i = row * width + gl_LocalInvocationIndex; i < (row + 1) * width; i += gl_WorkGroupSize.x)
        logits[i] = exp(logits[i] - rows[row].x) / rows[row].y;
}
