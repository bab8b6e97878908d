#version 450
// Does nothing: the kernel that people run first, in the hope that it takes the first call's costs.

layout(local_size_x_id = 0) in;

void main() {
}
