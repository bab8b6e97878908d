#version 450
#extension GL_EXT_buffer_reference : require
// Makes one access of the kind KIND, at the index `at`. Every array has 64 elements.
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint KIND = 0;
layout(buffer_reference) buffer Far { uint words[]; };
layout(binding = 0) readonly buffer In { uint header; uint values[]; } source;
layout(binding = 1) buffer Out { uint results[]; };
layout(push_constant) uniform Push { Far far; int at; };
shared uint tile[64];

void main() {
    if (KIND == 0)
        results[0] = source.values[at];
    if (KIND == 1)
        results[at] = 7;
    if (KIND == 2)
        atomicAdd(results[at], 1);
    if (KIND == 3)
        tile[at] = 1;
    if (KIND == 4)
        results[0] = far.words[at];
    if (KIND == 5 && at < results.length())
        results[at] = 7;
}
