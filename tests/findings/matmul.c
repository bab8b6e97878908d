#include "constructed.h"

#define TOKENS "tokens_per_second"
#define Q4_DOT "matmul/quantized/type=q4,method=dot,m=245760,n=1,k=4096"

// The bytes of the large default cases.
#define Q4_BYTES 566231040.0
#define Q8_BYTES 570425344.0

static void make_product(const char *axes, double bytes, double rate, double spread) {
    make_case(bytes, "matmul/quantized/%s,k=4096", axes);
    make_time("execute", bytes / rate * VB_SECOND, spread);
}

static void make_read(double bytes, double rate) {
    make_case(bytes, "memory/read/bytes=%.0f", bytes);
    make_time("execute", bytes / rate * VB_SECOND, 0.01);
}

// 7 billion weights take 3.9375 GB in 4 bits, and 7.4375 GB in 8.
static void the_faster_method_gives_the_bound(void **state) {
    (void)state;
    make_product("type=q4,method=float,m=245760,n=1", Q4_BYTES, 700e9, 0.01);
    make_product("type=q4,method=dot,m=245760,n=1", Q4_BYTES, 787.5e9, 0.02);
    make_product("type=q8,method=float,m=131072,n=1", Q8_BYTES, 595e9, 0.01);
    assert_near(finding_value(TOKENS), 200, 1e-3);
    assert_answer(TOKENS, "At most 200 tokens/s in 4 bits.");
    assert_string_equal(finding_text(TOKENS),
                        "A model of 7 billion 4-bit weights reads 3.94 GB for each token. With integer dot "
                        "products, the kernel reads 566 MB in 719 us (+-1.0%), which is 788 GB/s, or 200 "
                        "tokens/s. This is a bound and not a prediction: it leaves out attention and the "
                        "launches between layers, and assumes that the model fits in device memory.");
    assert_true(finding_cites(TOKENS, Q4_DOT));
    assert_answer(TOKENS "/q8", "At most 80.0 tokens/s in 8 bits.");
    assert_contains(finding_text(TOKENS "/q8"), "float arithmetic");
    assert_null(finding(TOKENS "/batch"));
}

static void a_rate_from_a_cache_never_counts(void **state) {
    (void)state;
    make_product("type=q4,method=dot,m=448,n=1", 1032192, 5000e9, 0.01);
    make_product("type=q4,method=dot,m=131072,n=1", 301989888, 2000e9, 0.01);
    assert_no_value(
        TOKENS, "it needs 512 MiB of weights, so that no cache holds them, and the largest case had 288 MiB");
    make_product("type=q4,method=float,m=245760,n=1", Q4_BYTES, 393.75e9, 0.01);
    assert_near(finding_value(TOKENS), 100, 1e-3);
}

static void several_vectors_count_together_and_only_in_their_own_finding(void **state) {
    (void)state;
    make_product("type=q4,method=dot,m=245760,n=4", Q4_BYTES, 787.5e9, 0.01);
    make_product("type=q4,method=dot,m=245760,n=8", Q4_BYTES, 590.625e9, 0.01);
    assert_null(finding(TOKENS));
    assert_near(finding_value(TOKENS "/batch"), 1200, 1e-3);
    assert_answer(TOKENS "/batch", "At most 1200 tokens/s for 8 sequences.");
}

static void the_read_rate_beyond_the_caches_is_given_beside_it(void **state) {
    (void)state;
    make_read(64 * VB_MIB, 3000e9);
    make_read(VB_GIB, 984.375e9);
    assert_null(finding(TOKENS));
    make_product("type=q4,method=dot,m=245760,n=1", Q4_BYTES, 787.5e9, 0.01);
    assert_contains(finding_text(TOKENS), "At the rate of memory/read, the bound would be 250 tokens/s.");
    assert_true(finding_cites(TOKENS, "memory/read/bytes=1073741824"));
}

static void a_skip_gives_its_reason(void **state) {
    (void)state;
    make_product("type=q4,method=dot,m=448,n=1", 1032192, 5e9, 0.01);
    make_skip(Q4_DOT, "not enough memory");
    made.records[1].work = Q4_BYTES;
    assert_no_value(TOKENS, Q4_DOT " was skipped: not enough memory");
}

static void a_vague_time_is_no_bound(void **state) {
    (void)state;
    make_product("type=q4,method=dot,m=245760,n=1", Q4_BYTES, 787.5e9, 1.2);
    assert_too_noisy(TOKENS);
}

static void a_slow_device_does_not_get_zero(void **state) {
    (void)state;
    make_product("type=q4,method=dot,m=245760,n=1", Q4_BYTES, 15.75e6, 0.01);
    assert_answer(TOKENS, "At most 0.00400 tokens/s in 4 bits.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        made_test(the_faster_method_gives_the_bound),
        made_test(a_rate_from_a_cache_never_counts),
        made_test(several_vectors_count_together_and_only_in_their_own_finding),
        made_test(the_read_rate_beyond_the_caches_is_given_beside_it),
        made_test(a_skip_gives_its_reason),
        made_test(a_vague_time_is_no_bound),
        made_test(a_slow_device_does_not_get_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
