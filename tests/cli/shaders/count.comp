// Adds to what is there, so its output shows how many iterations have run since the inputs were restored.
#version 450

layout(local_size_x = 16) in;
layout(binding = 0) buffer Total { uint total; };

void main() {
    atomicAdd(total, gl_GlobalInvocationID.x);
}
