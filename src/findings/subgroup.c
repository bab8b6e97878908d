#include "findings/pair.h"

#define BY_FLOAT "subgroup/cosine/scale=f32,"

static const struct {
    const char *name, *words;
} exchanges[] = {
    {"shuffle", "a shuffle"},
    {"broadcast", "a broadcast"},
    {"ballot", "a ballot"},
    {"add", "a subgroup add"},
    {"shared", "shared memory within a subgroup"},
    {"barrier", "shared memory with a barrier"},
};

static struct vb_word invocations(const struct vb_record *record) {
    return vb_show_count(vb_id_number(record->id, "n"));
}

static void answer_promotion(struct vb_finding_draft *finding) {
    struct vb_case_pair pair = vb_finding_pair(finding, BY_FLOAT "*", "scale", "f64");
    if (!pair.base)
        return;
    vb_finding_write(
        finding,
        "In %s invocations, %s cosines and five shuffle steps take %s when each step is scaled by "
        "0.001 as a float. With 0.001 as a double they take %s: %s.",
        invocations(pair.base).text, vb_show_count(vb_id_number(pair.base->id, "chain")).text,
        pair.base_time.text, pair.other_time.text, pair.change.text);
    if (vb_figure_is_less(vb_record_figure(pair.base, NULL), vb_record_figure(pair.other, NULL)))
        vb_finding_write(finding, " In C and CUDA, write 0.001f; in GLSL, 0.001 is a float already.");
}

static void answer_float(struct vb_finding_draft *finding) {
    struct vb_case_pair pair = vb_finding_pair(finding, "subgroup/cosine/scale=none,*", "scale", "f32");
    if (pair.base)
        vb_finding_write(
            finding, "With no multiply, %s invocations take %s. Scaled by a float they take %s: %s.",
            invocations(pair.base).text, pair.base_time.text, pair.other_time.text, pair.change.text);
}

static void answer_conversions(struct vb_finding_draft *finding) {
    struct vb_case_pair pair = vb_finding_pair(finding, BY_FLOAT "*", "scale", "convert");
    if (!pair.base)
        return;
    vb_finding_write(finding,
                     "With the conversions to double and back but no fp64 multiply, %s invocations take %s, "
                     "against %s with floats alone: %s.",
                     invocations(pair.base).text, pair.other_time.text, pair.base_time.text,
                     pair.change.text);
    const struct vb_record *doubles = vb_finding_counterpart(finding, pair.base, "scale", "f64");
    struct vb_figure full = vb_finding_figure(finding, doubles, NULL);
    if (full.rounds)
        vb_finding_write(
            finding, " With the fp64 multiply too they take %s; against the conversions, that is %s.",
            vb_show_figure(full).text, vb_show_change(full, vb_record_figure(pair.other, NULL)).text);
}

// Returns whether the pair was measured.
static bool describe_lanes(struct vb_finding_draft *finding, const char *selector, const char *atomic) {
    struct vb_case_pair pair = vb_finding_pair(finding, selector, "lanes", "all");
    if (pair.base)
        vb_finding_write(finding,
                         "%sWith %s atomic from one elected lane, %s invocations take %s, and with one from "
                         "every lane %s: %s.",
                         finding->text.length ? " " : "", atomic, invocations(pair.base).text,
                         pair.base_time.text, pair.other_time.text, pair.change.text);
    return pair.base != NULL;
}

// Compilers often merge a subgroup's integer atomics, and seldom its float ones, so both are reported.
static void answer_lanes(struct vb_finding_draft *finding) {
    bool floats = describe_lanes(finding, "subgroup/cosine/*,type=f32,lanes=elected,*", "a float");
    bool integers = describe_lanes(finding, "subgroup/cosine/*,type=u32,lanes=elected,*", "an integer");
    if (!floats && integers)
        vb_finding_write(finding, " Float atomics are not measured: %s.", finding->gap);
}

static void describe_gap(struct vb_finding_draft *finding) {
    if (finding->gap[0])
        vb_finding_write(finding, " Not all are measured: %s.", finding->gap);
}

static void answer_latency(struct vb_finding_draft *finding) {
    struct vb_figure steps[VB_COUNT(exchanges)] = {0};
    for (size_t i = 0; i < VB_COUNT(exchanges); i++) {
        char selector[VB_ID_SIZE];
        VB_FORMAT(selector, "subgroup/latency/op=%s,*", exchanges[i].name);
        const struct vb_record *record = vb_finding_largest(finding, selector);
        if (!record)
            continue;
        steps[i] = vb_time_per_step(record);
        vb_finding_write(finding, "%s %s by %s",
                         finding->text.length ? "," : "A dependent step between lanes takes",
                         vb_show_figure(steps[i]).text, exchanges[i].words);
    }
    const struct vb_figure shuffle = steps[0], barrier = steps[VB_COUNT(steps) - 1];
    if (finding->text.length) {
        vb_finding_write(finding, ".");
        if (shuffle.rounds && barrier.rounds)
            vb_finding_write(finding, " Against the shuffle, the step with a barrier is %s.",
                             vb_show_change(barrier, shuffle).text);
        describe_gap(finding);
    }
    if (shuffle.rounds) {
        vb_finding_value(finding, shuffle.median, "ns");
        vb_finding_answer_time(finding, shuffle, "for each dependent step");
    }
}

// The operations are compared at one size. Otherwise those that ran only at a small one would look worse.
static void answer_throughput(struct vb_finding_draft *finding) {
    static const char shuffles[] = "subgroup/throughput/op=shuffle,*";
    const struct vb_record *base = vb_finding_base(finding, shuffles, "op", "barrier");
    if (base) {
        vb_finding_value(finding, vb_record_rate(base), "OP/s");
        vb_finding_answer(finding, "They run at %s.", vb_show_si(vb_record_rate(base), "OP/s").text);
        vb_finding_doubt_if_vague(finding, vb_record_figure(base, NULL));
        vb_finding_write(finding, "In %s invocations, lanes get values at", invocations(base).text);
        struct vb_figure last = {0};
        for (size_t i = 0; i < VB_COUNT(exchanges); i++) {
            const struct vb_record *record = vb_finding_counterpart(finding, base, "op", exchanges[i].name);
            last = vb_finding_figure(finding, record, NULL);
            if (record)
                vb_finding_write(finding, "%s %s by %s", i ? "," : "",
                                 vb_show_si(vb_record_rate(record), "OP/s").text, exchanges[i].words);
        }
        vb_finding_write(finding, ".");
        if (last.rounds)
            vb_finding_write(finding, " Against the shuffles, the time with barriers is %s.",
                             vb_show_change(last, vb_record_figure(base, NULL)).text);
        describe_gap(finding);
    }
}

const struct vb_question vb_subgroup_questions[] = {
    {"fp64_promotion", "What does a stray double cost?", answer_promotion, .title = "Cost of a stray double"},
    {"fp64_promotion/float", "What does a float multiply cost?", answer_float},
    {"fp64_promotion/conversions", "What do the conversions cost?", answer_conversions},
    {"fp64_promotion/atomic", "What if all lanes do the atomic?", answer_lanes},
    {"subgroup_ops", "What does a shuffle cost?", answer_latency, .title = "One shuffle step"},
    {"subgroup_ops/throughput", "How fast are many shuffles?", answer_throughput},
    {0},
};
