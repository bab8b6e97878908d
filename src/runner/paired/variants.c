#include "runner/paired/variants.h"

#include "runner/paired/bounds.h"
#include "runner/paired/reference.h"

#include <stdlib.h>
#include <string.h>

// The variants of one point of the parameters are adjacent, and are checked against one of them.
struct variant_group {
    size_t first, end;
    size_t chosen; // the variant being tried, and at last the one that the others must match; `end` for none
    struct vb_reference reference;
};

struct variant_run {
    struct vb_run *run;
    struct vb_custom *custom;
    const struct vb_cases *cases;
    struct vb_shader_job *originals; // the variants as the user gave them, before they expect any outputs
    struct variant_group *groups;
    size_t group_count;
    // A variant that fails before its case runs gets its record here, and is not run again. So one that never
    // ends is not waited for twice, and one whose dump is missing has no figure.
    struct vb_record *failed;
    struct vb_record **kept; // points to those that are in use
};

// Gives a variant the error as its result. Returns false if the trouble is not the variant's, and ends the
// run.
static bool keep_fault(struct variant_run *job, size_t variant, struct vb_error *error) {
    struct vb_error fault = *error;
    if (vb_ends_run(error) || !vb_case_record(&job->cases->list[variant], &job->failed[variant], error))
        return false;
    vb_record_set_fault(&job->failed[variant], &fault);
    job->kept[variant] = &job->failed[variant];
    return true;
}

static bool check_bounds(struct variant_run *job, struct vb_error *error) {
    for (size_t i = 0; i < job->custom->count; i++) {
        const struct vb_shader_job *variant = &job->custom->variants[i];
        vb_run_report(job->run, &(struct vb_progress){.id = variant->id,
                                                      .stage = "checking bounds",
                                                      .total = job->custom->count});
        if (!vb_bounds_check(job->run, variant, error) && !keep_fault(job, i, error))
            return false;
    }
    return true;
}

static bool is_dump_of(const struct variant_run *job, const struct variant_group *group, size_t dump) {
    return job->custom->dumps[dump].point == job->custom->variants[group->first].point;
}

static bool has_dumps(const struct variant_run *job, const struct variant_group *group) {
    for (size_t i = 0; i < job->custom->dump_count; i++)
        if (is_dump_of(job, group, i))
            return true;
    return false;
}

static bool take_outputs(struct variant_run *job, struct variant_group *group, struct vb_error *error) {
    struct vb_reference *reference = &group->reference;
    struct vb_shader_job *variant = &job->custom->variants[group->chosen];
    vb_reference_free(reference);
    *reference = (struct vb_reference){variant, &job->cases->list[group->chosen]};
    for (size_t i = group->first; group->end - group->first > 1 && i < group->end; i++)
        vb_reference_want(reference, &job->custom->variants[i]);
    for (size_t i = 0; group->chosen == group->first && i < job->custom->dump_count; i++) {
        const struct vb_resource *resource = vb_job_resource(variant, job->custom->dumps[i].resource);
        if (resource && is_dump_of(job, group, i))
            reference->wanted[resource - variant->resources] = true;
    }
    vb_run_report(
        job->run,
        &(struct vb_progress){.id = variant->id, .stage = "reading its output", .total = job->cases->count});
    return vb_reference_take(reference, job->run, error);
}

static bool write_dumps(const struct variant_run *job, const struct variant_group *group,
                        struct vb_error *error) {
    struct vb_shader_job *first = &job->custom->variants[group->first];
    for (size_t i = 0; i < job->custom->dump_count; i++) {
        if (!is_dump_of(job, group, i))
            continue;
        const struct vb_dump *dump = &job->custom->dumps[i];
        const struct vb_resource *resource = vb_job_resource(first, dump->resource);
        if (!resource)
            return vb_fail(error, VB_ERR_USAGE, "%s has no %s to dump", first->id, dump->resource);
        if (!vb_contents_write(resource, group->reference.outputs[resource - first->resources], dump->path,
                               error))
            return false;
    }
    return true;
}

static void note_no_dump(const struct variant_run *job, const struct variant_group *group,
                         const char *reason) {
    if (group->chosen == group->first && has_dumps(job, group))
        vb_text_add(&job->run->notes, "nothing was dumped, because %s did not run: %s\n",
                    job->custom->variants[group->first].id, reason);
}

