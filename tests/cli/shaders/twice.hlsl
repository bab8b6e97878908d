RWStructuredBuffer<uint> data : register(u0);

[numthreads(8, 1, 1)]
void twice(uint3 id : SV_DispatchThreadID) {
    data[id.x] = 2 * data[id.x] + 1;
}
