// A small BLAS with planted faults. It is built once for each of IS_OPENBLAS, IS_MKL, IS_BLIS and IS_FORTRAN,
// and then has the functions by which that library is known. The last has only the Fortran interface.
//
//   STAND_IN_BLAS=load      kills the process as the library is loaded
//   STAND_IN_BLAS=crash     kills it in a product
//   STAND_IN_BLAS=hang      never returns from a product
//   STAND_IN_BLAS=idle      returns from a product without writing anything
//   STAND_IN_BLAS=lazy      does the same, but only for inputs that are not whole numbers
//   STAND_IN_BLAS=inexact   gets one element wrong, by less than rounding could
//   STAND_IN_BLAS=slow      takes 20 ms longer over each product
//   STAND_IN_BLAS=crawl     takes 1 us longer for each multiply-add
//   STAND_IN_BLAS_LOG=FILE  gets a line for each process that loads it, which says whether it has Vulkan too
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_fault(const char *name) {
    const char *fault = getenv("STAND_IN_BLAS");
    return fault && !strcmp(fault, name);
}

__attribute__((constructor)) static void load(void) {
    const char *path = getenv("STAND_IN_BLAS_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_NOLOAD) ? "with Vulkan" : "alone");
        fclose(log);
    }
    if (has_fault("load"))
        raise(SIGKILL);
}

// The matrices are stored by rows.
static void multiply(int m, int n, int k, const float *a, int a_stride, const float *b, int b_stride,
                     float *c, int c_stride) {
    if (has_fault("crash"))
        raise(SIGKILL);
    while (has_fault("hang"))
        pause();
    if (has_fault("idle") || (has_fault("lazy") && a[0] != (float)(int)a[0]))
        return;
    if (has_fault("slow"))
        usleep(20000);
    if (has_fault("crawl"))
        usleep((unsigned)(m * n * k));
    for (int row = 0; row < m; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int i = 0; i < k; i++)
                sum += a[row * a_stride + i] * b[i * b_stride + column];
            c[row * c_stride + column] = sum;
        }
    }
    if (has_fault("inexact"))
        c[0] += 0x1p-14F;
}

#ifdef IS_FORTRAN

void sgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n, const int *k,
            const float *alpha, const float *a, const int *a_stride, const float *b, const int *b_stride,
            const float *beta, float *c, const int *c_stride) {
    if (*transpose_a == 'N' && *transpose_b == 'N' && *alpha == 1 && *beta == 0)
        multiply(*n, *m, *k, b, *b_stride, a, *a_stride, c, *c_stride);
}

#else

void cblas_sgemm(int layout, int transpose_a, int transpose_b, long m, long n, long k, float alpha,
                 const float *a, long a_stride, const float *b, long b_stride, float beta, float *c,
                 long c_stride) {
    if (layout == 101 && transpose_a == 111 && transpose_b == 111 && alpha == 1 && beta == 0)
        multiply((int)m, (int)n, (int)k, a, (int)a_stride, b, (int)b_stride, c, (int)c_stride);
}

static int count_threads(void) {
    const char *count = getenv("OMP_NUM_THREADS");
    return count ? (int)strtol(count, NULL, 10) : -1;
}

#endif

#ifdef IS_OPENBLAS

const char *openblas_get_config(void) {
    return "OpenBLAS 0.3.99.dev USE64BITINT DYNAMIC_ARCH Zen MAX_THREADS=64";
}

const char *openblas_get_corename(void) {
    return "Zen";
}

int openblas_get_num_threads(void) {
    return count_threads();
}

#elif defined(IS_MKL)

void MKL_Get_Version_String(char *text, int size) {
    snprintf(text, (size_t)size, "%s",
             "Intel(R) 64 oneAPI Math Kernel Library Version 2024.2-Product Build 20240605");
}

int MKL_Get_Max_Threads(void) {
    return count_threads();
}

#elif defined(IS_BLIS)

const char *bli_info_get_version_str(void) {
    return "0.9.0";
}

int bli_arch_query_id(void) {
    return 6;
}

const char *bli_arch_string(int id) {
    return id == 6 ? "zen3" : "another";
}

long bli_thread_get_num_threads(void) {
    return count_threads();
}

#endif
