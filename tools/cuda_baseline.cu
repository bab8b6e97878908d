// What NVIDIA's own libraries reach on the work of some vkbench cases. It prints a line for each:
// "<vkbench case id> <median ns> <spread> <library>". tools/compare-cuda builds and runs it.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <string>
#include <vector>

#define CHECK(call) check(static_cast<int>(call), #call)

static void check(int status, const char *call) {
    if (status == 0)
        return;
    std::fprintf(stderr, "cuda_baseline: %s failed with status %d\n", call, status);
    std::exit(3);
}

template <class Iteration> static double time_batch(Iteration iteration, int batch) {
    cudaEvent_t start, end;
    float ms = 0;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    CHECK(cudaEventRecord(start));
    for (int i = 0; i < batch; i++)
        iteration();
    CHECK(cudaEventRecord(end));
    CHECK(cudaEventSynchronize(end));
    CHECK(cudaGetLastError());
    CHECK(cudaEventElapsedTime(&ms, start, end));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(end));
    return 1e6 * ms / batch;
}

static void print_figure(const std::string &id, const char *library, std::vector<double> ns) {
    std::sort(ns.begin(), ns.end());
    size_t quarter = ns.size() / 4;
    double median = ns[2 * quarter];
    std::printf("%s %.1f %.5f %s\n", id.c_str(), median, (ns[3 * quarter] - ns[quarter]) / median, library);
}

// Batches of about 10 ms, so that the first launch's latency does not count against CUDA.
template <class Iteration>
static void report(const std::string &id, const char *library, Iteration iteration) {
    time_batch(iteration, 1);
    int batch = std::clamp(static_cast<int>(1e7 / time_batch(iteration, 1)), 1, 1000);
    for (int i = 0; i < 5; i++)
        time_batch(iteration, batch);
    std::vector<double> ns(17);
    for (double &sample : ns)
        sample = time_batch(iteration, batch);
    print_figure(id, library, ns);
}

__device__ unsigned mix(unsigned x) {
    x = (x + 1) * 0x9e3779b1u;
    x = (x ^ (x >> 15)) * 0x85ebca77u;
    return x ^ (x >> 13);
}

// As vkbench's inputs: a random sign and mantissa, with a magnitude in [0.5, 1).
__global__ void fill(float *data, unsigned count) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        data[i] = __uint_as_float((mix(i) & 0x807fffffu) | 0x3f000000u);
}

// As atomic/global, where the number of addresses divides the number of threads.
__global__ void add(unsigned *table, unsigned mask) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, stride = mix(thread) | 1;
    for (unsigned i = 1; i <= 16; i++)
        atomicAdd(table + (thread & mask), i * stride);
}

__global__ void empty() {
}

// One launch and the wait for it, by the host's clock. By default CUDA waits by spinning.
static void time_round_trip() {
    std::vector<double> ns(1001);
    for (int pass = 0; pass < 2; pass++) // the first warms up
        for (double &sample : ns) {
            auto start = std::chrono::steady_clock::now();
            empty<<<1, 1>>>();
            CHECK(cudaStreamSynchronize(0));
            sample =
                std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
        }
    CHECK(cudaGetLastError());
    print_figure("dispatch/wait/by=poll", "CUDA", ns);
}

static void time_copy(const float *input, float *output, size_t bytes) {
    report("memory/copy/bytes=" + std::to_string(bytes), "cudaMemcpy",
           [&] { CHECK(cudaMemcpyAsync(output, input, bytes, cudaMemcpyDeviceToDevice)); });
}

static void time_matmul(const float *input, float *output) {
    cublasHandle_t handle;
    CHECK(cublasCreate(&handle));
    const float one = 1, zero = 0;
    for (int n : {1024, 4095, 4096}) {
        std::string size = std::to_string(n);
        report("matmul/tiled/type=f32,m=" + size + ",n=" + size + ",k=" + size, "cuBLAS", [&] {
            CHECK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, input, n, input + (1 << 26), n,
                              &zero, output, n));
        });
    }
    CHECK(cublasDestroy(handle));
}

