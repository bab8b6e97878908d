#include "runs.h"

#include <sys/stat.h>

static const char *either(const char *text, const char *fallback) {
    return text ? text : fallback;
}

static int rounds_of(struct run run) {
    return run.rounds ? run.rounds : 12;
}

void run_add_case(json_t *result, struct run run, const char *id, double ns, const char *unit) {
    json_t *rounds = json_array();
    // Half the rounds are low and half high, so the quartiles are those two values.
    for (int i = 0; i < rounds_of(run); i++)
        json_array_append_new(rounds, json_pack("[f]", ns / (run.speed > 0 ? run.speed : 1) *
                                                           (1 + (i % 2 - 0.5) * run.spread)));
    json_array_append_new(json_object_get(result, "cases"),
                          json_pack("{ss si ss s{sf ss} ss s{s{ss ss so}}}", "id", id, "revision", 1,
                                    "status", "verified", "work", "value", 1e9, "unit", unit, "primary",
                                    "execute", "metrics", "execute", "unit", "ns", "clock", "device",
                                    "rounds", rounds));
}

json_t *run_make(struct run run) {
    static const char *const others[] = {"startup", "pipeline", "dispatch", "offload",
                                         "reduce",  "subgroup", "atomic",   "scaling"};
    const char *words = either(run.words, "the device lacks shaderFloat64");
    json_t *result = json_pack(
        "{si sb ss s{si sb} s{ss ss ss ss} s[{ss sf ss ss} {ss ss}] s[{ss si ss ss}]}", "format", 1,
        "complete", !run.interrupted, "started", scratch_format("2026-01-%02dT12:00:00Z", run.day + 1),
        "sampling", "rounds", rounds_of(run), "cold_cache", run.cold, "device", "name",
        either(run.name, "Card"), "vendor", either(run.vendor, "NVIDIA"), "type",
        either(run.type, "discrete"), "driver", either(run.driver, "one"), "findings", "id", "first_call",
        "value", 25e6, "unit", "ns", "text", "It took a while.", "id", "second_queue", "text", words, "cases",
        "id", SKIPPED_CASE, "revision", 1, "status", "skipped", "reason", words);
    assert_non_null(result);
    json_t *filters = run.filtered ? json_pack("[sss]", "memory", "alu", "matmul") : json_array();
    if (run.old_file)
        json_decref(filters);
    else
        json_object_set_new(result, "selection", json_pack("{so s[]}", "filters", filters, "sets"));
    run_add_case(result, run, READ_CASE, 10e6, "B");
    run_add_case(result, run, FMA_CASE, 1e6, "FLOP");
    run_add_case(result, run, MATMUL_CASE, 4e6, "FLOP");
    for (size_t i = 0; !run.filtered && i < VB_COUNT(others); i++)
        run_add_case(result, run, scratch_format("%s/other", others[i]), 900 * (double)(1U << (3 * i)), "OP");
    return result;
}

void run_save(json_t *result) {
    mkdir("runs", 0700);
    assert_int_equal(json_dump_file(result, scratch_format("runs/%zu.json", scratch_glob("runs/*", NULL)), 0),
                     0);
    json_decref(result);
}

const char *run_report(const char *out) {
    assert_status(run_vkbench("report", "runs", "--out", out), 0);
    return scratch_read(out, NULL);
}
