#include "runner/paired/bounds.h"

#include "spirv/instrument.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define UNCHECKABLE "its bounds cannot be checked"

enum { MAX_LISTED = 8 }; // of the accesses that one variant's notes list

struct bounds_run {
    const struct vb_shader_job *original;
    struct vb_shader_job job; // the copy that runs; its last resource is the log
    struct vb_plan plan;
    struct vb_instrument_params params;
    uint32_t addressed[VB_BOUNDS_MAX_BUFFERS]; // the resources whose sizes are in `params`
    uint32_t step;                             // the one that is being instrumented
    struct vb_text code[VB_MAX_STEPS];
    struct vb_bounds_sites sites;
    size_t site_ends[VB_MAX_STEPS]; // how many sites there are up to the end of each step
    uint8_t *log;
};

static struct vb_bound find_bound(const void *context, uint32_t set, uint32_t binding) {
    const struct bounds_run *self = context;
    const struct vb_shader_job_step *step = &self->original->steps[self->step];
    struct vb_bound bound = {.smallest = UINT64_MAX};
    for (uint32_t i = 0; i < step->layout.binding_count; i++) {
        if (step->layout.bindings[i].set != set || step->layout.bindings[i].binding != binding)
            continue;
        bound.count++;
        bound.smallest = VB_MIN(bound.smallest, self->original->resources[step->dispatch.buffers[i]].size);
    }
    return bound;
}

static bool list_addressed(struct bounds_run *self, struct vb_error *error) {
    struct vb_instrument_params *params = &self->params;
    for (uint32_t i = 0; i < self->original->resource_count; i++) {
        if (!self->plan.buffers[i].addressed)
            continue;
        uint64_t size = self->original->resources[i].size;
        if (size > UINT32_MAX)
            return vb_fail_skip(error, UNCHECKABLE,
                                "a buffer that is reached by its address has 4 GiB or more");
        if (params->addressed_count + 1 == VB_BOUNDS_MAX_BUFFERS)
            return vb_fail_skip(error, UNCHECKABLE, "too many buffers are reached by their addresses");
        self->addressed[params->addressed_count] = i;
        params->addressed_sizes[params->addressed_count++] = (uint32_t)size;
    }
    return true;
}

static bool instrument_step(struct bounds_run *self, struct vb_error *error) {
    struct vb_shader_job_step *step = &self->job.steps[self->step];
    struct vb_instrument_params *params = &self->params;
    struct vb_text *code = &self->code[self->step];
    if (step->layout.binding_count == VB_MAX_BINDINGS)
        return vb_fail_skip(error, UNCHECKABLE, "%s leaves no binding free for the check", step->name);
    params->module = (struct vb_reflect_params){step->code.data, step->code.size, step->entry,
                                                step->constants, step->constant_count};
    // The shader may declare this binding too, but then it does not use it.
    params->log_binding = 0;
    while (find_bound(self, 0, params->log_binding).count)
        params->log_binding++;
    if (!vb_instrument(params, code, &self->sites, error)) {
        struct vb_error cause = *error;
        if (cause.code != VB_ERR_MEMORY)
            vb_error_skip(error, UNCHECKABLE, "%s: %s", step->name, cause.message);
        return false;
    }
    self->site_ends[self->step] = self->sites.count;
    step->code = (struct vb_bytes){code->data, code->length};
    uint32_t slot = step->layout.binding_count++;
    step->layout.bindings[slot] =
        (struct vb_layout_binding){.binding = params->log_binding, .type = VB_DESCRIPTOR_STORAGE_BUFFER};
    step->dispatch.buffers[slot] = self->original->resource_count;
    step->dispatch.buffer_count = slot + 1;
    return true;
}

// Has the addresses of the buffers written into the log, and then the log's own.
static bool add_addresses(struct bounds_run *self, struct vb_error *error) {
    bool has_site = false;
    for (size_t i = 0; i < self->sites.count; i++)
        has_site |= self->sites.list[i].is_address;
    uint32_t log = self->original->resource_count, count = self->params.addressed_count, step = 0;
    self->addressed[count] = log;
    for (uint32_t i = 0; has_site && i <= count; i++) {
        while (step < self->job.step_count &&
               self->job.steps[step].dispatch.address_count == VB_MAX_ADDRESSES)
            step++;
        if (step == self->job.step_count)
            return vb_fail_skip(error, UNCHECKABLE, "too many buffers are reached by their addresses");
        struct vb_step *dispatch = &self->job.steps[step].dispatch;
        dispatch->addresses[dispatch->address_count++] =
            (struct vb_address){.resource = self->addressed[i],
                                .offset = VB_BOUNDS_ADDRESSES_AT + 8 * i,
                                .in_block = true,
                                .into = log};
    }
    return true;
}

