#version 450
#extension GL_EXT_buffer_reference : require
// Follows a list of three nodes, and adds their values to the first.
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { uint value; Node next; };
layout(binding = 0) buffer Table { Node unused, first; uint visits; };

void main() {
    first.value += first.next.value + first.next.next.value;
    visits++;
}
