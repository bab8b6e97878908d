// The block and its member have one name.
struct UBO {
    uint add;
    float2 scale;
};
[[vk::binding(0)]] RWStructuredBuffer<uint> data;
[[vk::binding(1)]] cbuffer ubo { UBO ubo; };

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    data[id.x] = ubo.add + uint(ubo.scale.y) * id.x;
}
