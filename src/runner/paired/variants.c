#include "runner/paired/variants.h"

#include "plan/plan.h"

#include <stdlib.h>
#include <string.h>

struct variant_run {
    struct vb_run *run;
    struct vb_custom *custom;
    const struct vb_cases *cases;
    struct vb_shader_job *originals; // the variants as the user gave them, before expect_outputs
    size_t reference;                // the variant being tried, and at last the one that others must match
    void *outputs[VB_MAX_BUFFERS];   // of the reference, by resource
    // A variant that fails while it is tried as the reference gets its record here, and is not run again. So
    // one that never ends is not waited for twice, and one whose dump is missing has no figure.
    struct vb_record failed[VB_MAX_VARIANTS];
    struct vb_record *kept[VB_MAX_VARIANTS]; // points to those that are in use
};

static struct vb_resource *find_resource(struct vb_shader_job *shader_job, const char *name) {
    for (uint32_t i = 0; i < shader_job->resource_count; i++)
        if (!strcmp(shader_job->resources[i].name, name))
            return &shader_job->resources[i];
    return NULL;
}

// Scratch buffers are not compared, because partial results may differ where the final ones agree.
static bool is_scratch(const char *name) {
    return !strncmp(name, "scratch", strlen("scratch"));
}

// A resource is compared if any variant may write it, and the user has not said what to expect there.
static bool is_compared(const struct variant_run *job, const char *name) {
    if (is_scratch(name))
        return false;
    for (size_t i = 0; job->custom->count > 1 && i < job->custom->count; i++) {
        const struct vb_resource *resource = find_resource(&job->custom->variants[i], name);
        if (resource && resource->written && !resource->expected.data)
            return true;
    }
    return false;
}

static bool is_dumped(const struct variant_run *job, const char *name) {
    for (size_t i = 0; !job->reference && i < job->custom->dump_count; i++)
        if (!strcmp(job->custom->dumps[i].resource, name))
            return true;
    return false;
}

static void free_outputs(struct variant_run *job) {
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++) {
        free(job->outputs[i]);
        job->outputs[i] = NULL;
    }
}

static bool take_outputs(struct variant_run *job, struct vb_error *error) {
    const struct vb_shader_job *shader_job = &job->custom->variants[job->reference];
    const struct vb_case *bench_case = &job->cases->list[job->reference];
    struct vb_progress progress = {
        .id = shader_job->id, .stage = "reading its output", .total = job->cases->count};
    struct vb_plan plan;
    free_outputs(job);
    vb_run_report(job->run, &progress);
    // The plan refuses sizes that the device cannot hold, before the host is asked for them.
    if (!vb_plan_build(&plan, bench_case, &job->run->caps, error))
        return false;
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        if (!is_compared(job, resource->name) && !is_dumped(job, resource->name))
            continue;
        job->outputs[i] = malloc(resource->size);
        if (!job->outputs[i])
            return vb_fail_memory(error);
    }
    return vb_client_read_outputs(&job->run->client, bench_case, job->outputs, error);
}

static bool write_dumps(const struct variant_run *job, struct vb_error *error) {
    struct vb_shader_job *first = job->custom->variants;
    for (size_t i = 0; i < job->custom->dump_count; i++) {
        const struct vb_dump *dump = &job->custom->dumps[i];
        const struct vb_resource *resource = find_resource(first, dump->resource);
        if (!resource)
            return vb_fail(error, VB_ERR_USAGE, "%s has no %s to dump", first->id, dump->resource);
        if (!vb_file_replace(dump->path, job->outputs[resource - first->resources], resource->size, error))
            return false;
    }
    return true;
}

// Makes the reference's outputs what a variant must give, where the user expects nothing.
static void expect_outputs(const struct variant_run *job, size_t variant) {
    const struct vb_shader_job *reference = &job->custom->variants[job->reference];
    for (uint32_t i = 0; i < reference->resource_count; i++) {
        const struct vb_resource *given = &reference->resources[i];
        struct vb_resource *resource = find_resource(&job->custom->variants[variant], given->name);
        if (!job->outputs[i] || is_scratch(given->name) || !resource || resource->expected.data ||
            resource->size != given->size)
            continue;
        resource->expected = (struct vb_bytes){job->outputs[i], given->size};
        VB_COPY(resource->expected_from, reference->id);
    }
}

// Takes one sample of a case by itself, and verifies what that wrote.
static bool try_case(struct vb_client *client, const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_pace pace = {.batch = 1};
    struct vb_error ignored;
    bool ok = vb_client_prepare(client, 0, bench_case, &pace, error);
    ok = ok && vb_client_take(client, 0, &(struct vb_elapsed){0}, &pace, error);
    ok = ok && vb_client_check(client, 0, error);
    vb_client_release(client, 0, NULL, &ignored);
    return ok;
}

