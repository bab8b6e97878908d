// What holds for any result. The inputs are seeded, so a failure repeats.
#include "base/random.h"
#include "compare/runs.h"
#include "findings/findings.h"
#include "result/collection.h"
#include "result/json.h"
#include "result_json.h"
#include "scratch.h"

enum { ATTEMPTS = 60, CASES = 8 };

static const char *random_text(uint64_t *random) {
    static const char *const pieces[] = {
        "a",  " ",  "\"", "\\", "\n", "\x1b", "]", "{", "\"cases\": [", "\xc3\xa9", "\xf0\x9f\x99\x82",
        "%s", "1,5"};
    const char *text = "";
    for (uint64_t i = vb_random_below(random, 6); i--;)
        text = scratch_format("%s%s", text, pieces[vb_random_below(random, VB_COUNT(pieces))]);
    return text;
}

static void add_rounds(struct vb_metric *metric, uint64_t *random) {
    double scale = pow(10, (double)vb_random_below(random, 20) - 6), samples[5];
    assert_non_null(metric);
    for (uint64_t round = 1 + vb_random_below(random, 12); round--;) {
        size_t count = 1 + (size_t)vb_random_below(random, VB_COUNT(samples));
        for (size_t i = 0; i < count; i++)
            samples[i] = scale * (1 + (double)vb_random_below(random, 1000000) / 3e7);
        assert_true(vb_metric_add_round(metric, samples, count));
    }
}

// Any two have the same ids.
static struct vb_result random_result(uint64_t *random) {
    struct vb_result result = {.complete = vb_random_below(random, 2)};
    read_header(&result, json_pack("{s{ss}}", "device", "name", random_text(random)));
    result.header.has_traits = true;
    for (size_t i = 0; i < CASES; i++) {
        struct vb_record *record = vb_result_add(&result);
        assert_non_null(record);
        VB_FORMAT(record->id, "memory/latency/bytes=%d", 4096 << 2 * i);
        VB_COPY(record->primary, "execute");
        VB_COPY(record->work_unit, "B");
        record->work = ldexp(12345, 4 * (int)i);
        record->batch = (unsigned)vb_random(random);
        record->status = (enum vb_status)(i % 2 ? vb_random_below(random, VB_STATUS_COUNT) : VB_VERIFIED);
        record->unread = json_pack("{ss}", "unknown", random_text(random));
        if (vb_record_measured(record))
            add_rounds(vb_record_metric(record, "execute", "ns", (enum vb_clock)vb_random_below(random, 2)),
                       random);
        else
            VB_COPY(record->reason, random_text(random));
    }
    return result;
}

static const char *written(const struct vb_result *result) {
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_result_write(result, &text, &error), error);
    const char *kept = scratch_format("%s", text.data);
    vb_text_free(&text);
    return kept;
}

static void assert_same_record(const struct vb_record *a, const struct vb_record *b) {
    assert_string_equal(a->id, b->id);
    assert_string_equal(a->reason, b->reason);
    assert_true(a->status == b->status && a->work == b->work && a->batch == b->batch);
    assert_true(json_equal(details_json(a), details_json(b)));
    assert_int_equal(a->metric_count, b->metric_count);
    for (size_t i = 0; i < a->metric_count; i++) {
        const struct vb_metric *x = &a->metrics[i], *y = &b->metrics[i];
        assert_true(x->clock == y->clock && x->round_count == y->round_count);
        assert_memory_equal(x->round_ends, y->round_ends, x->round_count * sizeof *x->round_ends);
        assert_memory_equal(x->samples, y->samples, x->sample_count * sizeof *x->samples);
    }
}

static void assert_reads_as(const char *path, const struct vb_result *result) {
    struct vb_result whole;
    struct vb_error error;
    assert_ok(vb_result_load(&whole, path, &error), error);
    assert_true(whole.complete == result->complete);
    assert_true(json_equal(header_json(&whole), header_json(result)));
    assert_int_equal(whole.record_count, result->record_count);
    for (size_t i = 0; i < whole.record_count; i++)
        assert_same_record(&whole.records[i], &result->records[i]);
    assert_string_equal(written(&whole), written(result));
    vb_result_free(&whole);
}

