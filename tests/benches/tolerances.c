// On the random data that is timed, the rounding bounds still catch one dropped term. The host plays the
// device here, and drops the smallest term that it has.
#include "benches/matmul/matmul.h"
#include "running.h"

// The first axis and the buffers of benches/reduce/reduce.c.
enum { VB_REDUCE_TYPE };
enum { VB_REDUCE_INPUT, VB_REDUCE_RESULT };

struct bench_job {
    struct vb_plan plan;
    struct vb_job job;
};

static void job_start(struct bench_job *host, struct vb_case bench_case, bool exact, bool inputs) {
    struct vb_caps caps = caps_large_gpu();
    struct vb_error error;
    assert_ok(vb_plan_build(&host->plan, &bench_case, &caps, &error) &&
                  vb_job_create(&host->job, &host->plan, 1, &error),
              error);
    host->job.exact = exact;
    host->job.runs = 1;
    for (uint32_t i = 0; i < host->plan.buffer_count; i++)
        if (inputs || host->plan.buffers[i].role == VB_OUTPUT) {
            host->job.data[i] = calloc(1, host->plan.buffers[i].size);
            assert_non_null(host->job.data[i]);
        }
    if (inputs)
        bench_case.bench->fill(&host->job);
}

static void job_end(struct bench_job *host) {
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++)
        free(host->job.data[i]);
    vb_job_free(&host->job);
}

// Right with `right` in an output, and wrong with a term less.
static void assert_term_shows(struct vb_job *job, enum vb_type type, void *output, uint64_t index,
                              double right, double term) {
    struct vb_error error;
    vb_number_set(type, output, index, right - term);
    assert_rejected(job->bench_case->bench->verify(job, &error), &error, job->bench_case, "a term dropped");
    vb_number_set(type, output, index, right);
    assert_ok(job->bench_case->bench->verify(job, &error), error);
}

// Sums in float, as a device would. Returns the smallest term in `least`.
static float product_element(const struct vb_job *job, uint64_t at, double *least) {
    const uint64_t *value = job->bench_case->value, n = value[VB_MATMUL_N], k = value[VB_MATMUL_K];
    enum vb_type type = (enum vb_type)value[VB_MATMUL_TYPE];
    float sum = 0;
    *least = INFINITY;
    for (uint64_t d = 0; d < k; d++) {
        double term = vb_number_get(type, job->data[VB_MATMUL_A], at / n * k + d) *
                      vb_number_get(type, job->data[VB_MATMUL_B], d * n + at % n);
        sum += (float)term;
        *least = fabs(term) < fabs(*least) ? term : *least;
    }
    return sum;
}

static void every_element_matters(const char *assignments, bool exact) {
    struct bench_job host;
    job_start(&host, case_of("matmul/tiled", assignments), exact, true);
    const struct vb_case *bench_case = host.job.bench_case;
    uint64_t count = bench_case->value[VB_MATMUL_M] * bench_case->value[VB_MATMUL_N];
    enum vb_type type = vb_matmul_sum_type(bench_case);
    void *c = host.job.data[VB_MATMUL_C];
    double least;
    for (uint64_t at = 0; at < count; at++)
        vb_number_set(type, c, at, product_element(&host.job, at, &least));
    for (uint64_t at = 0; at < count; at++) {
        float sum = product_element(&host.job, at, &least);
        assert_term_shows(&host.job, type, c, at, sum, least);
    }
    job_end(&host);
}

// The bounds do not depend on m, so two rows stand for a square.
static void matmul_shows_a_term_in_any_element_up_to_512(void **state) {
    (void)state;
    every_element_matters("type=f32,m=2,n=512,k=512", false);
    every_element_matters("type=f16,m=2,n=512,k=512", false);
    every_element_matters("type=f64,m=2,n=512,k=512", false);
}

static void matmul_shows_a_term_in_a_sampled_element_up_to_8192(void **state) {
    (void)state;
    every_element_matters("m=2,n=2,k=8192", false);
}

static void matmul_shows_any_term_on_exact_inputs(void **state) {
    (void)state;
    every_element_matters("m=1,n=512,k=8192", true);
    every_element_matters("m=3,n=3,k=100000", true);
}

static void a_sum_shows_its_smallest_term(void **state) {
    (void)state;
    const char *const cases[] = {"type=f32,n=1Mi", "type=f16,n=1Mi", "type=f64,n=1Mi"};
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct bench_job host;
        job_start(&host, case_of("reduce/shuffle", cases[i]), false, true);
        enum vb_type type = (enum vb_type)host.job.bench_case->value[VB_REDUCE_TYPE];
        double sum = 0, least = INFINITY;
        for (uint64_t at = 0; at < VB_MIB; at++) {
            double term = vb_number_get(type, host.job.data[VB_REDUCE_INPUT], at);
            sum += term;
            least = VB_MIN(least, fabs(term));
        }
        assert_true(least >= 0.5);
        assert_term_shows(&host.job, type == VB_F64 ? VB_F64 : VB_F32, host.job.data[VB_REDUCE_RESULT], 0,
                          sum, least);
        job_end(&host);
    }
}

// Without inputs the reference sum is 0, and the bound depends on the case alone. No term is below 0.5.
static void long_sums_show_a_term(void **state) {
    (void)state;
    const struct {
        const char *bench, *assignments;
        bool exact;
    } cases[] = {
        {"reduce/shuffle", "n=256Mi,finish=pass", false},
        {"reduce/shuffle", "n=64Mi,finish=atomic", false},
        {"reduce/shuffle", "n=256Mi,finish=atomic", true},
        {"reduce/atomic", "n=512Ki", false},
        {"reduce/atomic", "n=4Mi", true},
    };
    for (size_t i = 0; i < VB_COUNT(cases); i++) {
        struct bench_job host;
        job_start(&host, case_of(cases[i].bench, cases[i].assignments), cases[i].exact, false);
        assert_true(host.plan.exact_pass);
        assert_term_shows(&host.job, VB_F32, host.job.data[VB_REDUCE_RESULT], 0, 0, 0.5);
        job_end(&host);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matmul_shows_a_term_in_any_element_up_to_512),
        cmocka_unit_test(matmul_shows_a_term_in_a_sampled_element_up_to_8192),
        cmocka_unit_test(matmul_shows_any_term_on_exact_inputs),
        cmocka_unit_test(a_sum_shows_its_smallest_term),
        cmocka_unit_test(long_sums_show_a_term),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
