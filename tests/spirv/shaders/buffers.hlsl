[[vk::binding(0)]] StructuredBuffer<float2> source;
[[vk::binding(1)]] RWByteAddressBuffer target;
[[vk::binding(2)]] cbuffer Params {
    float scale;
    float2x3 turn;
};
[[vk::binding(3)]] Texture2D<float4> picture;
[[vk::binding(3)]] SamplerState nearest;

[numthreads(32, 2, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    target.Store(0, asuint(source[id.x].y * scale + turn[1][2] + picture.SampleLevel(nearest, source[0], 0).x));
}