static bool run_checked(struct bounds_run *self, struct vb_run *run, struct vb_error *error) {
    struct vb_bench bench = vb_shader_job_bench(self->original);
    struct vb_case bench_case = {.bench = &bench, .asked = true};
    if (!vb_plan_build(&self->plan, &bench_case, &run->caps, error) || !list_addressed(self, error))
        return false;
    if (self->job.resource_count == VB_MAX_BUFFERS)
        return vb_fail_skip(error, UNCHECKABLE, "the check needs one buffer more than the limit of %d",
                            VB_MAX_BUFFERS);
    for (; self->step < self->job.step_count; self->step++)
        if (!instrument_step(self, error))
            return false;
    if (!add_addresses(self, error))
        return false;
    // The log does not count as written, because restoring it would wipe out the addresses.
    uint64_t size = VB_BOUNDS_ENTRIES_AT + self->sites.count * sizeof(struct vb_bounds_entry);
    uint32_t log = self->job.resource_count++;
    self->job.resources[log] = (struct vb_resource){.name = "the log of --check-bounds", .size = size};
    bench = vb_shader_job_bench(&self->job);
    struct vb_error cause;
    if (!vb_plan_build(&self->plan, &bench_case, &run->caps, &cause))
        return vb_fail_skip(error, UNCHECKABLE, "with the check's own buffer, %s", cause.message);
    self->log = malloc(size);
    if (!self->log)
        return vb_fail_memory(error);
    void *outputs[VB_MAX_BUFFERS] = {0};
    outputs[log] = self->log;
    return vb_client_read_outputs(&run->client, &bench_case, outputs, error);
}

static void describe_access(const struct vb_shader_job_step *step, const struct vb_bounds_site *site,
                            struct vb_bounds_entry entry, struct vb_text *out) {
    vb_text_add(out, "%s", step->name);
    if (site->line)
        vb_text_add(out, ", line %" PRIu32 ",", site->line);
    // SPIR-V takes an index to be signed.
    int64_t index = entry.index > INT32_MAX ? (int64_t)entry.index - (INT64_C(1) << 32) : entry.index;
    if (site->is_address)
        vb_text_add(out, " %s through an address that is outside every buffer", site->verb);
    else
        vb_text_add(out, " %s element %" PRId64 " of %s, which has %" PRIu32, site->verb, index, site->what,
                    entry.length);
}

// Makes the first stray access the error, and lists the others in the notes.
static bool read_log(const struct bounds_run *self, struct vb_text *notes, struct vb_error *error) {
    size_t failures = 0;
    uint32_t step = 0;
    for (size_t i = 0; i < self->sites.count; i++) {
        struct vb_bounds_entry entry;
        memcpy(&entry, self->log + VB_BOUNDS_ENTRIES_AT + i * sizeof entry, sizeof entry);
        while (i >= self->site_ends[step])
            step++;
        if (!entry.failed || ++failures > MAX_LISTED)
            continue;
        struct vb_text access = {0};
        describe_access(&self->job.steps[step], &self->sites.list[i], entry, &access);
        if (failures == 1)
            vb_error_set(error, VB_ERR_WRONG, "out of bounds: %s", vb_text_string(&access));
        else
            vb_text_add(notes, "%s is also out of bounds where %s\n", self->job.id, vb_text_string(&access));
        vb_text_free(&access);
    }
    if (failures > MAX_LISTED)
        vb_text_add(notes, "%s is out of bounds in %zu more places\n", self->job.id, failures - MAX_LISTED);
    return !failures;
}

static bool has_images(const struct vb_shader_job *shader_job) {
    for (uint32_t s = 0; s < shader_job->step_count; s++)
        for (uint32_t i = 0; i < shader_job->steps[s].layout.binding_count; i++) {
            enum vb_descriptor_type type = shader_job->steps[s].layout.bindings[i].type;
            if (type >= VB_DESCRIPTOR_COMBINED_IMAGE_SAMPLER && type <= VB_DESCRIPTOR_STORAGE_IMAGE)
                return true;
        }
    return false;
}

bool vb_bounds_check(struct vb_run *run, const struct vb_shader_job *shader_job, struct vb_error *error) {
    struct bounds_run *self = calloc(1, sizeof *self);
    if (!self)
        return vb_fail_memory(error);
    self->original = shader_job;
    self->job = *shader_job;
    self->params = (struct vb_instrument_params){.find_bound = find_bound, .context = self};
    bool ok = run_checked(self, run, error) && read_log(self, &run->notes, error);
    if (ok)
        vb_text_add(&run->notes, "%s stays within its buffers and shared memory%s\n", shader_job->id,
                    has_images(shader_job) ? "; the coordinates of images are not checked" : "");
    for (size_t i = 0; i < VB_MAX_STEPS; i++)
        vb_text_free(&self->code[i]);
    free(self->sites.list);
    free(self->log);
    free(self);
    return ok;
}