__global__ void fill_bits(unsigned *data, unsigned count, unsigned random, unsigned fixed) {
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        data[i] = (mix(i) & random) | fixed;
}

// With k adjacent in both A and B, which is vkbench's b=columns and the fastest layout for cuBLAS.
static void time_matrix_units(bool half) {
    const int n = 4096;
    const unsigned words = n * n;
    unsigned *data;
    cublasHandle_t handle;
    CHECK(cudaMalloc(&data, 3 * words * sizeof *data));
    CHECK(cublasCreate(&handle));
    fill_bits<<<1024, 256>>>(data, 2 * words, half ? 0x83ff83ffu : ~0u, half ? 0x38003800u : 0);
    const float reals[] = {1, 0};
    const int integers[] = {1, 0};
    const void *one = half ? static_cast<const void *>(reals) : integers;
    const void *zero = half ? static_cast<const void *>(reals + 1) : integers + 1;
    const cudaDataType input = half ? CUDA_R_16F : CUDA_R_8I;
    for (std::string kernel : {"coopmat", "coopmat2"})
        report("matmul/" + kernel + "/type=" + (half ? "f16" : "i8") + ",m=4096,n=4096,k=4096,b=columns",
               "cuBLAS", [&] {
                   CHECK(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, one, data, input, n,
                                      data + words, input, n, zero, data + 2 * words,
                                      half ? CUDA_R_32F : CUDA_R_32I, n,
                                      half ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
               });
    CHECK(cublasDestroy(handle));
    CHECK(cudaFree(data));
}

static void time_sum(const float *input, float *output) {
    for (int n : {1 << 22, 1 << 26, 1 << 28})
        for (const char *finish : {"pass", "atomic"})
            report("reduce/shuffle/type=f32,op=sum,n=" + std::to_string(n) + ",finish=" + finish, "CUB", [&] {
                size_t scratch = 1 << 26;
                CHECK(cub::DeviceReduce::Sum(output + 64, scratch, input, output, n));
            });
}

// CUB's time includes clearing the state of its tiles, as that of scan/lookback does.
template <class Element>
static void time_scan(const char *type, const Element *input, Element *output, int n) {
    size_t bytes = 0;
    void *scratch;
    CHECK(cub::DeviceScan::InclusiveSum(nullptr, bytes, input, output, n));
    CHECK(cudaMalloc(&scratch, bytes));
    report(std::string("scan/lookback/type=") + type + ",n=" + std::to_string(n), "CUB",
           [&] { CHECK(cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, n)); });
    CHECK(cudaFree(scratch));
}

// The bits of the random floats serve as integers too.
static void time_scans(const float *input, float *output) {
    for (int n : {1 << 20, 1 << 25, 1 << 28})
        time_scan("u32", reinterpret_cast<const unsigned *>(input), reinterpret_cast<unsigned *>(output), n);
    for (int n : {1000003, 1 << 28})
        time_scan("f32", input, output, n);
}

static void time_atomics(unsigned *table) {
    for (unsigned addresses : {32u, 1024u, 1u << 20})
        report("atomic/global/type=u32,op=add,addresses=" + std::to_string(addresses) + ",n=16777216", "CUDA",
               [&] { add<<<4096, 256>>>(table, addresses - 1); });
}

int main() {
    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    // vkbench selects the same card by this UUID.
    for (int i = 0; i < 16; i++)
        std::printf("%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                    static_cast<unsigned char>(device.uuid.bytes[i]));
    std::printf("\n");

    const unsigned count = 1 << 28;
    float *input, *output;
    CHECK(cudaMalloc(&input, count * sizeof(float)));
    CHECK(cudaMalloc(&output, count * sizeof(float)));
    fill<<<1024, 256>>>(input, count);
    time_round_trip();
    time_copy(input, output, count * sizeof(float));
    time_matmul(input, output);
    time_matrix_units(true);
    time_matrix_units(false);
    time_sum(input, output);
    time_scans(input, output);
    time_atomics(reinterpret_cast<unsigned *>(output));
}