// Writes the dumps, and finds the first sound variant.
static bool choose_reference(struct variant_run *job, struct variant_group *group, struct vb_error *error) {
    bool is_alone = group->end - group->first == 1;
    for (; group->chosen < group->end; group->chosen++) {
        if (job->kept[group->chosen]) {
            note_no_dump(job, group, job->kept[group->chosen]->reason);
            continue;
        }
        bool ran = take_outputs(job, group, error);
        if (ran && group->chosen == group->first && !write_dumps(job, group, error))
            return false;
        if (ran && (is_alone || vb_reference_check(&group->reference, job->run, error)))
            return true;
        if (!ran)
            note_no_dump(job, group, error->message);
        bool will_recur = error->code == VB_ERR_WRONG || error->code == VB_ERR_SKIP; // when its case runs
        if (!will_recur && !keep_fault(job, group->chosen, error))
            return false;
    }
    return true;
}

static bool prepare_group(struct variant_run *job, struct variant_group *group, struct vb_error *error) {
    bool is_alone = group->end - group->first == 1;
    if (is_alone && !has_dumps(job, group))
        return true;
    if (!choose_reference(job, group, error))
        return false;
    if (is_alone || group->chosen == group->end) {
        vb_reference_free(&group->reference);
        return true;
    }
    if (group->chosen != group->first)
        vb_text_add(&job->run->notes, "the first variant is wrong or did not run, so %s is the reference\n",
                    group->reference.job->id);
    for (size_t i = group->first; i < group->end; i++)
        if (i != group->chosen)
            vb_reference_expect(&group->reference, &job->custom->variants[i]);
    return true;
}

// Notes what a user should know about how the variants were checked against their references.
static void note_checks(const struct variant_run *job) {
    bool exact_floats = false;
    for (const struct variant_group *group = job->groups; group < job->groups + job->group_count; group++)
        for (size_t i = group->chosen + 1; i < group->end; i++) {
            const struct vb_shader_job *variant = &job->custom->variants[i];
            const struct vb_record *record = &job->run->result.records[i];
            if (record->status == VB_UNCHECKED && !vb_shader_job_expects(variant))
                vb_text_add(&job->run->notes,
                            "%s shares no output with %s, so nothing shows that they agree\n", variant->id,
                            group->reference.job->id);
            if (record->status == VB_WRONG && !job->kept[i])
                exact_floats |= vb_reference_is_exact(&group->reference, variant);
        }
    if (exact_floats)
        vb_text_add(
            &job->run->notes,
            "the variants' floats had to be equal; if they may round differently, give --tolerance\n");
}

static bool run_groups(struct variant_run *job, struct vb_variant_options options, struct vb_error *error) {
    const struct vb_custom *custom = job->custom;
    for (size_t first = 0, count; first < custom->count; first += count) {
        count = vb_variants_of_point(&custom->variants[first], custom->count - first);
        job->groups[job->group_count++] = (struct variant_group){first, first + count, first};
    }
    for (size_t i = 0; i < custom->dump_count; i++)
        if (!vb_file_check_writable(custom->dumps[i].path, error))
            return false;
    if (options.check_bounds && !check_bounds(job, error))
        return false;
    for (size_t i = 0; i < job->group_count; i++)
        if (!prepare_group(job, &job->groups[i], error))
            return false;

    job->run->kept = job->kept;
    bool ok = vb_run_cases(job->run, job->cases, error);
    job->run->kept = NULL;
    if (ok)
        note_checks(job);
    // If no point has two variants, there is nothing to rank.
    for (size_t i = 0; ok && job->group_count < custom->count && i < job->group_count; i++) {
        const struct variant_group *group = &job->groups[i];
        struct vb_rank_range range = {group->first, group->end - group->first,
                                      custom->variants[group->first].point};
        ok = vb_rank(job->run, job->cases, range, options.threshold, error);
    }
    return ok;
}

bool vb_run_custom(struct vb_run *run, struct vb_custom *custom, const struct vb_cases *cases,
                   struct vb_variant_options options, struct vb_error *error) {
    size_t size = custom->count * sizeof *custom->variants;
    struct variant_run job = {
        .run = run,
        .custom = custom,
        .cases = cases,
        .originals = malloc(size),
        .groups = calloc(custom->count, sizeof *job.groups),
        .failed = calloc(custom->count, sizeof *job.failed),
        .kept = calloc(custom->count, sizeof(struct vb_record *)),
    };
    bool ok = (job.originals && job.groups && job.failed && job.kept) || vb_fail_memory(error);
    if (ok) {
        memcpy(job.originals, custom->variants, size);
        ok = run_groups(&job, options, error);
        memcpy(custom->variants, job.originals, size);
    }
    for (size_t i = 0; job.failed && i < custom->count; i++)
        vb_record_free(&job.failed[i]);
    for (size_t i = 0; i < job.group_count; i++)
        vb_reference_free(&job.groups[i].reference);
    free(job.originals);
    free(job.groups);
    free(job.failed);
    free(job.kept);
    return ok;
}