// Copies of a run count once.
static size_t count_runs(const char *first, const char *second) {
    struct vb_collection collection;
    struct vb_error error;
    const char *paths[] = {first, second};
    assert_ok(vb_collection_scan(&collection, &(struct vb_strings){paths, 2}, &error), error);
    size_t count = collection.count;
    vb_collection_free(&collection);
    return count;
}

static void a_result_reads_back_whatever_its_layout(void **state) {
    (void)state;
    uint64_t random = 1;
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct vb_result result = random_result(&random);
        const char *text = written(&result);
        scratch_write("ours.json", text, strlen(text));
        assert_int_equal(json_dump_file(scratch_json(text), "sorted.json",
                                        JSON_INDENT(3) | JSON_SORT_KEYS | JSON_REAL_PRECISION(15)),
                         0);
        assert_reads_as("ours.json", &result);
        assert_reads_as("sorted.json", &result);
        assert_int_equal(count_runs("ours.json", "sorted.json"), 1);
        if (attempt > 0)
            assert_int_equal(count_runs("ours.json", "last.json"), 2);
        scratch_write("last.json", text, strlen(text));
        vb_result_free(&result);
    }
}

static void deriving_findings_again_changes_nothing(void **state) {
    (void)state;
    uint64_t random = 2;
    size_t findings = 0;
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct vb_result result = random_result(&random);
        vb_findings_derive(&result);
        const char *once = written(&result);
        vb_findings_derive(&result);
        assert_string_equal(written(&result), once);
        findings += result.header.findings.count;
        vb_result_free(&result);
    }
    assert_true(findings > 0);
}

static struct vb_comparison compared(const struct vb_result *old, const struct vb_result *new) {
    struct vb_comparison comparison = {0};
    struct vb_error error;
    assert_ok(vb_compare_runs(&comparison, old, new, &(struct vb_strings){0}, 0.03, &error), error);
    assert_int_equal(comparison.count, CASES);
    return comparison;
}

static void reverse_cases(struct vb_result *result) {
    for (size_t i = 0; i < CASES / 2; i++) {
        struct vb_record kept = result->records[i];
        result->records[i] = result->records[CASES - 1 - i];
        result->records[CASES - 1 - i] = kept;
    }
}

static size_t assert_mirrored(const struct vb_judgement *forth, const struct vb_comparison *back) {
    const struct vb_judgement *other = back->list;
    while (strcmp(other->id, forth->id))
        other++;
    assert_int_equal(forth->verdict == VB_SLOWER, other->verdict == VB_FASTER);
    assert_int_equal(forth->verdict == VB_FASTER, other->verdict == VB_SLOWER);
    assert_near(forth->ratio * other->ratio, forth->ratio > 0, 1e-9);
    return forth->verdict == VB_SLOWER;
}

static void comparing_ignores_the_order_of_cases_and_mirrors_when_the_runs_swap(void **state) {
    (void)state;
    uint64_t random = 3;
    size_t slower = 0;
    for (size_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct vb_result a = random_result(&random), b = random_result(&random);
        struct vb_comparison forth = compared(&a, &b), back = compared(&b, &a), itself = compared(&a, &a);
        reverse_cases(&b);
        struct vb_comparison reversed = compared(&a, &b);
        assert_int_equal(vb_comparison_tally(&itself).regressions, 0);
        for (size_t i = 0; i < CASES; i++) {
            assert_string_equal(reversed.list[i].id, forth.list[i].id);
            assert_int_equal(reversed.list[i].verdict, forth.list[i].verdict);
            slower += assert_mirrored(&forth.list[i], &back);
        }
        vb_comparison_free(&forth);
        vb_comparison_free(&back);
        vb_comparison_free(&itself);
        vb_comparison_free(&reversed);
        vb_result_free(&a);
        vb_result_free(&b);
    }
    assert_true(slower > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_result_reads_back_whatever_its_layout),
        scratch_test(deriving_findings_again_changes_nothing),
        scratch_test(comparing_ignores_the_order_of_cases_and_mirrors_when_the_runs_swap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