// The reference must give what the user expects. Agreeing with itself is no proof, so its case is not run
// against its own outputs, and is not called verified for that.
static bool check_reference(struct variant_run *job, struct vb_error *error) {
    struct vb_shader_job *shader_job = &job->custom->variants[job->reference];
    const struct vb_case *bench_case = &job->cases->list[job->reference];
    if (vb_shader_job_expects(shader_job) && !try_case(&job->run->client, bench_case, error))
        return false;
    expect_outputs(job, job->reference);
    bool steady = try_case(&job->run->client, bench_case, error);
    *shader_job = job->originals[job->reference];
    if (steady || error->code != VB_ERR_WRONG)
        return steady;
    vb_text_add(&job->run->notes,
                "%s does not agree with itself from run to run, so the other variants cannot be expected to "
                "match it (%s). If it adds floats in no fixed order, give --tolerance or widen it; otherwise "
                "look for a race\n",
                shader_job->id, error->message);
    return true;
}

// Gives up on this variant as the reference. Returns false if the trouble is not the variant's, and ends the
// run.
static bool reject_reference(struct variant_run *job, struct vb_error *error) {
    if (vb_ends_run(error))
        return false;
    if (error->code == VB_ERR_WRONG || error->code == VB_ERR_SKIP) // running its case will show the same
        return true;
    struct vb_record *record = &job->failed[job->reference];
    struct vb_error fault = *error;
    if (!vb_case_record(&job->cases->list[job->reference], record, error))
        return false;
    vb_record_set_fault(record, &fault);
    job->kept[job->reference] = record;
    return true;
}

// Writes the dumps, and finds the first sound variant.
static bool choose_reference(struct variant_run *job, struct vb_error *error) {
    const struct vb_custom *custom = job->custom;
    for (size_t i = 0; i < custom->dump_count; i++)
        if (!vb_file_check_writable(custom->dumps[i].path, error))
            return false;
    for (; job->reference < custom->count; job->reference++) {
        bool ran = take_outputs(job, error);
        if (ran && !job->reference && !write_dumps(job, error))
            return false;
        if (ran && (custom->count == 1 || check_reference(job, error)))
            break;
        if (!ran && !job->reference && custom->dump_count)
            vb_text_add(&job->run->notes, "nothing was dumped, because %s did not run: %s\n",
                        custom->variants[0].id, error->message);
        if (!reject_reference(job, error))
            return false;
    }
    if (job->reference && job->reference < custom->count)
        vb_text_add(&job->run->notes, "the first variant is wrong or did not run, so %s is the reference\n",
                    custom->variants[job->reference].id);
    for (size_t i = 0; job->reference < custom->count && i < custom->count; i++)
        if (i != job->reference)
            expect_outputs(job, i);
    return true;
}

// Notes what a user should know about how the variants were checked against the reference.
static void note_checks(const struct variant_run *job) {
    bool exact_floats = false;
    for (size_t i = job->reference + 1; i < job->custom->count; i++) {
        const struct vb_shader_job *shader_job = &job->custom->variants[i];
        enum vb_status status = job->run->result.records[i].status;
        if (status == VB_UNCHECKED)
            vb_text_add(&job->run->notes, "%s shares no output with %s, so nothing shows that they agree\n",
                        shader_job->id, job->custom->variants[job->reference].id);
        for (uint32_t r = 0; status == VB_WRONG && r < shader_job->resource_count; r++) {
            const struct vb_resource *at = &shader_job->resources[r];
            bool compared = at->expected.data != job->originals[i].resources[r].expected.data;
            exact_floats |= compared && vb_scalars[at->type].is_float && at->tolerance.relative <= 0 &&
                            at->tolerance.absolute <= 0;
        }
    }
    if (exact_floats)
        vb_text_add(
            &job->run->notes,
            "the variants' floats had to be equal; if they may round differently, give --tolerance\n");
}

bool vb_run_custom(struct vb_run *run, struct vb_custom *custom, const struct vb_cases *cases,
                   double threshold, struct vb_error *error) {
    size_t size = custom->count * sizeof *custom->variants;
    struct variant_run job = {.run = run, .custom = custom, .cases = cases, .originals = malloc(size)};
    if (!job.originals)
        return vb_fail_memory(error);
    memcpy(job.originals, custom->variants, size);
    bool several = custom->count > 1;
    bool ok = true;
    if (several || custom->dump_count)
        ok = choose_reference(&job, error);
    run->kept = job.kept;
    ok = ok && vb_run_cases(run, cases, error);
    run->kept = NULL;
    if (ok && several) {
        note_checks(&job);
        ok = vb_rank(run, cases, threshold, error);
    }
    for (size_t i = 0; i < custom->count; i++)
        vb_record_free(&job.failed[i]);
    memcpy(custom->variants, job.originals, size);
    free(job.originals);
    free_outputs(&job);
    return ok;
}
