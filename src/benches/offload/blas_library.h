// Finds a BLAS library at run time, and calls its matrix product. A library starts threads that spin, and may
// crash, so open one only in a process that does nothing else. It stays open until that process ends.
#pragma once

#include "base/library.h"

// This environment variable names the library to open in place of the system's, or is "none".
#define VB_BLAS_VARIABLE "VKBENCH_BLAS"

struct vb_blas_library {
    char name[96];    // such as "OpenBLAS 0.3.21 (Haswell)", or else the name of its file
    unsigned threads; // the most that it uses; 0 if it does not say
    // The C interface is used if the library has it, and otherwise the Fortran one.
    vb_function *cblas_sgemm, *fortran_sgemm;
};

// The files that are tried, in order. The list ends in NULL.
extern const char *const vb_blas_files[];

// Opens the library that `chosen` names, or the first of vb_blas_files that works if `chosen` is empty. It
// gets a thread for each usable core, unless the environment says otherwise.
bool vb_blas_open(struct vb_blas_library *blas, const char *chosen, struct vb_error *error);

// Sets C = A B, for square matrices of `side` rows that start `stride` elements apart.
void vb_blas_multiply(const struct vb_blas_library *blas, const float *a, const float *b, float *c,
                      size_t side, size_t stride);
