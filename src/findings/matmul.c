// tokens_per_second: the most that a language model could generate, from the rate at which matmul/quantized
// reads its weights.
#include "findings/finding.h"

#include <math.h>

// To generate a token, a dense model reads each of its weights once.
#define MODEL_WEIGHTS 7e9

enum { ONE_IN_Q4, ONE_IN_Q8, SEVERAL_IN_Q4 };

static const struct token_question {
    const char *cases;
    unsigned bits;
    bool several; // it is about more than one vector
} token_questions[] = {
    [ONE_IN_Q4] = {"matmul/quantized/type=q4,n=1,*", 4},
    [ONE_IN_Q8] = {"matmul/quantized/type=q8,n=1,*", 8},
    [SEVERAL_IN_Q4] = {"matmul/quantized/type=q4,*", 4, true},
};

// Each block of 32 weights also has a scale of 16 bits.
static double model_bytes(unsigned bits) {
    return MODEL_WEIGHTS * (bits + 0.5) / 8;
}

// Returns the tokens a second of all the case's vectors together.
static double token_rate(const struct vb_record *record, unsigned bits) {
    return vb_record_rate(record) / model_bytes(bits) * (double)vb_id_number(record->id, "n");
}

static struct vb_word show_tokens(double rate) {
    struct vb_word word;
    VB_FORMAT(word.text, rate < 99.95 ? "%#.3g tokens/s" : "%.0f tokens/s", rate);
    return word;
}

// Returns the fastest case whose weights are beyond every cache. If there is none, the gap says why.
static const struct vb_record *fastest_case(struct vb_finding_draft *finding,
                                            const struct token_question *question) {
    const struct vb_record *best = NULL, *unmeasured = NULL, *small = NULL;
    for (size_t i = 0; i < finding->result->record_count; i++) {
        const struct vb_record *record = &finding->result->records[i];
        if (!vb_id_selects(record->id, question->cases) ||
            (vb_id_number(record->id, "n") > 1) != question->several)
            continue;
        if (record->work < VB_BEYOND_CACHES)
            small = small && small->work >= record->work ? small : record;
        else if (!vb_record_measured(record) || vb_record_rate(record) <= 0)
            unmeasured = unmeasured ? unmeasured : record;
        else if (!best || token_rate(record, question->bits) > token_rate(best, question->bits))
            best = record;
    }
    if (best)
        return best;
    if (unmeasured) {
        vb_finding_case(finding, "%s", unmeasured->id); // this gives the reason for a skip or a failure
        vb_finding_gap(finding, "%s has no rate", unmeasured->id);
    } else if (small) {
        vb_finding_cite(finding, small);
        vb_finding_gap(
            finding,
            "it needs %s of weights, so that no cache holds them, and the largest case had %s. Run "
            "matmul/quantized at its default sizes, without --quick",
            vb_show_bytes(VB_BEYOND_CACHES).text, vb_show_bytes((uint64_t)fmax(small->work, 0)).text);
    }
    return NULL;
}

// A better kernel could be faster than this one, but it would still have to read the weights.
static void describe_read_limit(struct vb_finding_draft *finding, unsigned bits) {
    const struct vb_record *best = NULL;
    for (const struct vb_record *record = NULL; (record = vb_finding_next(finding, "memory/read/*", record));)
        if (record->work >= VB_BEYOND_CACHES && vb_record_rate(record) > (best ? vb_record_rate(best) : 0))
            best = record;
    if (!best)
        return;
    vb_finding_cite(finding, best);
    vb_finding_write(finding, " At the rate of memory/read, the bound would be %s.",
                     show_tokens(vb_record_rate(best) / model_bytes(bits)).text);
}

static void answer_tokens(struct vb_finding_draft *finding) {
    const struct token_question *question = &token_questions[finding->variant];
    const struct vb_record *record = fastest_case(finding, question);
    if (!record)
        return;
    struct vb_figure time = vb_finding_figure(finding, record, NULL);
    double rate = token_rate(record, question->bits);
    struct vb_word tokens = show_tokens(rate);
    vb_finding_value(finding, rate, "tokens/s");
    bool dot = vb_id_selects(record->id, "matmul/quantized/method=dot,*");
    vb_finding_write(finding,
                     "A model of 7 billion %u-bit weights reads %s for each token. With %s, the kernel reads "
                     "%s in %s, which is %s, or %s",
                     question->bits, vb_show_si(model_bytes(question->bits), "B").text,
                     dot ? "integer dot products" : "float arithmetic", vb_show_si(record->work, "B").text,
                     vb_show_figure(time).text, vb_show_si(vb_record_rate(record), "B/s").text, tokens.text);
    if (question->several) {
        struct vb_word vectors = vb_id_axis(record->id, "n");
        vb_finding_answer(finding, "At most %s for %s sequences.", tokens.text, vectors.text);
        vb_finding_write(finding, " in all for %s sequences, which share each read", vectors.text);
    } else {
        vb_finding_answer(finding, "At most %s in %u bits.", tokens.text, question->bits);
    }
    vb_finding_doubt_if_vague(finding, time);
    vb_finding_write(finding, ". This is a bound and not a prediction: it leaves out attention and the "
                              "launches between layers, and assumes that the model fits in device memory.");
    if (!question->several)
        describe_read_limit(finding, question->bits);
}

const struct vb_question vb_matmul_questions[] = {
    {"tokens_per_second", "How fast could a 7B model run?", answer_tokens, ONE_IN_Q4,
     .title = "Bound for a 7B model in q4"},
    {"tokens_per_second/q8", "How fast is a 7B model in q8?", answer_tokens, ONE_IN_Q8},
    {"tokens_per_second/batch", "How fast is a batched 7B model?", answer_tokens, SEVERAL_IN_Q4},
    {0},
};
