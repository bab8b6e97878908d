#include "runner/paired/ab_shaders.h"

#include "compare/outputs.h"
#include "runner/paired/reference.h"
#include "runner/paired/sampler.h"

#include <stdlib.h>
#include <string.h>

// What the check of one pair holds while the sides run.
struct agreement {
    struct vb_reference reference; // side A's job; it has no job if the pair is not checked
    struct vb_record failed;       // of side A, if that failed while its outputs were read
};

struct shader_comparison {
    struct vb_ab_shaders *shaders;
    struct vb_ab *ab;
    struct agreement *agreements; // one for each pair
    struct vb_record **kept;      // for side A
    bool noted_tolerance;
};

static void add_pair(struct vb_ab_shaders *shaders, const struct vb_shader_job *a,
                     const struct vb_shader_job *b) {
    shaders->jobs[0][shaders->count] = *a;
    shaders->jobs[1][shaders->count] = *b;
    shaders->count++;
}

// Pairs the `count` variants of one point, among which those of the old file come first.
static bool pair_point(struct vb_ab_shaders *shaders, const struct vb_shader_job *variants,
                       const size_t *operands, size_t count, struct vb_strings files,
                       struct vb_error *error) {
    size_t old_count = 0;
    while (old_count < count && operands[old_count] == 0)
        old_count++;
    size_t new_count = count - old_count;
    if (!old_count || !new_count)
        return vb_fail(error, VB_ERR_USAGE,
                       "%s has no counterpart in %.400s; both files need the same parameters", variants->id,
                       files.list[old_count ? 1 : 0]);
    if (old_count != 1 && old_count != new_count)
        return vb_fail(error, VB_ERR_USAGE,
                       "%.300s has %zu variants and %.300s has %zu, so they cannot be paired; give the old "
                       "file one variant, or give both the same number",
                       files.list[0], old_count, files.list[1], new_count);
    for (size_t i = 0; i < new_count; i++)
        add_pair(shaders, &variants[old_count == 1 ? 0 : i], &variants[old_count + i]);
    return true;
}

bool vb_ab_shaders_pair(struct vb_ab_shaders *shaders, struct vb_ab *ab, const struct vb_custom *custom,
                        struct vb_strings files, struct vb_error *error) {
    *shaders = (struct vb_ab_shaders){
        .jobs = {calloc(custom->count, sizeof *custom->variants),
                 calloc(custom->count, sizeof *custom->variants)},
        .has_two_files = files.count == 2,
    };
    if (!shaders->jobs[0] || !shaders->jobs[1])
        return vb_fail_memory(error);
    if (custom->dump_count)
        vb_text_add(&ab->sides[0].notes, "ab writes no dumps; `vkbench shader` does\n");
    for (size_t first = 0, count; first < custom->count; first += count) {
        const struct vb_shader_job *variants = &custom->variants[first];
        count = shaders->has_two_files ? vb_variants_of_point(variants, custom->count - first) : 1;
        if (!shaders->has_two_files)
            add_pair(shaders, variants, variants);
        else if (!pair_point(shaders, variants, &custom->operands[first], count, files, error))
            return false;
    }
    for (size_t side = 0; side < 2; side++)
        if (!vb_shader_job_cases_create(&shaders->made[side], shaders->jobs[side], shaders->count,
                                        &ab->sides[side].settings, error))
            return false;
    return true;
}

static bool has_tolerance(const struct vb_shader_job *job) {
    for (uint32_t i = 0; i < job->resource_count; i++) {
        const struct vb_resource *resource = &job->resources[i];
        if (!resource->expected.data &&
            (resource->tolerance.relative > 0 || resource->tolerance.absolute > 0))
            return true;
    }
    return false;
}

// Reads what side A writes, and makes side B expect that. Returns false only if nothing more can run.
static bool expect_agreement(struct shader_comparison *state, size_t index, struct vb_error *error) {
    struct vb_ab_shaders *shaders = state->shaders;
    struct vb_run *run = &state->ab->sides[0];
    struct agreement *agreement = &state->agreements[index];
    struct vb_reference *reference = &agreement->reference;
    struct vb_shader_job *a = &shaders->jobs[0][index], *b = &shaders->jobs[1][index];
    if (!shaders->has_two_files && !has_tolerance(a))
        return true;
    *reference = (struct vb_reference){a, &shaders->made[0].cases.list[index]};
    vb_reference_want(reference, a);
    vb_reference_want(reference, b);
    vb_run_report(
        run, &(struct vb_progress){.id = a->id, .stage = "reading side A's output", .total = shaders->count});
    if (vb_reference_take(reference, run, error) && vb_reference_check(reference, run, error)) {
        vb_reference_expect(reference, b);
        return true;
    }
    if (vb_ends_run(error))
        return vb_blame_side(0, error);
    // Side A is not run again, since it might then pass, and be compared with a side that nothing has
    // checked.
    struct vb_error fault = *error;
    if (!vb_case_record(reference->bench_case, &agreement->failed, error))
        return false;
    vb_record_set_fault(&agreement->failed, &fault);
    state->kept[index] = &agreement->failed;
    return true;
}

