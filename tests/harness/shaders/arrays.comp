#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Joins the digits in an array of buffers whose length is a constant, and adds them to each of three outputs.
layout(constant_id = 0) const int COUNT = 2;
layout(binding = 0) readonly buffer In { uint value; } inputs[COUNT];
#ifdef RUN_TIME
layout(local_size_x = 3) in;
layout(binding = 1) buffer Out { uint value; } outputs[];
#else
layout(binding = 1) buffer Out { uint value; } outputs[3];
#endif

void main() {
    uint sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum = 10 * sum + inputs[i].value;
#ifdef RUN_TIME
    outputs[nonuniformEXT(gl_LocalInvocationIndex)].value += sum + gl_LocalInvocationIndex;
#else
    for (int i = 0; i < 3; i++)
        outputs[i].value += sum + i;
#endif
}
