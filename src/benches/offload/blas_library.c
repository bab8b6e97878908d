#include "benches/offload/blas_library.h"

#include "base/cores.h"
#include "base/file.h"
#include "base/system.h"

#include <ctype.h>
#include <stdlib.h>

// A library is built for integers of 32 or of 64 bits, and does not say which. This type serves both: an
// argument fills a whole register or stack slot, and in memory its low half comes first.
typedef intptr_t blas_int;

enum { CBLAS_ROW_MAJOR = 101, CBLAS_NO_TRANSPOSE = 111 };

typedef void cblas_sgemm_function(int layout, int transpose_a, int transpose_b, blas_int m, blas_int n,
                                  blas_int k, float alpha, const float *a, blas_int a_stride, const float *b,
                                  blas_int b_stride, float beta, float *c, blas_int c_stride);

// Fortran passes each argument by reference, and the length of each string at the end.
typedef void fortran_sgemm_function(const char *transpose_a, const char *transpose_b, const blas_int *m,
                                    const blas_int *n, const blas_int *k, const float *alpha, const float *a,
                                    const blas_int *a_stride, const float *b, const blas_int *b_stride,
                                    const float *beta, float *c, const blas_int *c_stride, size_t a_length,
                                    size_t b_length);

const char *const vb_blas_files[] = {VB_BLAS_LIBRARIES, NULL};

// These two call a function that has no arguments. They return "" or `absent` if the library lacks it.
static const char *ask_text(void *library, const char *name) {
    const char *(*function)(void) = (const char *(*)(void))vb_library_function(library, name);
    const char *text = function ? function() : NULL;
    return text ? text : "";
}

static int ask_number(void *library, const char *name, int absent) {
    int (*function)(void) = (int (*)(void))vb_library_function(library, name);
    return function ? function() : absent;
}

// The version is the first number in `description` that has a point. `kernels` names the processor that the
// library chose its code for, which shows when it is too old to know this one. Either may be empty.
static void set_name(struct vb_blas_library *blas, const char *product, const char *description,
                     const char *kernels) {
    VB_COPY(blas->name, product);
    for (const char *word = description; *word; word += strcspn(word, " "), word += strspn(word, " ")) {
        size_t length = strspn(word, "0123456789.");
        if (isdigit((unsigned char)*word) && memchr(word, '.', length)) {
            length -= word[length - 1] == '.'; // as in "0.3.21.dev"
            VB_EXTEND(blas->name, " %.*s", (int)length, word);
            break;
        }
    }
    if (*kernels)
        VB_EXTEND(blas->name, " (%s)", kernels);
}

// Each of the next three returns whether the library is of its kind, and if so sets its name and threads.
static bool identify_openblas(struct vb_blas_library *blas, void *library) {
    const char *description = ask_text(library, "openblas_get_config");
    if (!*description)
        return false;
    set_name(blas, "OpenBLAS", description, ask_text(library, "openblas_get_corename"));
    int threads = ask_number(library, "openblas_get_num_threads", 0);
    blas->threads = (unsigned)VB_MAX(threads, 0);
    return true;
}

static bool identify_mkl(struct vb_blas_library *blas, void *library) {
    void (*describe)(char *, int) =
        (void (*)(char *, int))vb_library_function(library, "MKL_Get_Version_String");
    if (!describe)
        return false;
    char description[256] = "";
    describe(description, sizeof description - 1);
    set_name(blas, "MKL", description, "");
    int threads = ask_number(library, "MKL_Get_Max_Threads", 0);
    blas->threads = (unsigned)VB_MAX(threads, 0);
    return true;
}

static bool identify_blis(struct vb_blas_library *blas, void *library) {
    const char *description = ask_text(library, "bli_info_get_version_str");
    if (!*description)
        return false;
    const char *(*name_processor)(int) =
        (const char *(*)(int))vb_library_function(library, "bli_arch_string");
    int processor = ask_number(library, "bli_arch_query_id", -1);
    set_name(blas, "BLIS", description, name_processor && processor >= 0 ? name_processor(processor) : "");
    // The count is negative if the user has set the threads of each of its loops instead.
    int threads = ask_number(library, "bli_thread_get_num_threads", 0);
    blas->threads =
        ask_number(library, "bli_info_get_enable_threading", 1) ? (unsigned)VB_MAX(threads, 0) : 1;
    return true;
}

static bool open_file(struct vb_blas_library *blas, const char *file, struct vb_error *error) {
    void *library = vb_library_search(file, error);
    if (!library)
        return false;
    *blas = (struct vb_blas_library){.cblas_sgemm = vb_library_function(library, "cblas_sgemm"),
                                     .fortran_sgemm = vb_library_function(library, "sgemm_")};
    if (!blas->cblas_sgemm && !blas->fortran_sgemm) {
        vb_library_close(library);
        return vb_fail(error, VB_ERR_FILE, "it has neither cblas_sgemm nor sgemm_");
    }
    if (!identify_openblas(blas, library) && !identify_mkl(blas, library) && !identify_blis(blas, library))
        VB_COPY(blas->name, vb_path_name(file));
    return true;
}

static bool open_chosen(struct vb_blas_library *blas, const char *file, struct vb_error *error) {
    if (open_file(blas, file, error))
        return true;
    if (vb_path_kind(file) == VB_PATH_FOLDER)
        return vb_fail(error, VB_ERR_FILE, VB_BLAS_VARIABLE " names a folder, and must name a library");
    return vb_fail(error, VB_ERR_FILE, "cannot use %.48s, from " VB_BLAS_VARIABLE ": %s", vb_path_name(file),
                   error->message);
}

// Left alone, BLIS takes one thread, and OpenBLAS takes every core even if a container's quota allows only a
// few. Either would flatter the device. All three libraries obey this variable unless their own is set.
static void choose_threads(void) {
    const char *given = getenv("OMP_NUM_THREADS");
    if (!given || !*given)
        vb_environment_set("OMP_NUM_THREADS", vb_phrase("%u", vb_usable_cores()).text);
}

bool vb_blas_open(struct vb_blas_library *blas, const char *chosen, struct vb_error *error) {
    choose_threads();
    if (*chosen)
        return open_chosen(blas, chosen, error);
    struct vb_error ignored;
    for (const char *const *file = vb_blas_files; *file; file++)
        if (open_file(blas, *file, &ignored))
            return true;
    return vb_fail(error, VB_ERR_FILE,
                   "no BLAS could be opened; install OpenBLAS, or name a library in " VB_BLAS_VARIABLE);
}

void vb_blas_multiply(const struct vb_blas_library *blas, const float *a, const float *b, float *c,
                      size_t side, size_t stride) {
    const blas_int n = (blas_int)side, step = (blas_int)stride;
    const float one = 1, zero = 0;
    if (blas->cblas_sgemm) {
        cblas_sgemm_function *sgemm = (cblas_sgemm_function *)blas->cblas_sgemm;
        sgemm(CBLAS_ROW_MAJOR, CBLAS_NO_TRANSPOSE, CBLAS_NO_TRANSPOSE, n, n, n, one, a, step, b, step, zero,
              c, step);
        return;
    }
    // Fortran stores columns, so it sees each matrix transposed, and the transpose of A B is B' A'.
    fortran_sgemm_function *sgemm = (fortran_sgemm_function *)blas->fortran_sgemm;
    sgemm("N", "N", &n, &n, &n, &one, b, &step, a, &step, &zero, c, &step, 1, 1);
}