static void note_warnings(struct vb_ab *ab, size_t index) {
    for (size_t side = 0; side < 2; side++) {
        const struct vb_record *record = &ab->sides[side].result.records[index];
        for (size_t i = 0; i < record->details.warnings.count; i++)
            vb_text_add(&ab->sides[side].notes, "side %c, %s: %s\n", side ? 'B' : 'A', record->id,
                        record->details.warnings.list[i]);
    }
}

static void note_unshared_outputs(struct vb_ab_shaders *shaders, struct vb_ab *ab, size_t index) {
    const struct vb_shader_job *a = &shaders->jobs[0][index];
    struct vb_shader_job *b = &shaders->jobs[1][index];
    for (uint32_t i = 0; i < a->resource_count; i++)
        if (vb_resource_is_output(&a->resources[i]) && !vb_job_resource(b, a->resources[i].name))
            vb_text_add(&ab->sides[1].notes,
                        "%s does not use buffer %s, which %s may write, so that was not compared\n", b->id,
                        a->resources[i].name, a->id);
}

static void review(void *context, size_t index, struct vb_judgement *judgement) {
    struct shader_comparison *state = context;
    struct vb_ab *ab = state->ab;
    const struct vb_record *a = &ab->sides[0].result.records[index], *b = &ab->sides[1].result.records[index];
    const struct vb_reference *reference = &state->agreements[index].reference;
    note_warnings(ab, index);
    if (!reference->job) {
        vb_judge_outputs(judgement, a, b);
        return;
    }
    note_unshared_outputs(state->shaders, ab, index);
    if (b->status == VB_WRONG && !state->noted_tolerance &&
        vb_reference_is_exact(reference, &state->shaders->jobs[1][index])) {
        vb_text_add(&ab->sides[1].notes,
                    "the sides' floats had to be equal; if they may round differently, give --tolerance\n");
        state->noted_tolerance = true;
    }
    // A gate must not pass a new shader that nothing has checked.
    if (state->shaders->has_two_files && b->status == VB_UNCHECKED && judgement->verdict != VB_INCOMPARABLE) {
        bool shares_output = vb_shader_job_expects(&state->shaders->jobs[1][index]);
        vb_judgement_reset(judgement, VB_INCOMPARABLE);
        VB_FORMAT(judgement->reason, "nothing shows that the sides agree: %s",
                  shares_output && b->details.warnings.count ? b->details.warnings.list[0]
                                                             : "they share no output");
        ab->faults++;
    }
}

bool vb_ab_shaders_compare(struct vb_ab_shaders *shaders, struct vb_ab *ab, struct vb_comparison *comparison,
                           struct vb_error *error) {
    struct shader_comparison state = {
        .shaders = shaders,
        .ab = ab,
        .agreements = calloc(shaders->count, sizeof *state.agreements),
        .kept = calloc(shaders->count, sizeof(struct vb_record *)),
    };
    bool ok = (state.agreements && state.kept) || vb_fail_memory(error);
    for (size_t i = 0; ok && i < shaders->count; i++)
        ok = expect_agreement(&state, i, error);
    const struct vb_ab_cases cases = {{&shaders->made[0].cases, &shaders->made[1].cases}, review, &state};
    ab->sides[0].kept = state.kept;
    ok = ok && vb_ab_compare_sides(ab, &cases, comparison, error);
    ab->sides[0].kept = NULL;
    for (size_t i = 0; state.agreements && i < shaders->count; i++) {
        vb_reference_free(&state.agreements[i].reference);
        vb_record_free(&state.agreements[i].failed);
    }
    free(state.agreements);
    free(state.kept);
    return ok;
}

void vb_ab_shaders_free(struct vb_ab_shaders *shaders) {
    for (size_t side = 0; side < 2; side++) {
        vb_shader_job_cases_free(&shaders->made[side]);
        free(shaders->jobs[side]);
    }
    *shaders = (struct vb_ab_shaders){0};
}
