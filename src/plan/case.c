#include "plan/case.h"

#include "base/random.h"
#include "plan/shader_job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

size_t vb_bench_axis_count(const struct vb_bench *bench) {
    size_t count = 0;
    while (count < VB_MAX_AXES && bench->axes[count].name)
        count++;
    return count;
}

int vb_bench_axis(const struct vb_bench *bench, const char *name) {
    for (size_t i = 0; i < vb_bench_axis_count(bench); i++)
        if (!strcmp(bench->axes[i].name, name))
            return (int)i;
    return -1;
}

bool vb_axis_parse(const struct vb_axis *axis, const char *word, uint64_t *value) {
    if (!axis->choices)
        return vb_parse_count(word, value) && *value >= axis->min && *value <= axis->max;
    for (*value = 0; axis->choices[*value]; ++*value)
        if (!strcmp(word, axis->choices[*value]))
            return true;
    return false;
}

struct vb_word vb_axis_show(const struct vb_axis *axis, uint64_t value) {
    struct vb_word word;
    if (axis->choices)
        VB_COPY(word.text, axis->choices[value]);
    else
        VB_FORMAT(word.text, "%" PRIu64, value);
    return word;
}

void vb_axis_describe(const struct vb_axis *axis, struct vb_text *out) {
    if (!axis->choices)
        vb_text_add(out, "%s to %s", vb_show_count(axis->min).text, vb_show_count(axis->max).text);
    for (size_t i = 0; axis->choices && axis->choices[i]; i++)
        vb_text_add(out, "%s%s", i ? ", " : "", axis->choices[i]);
}

struct vb_case vb_case_initial(const struct vb_bench *bench) {
    struct vb_case bench_case = {.bench = bench};
    for (size_t i = 0; i < VB_MAX_AXES; i++)
        bench_case.value[i] = bench->axes[i].initial;
    return bench_case;
}

struct vb_id vb_case_id(const struct vb_case *bench_case) {
    struct vb_id id;
    VB_COPY(id.text, bench_case->bench->name);
    char separator = '/';
    for (size_t i = 0; i < vb_bench_axis_count(bench_case->bench); i++) {
        const struct vb_axis *axis = &bench_case->bench->axes[i];
        if (axis->tunable || (axis->optional && bench_case->value[i] == axis->initial))
            continue;
        VB_EXTEND(id.text, "%c%s=%s", separator, axis->name, vb_axis_show(axis, bench_case->value[i]).text);
        separator = ',';
    }
    return id;
}

double vb_case_work(const struct vb_case *bench_case) {
    return bench_case->bench->work ? bench_case->bench->work(bench_case) : 0;
}

const char *vb_case_unit(const struct vb_case *bench_case) {
    bool integer = vb_id_axis(vb_case_id(bench_case).text, "type").text[0] == 'i';
    return integer && !strcmp(bench_case->bench->work_unit, "FLOP") ? "OP" : bench_case->bench->work_unit;
}

static bool record_axis(struct vb_details *details, const struct vb_axis *axis, uint64_t value) {
    struct vb_values *values = axis->tunable ? &details->config : &details->axes;
    if (axis->tunable && !value)
        return true;
    if (axis->choices)
        return vb_values_set_text(values, axis->name, axis->choices[value]);
    return vb_values_set_number(values, axis->name, (double)value);
}

bool vb_case_record(const struct vb_case *bench_case, struct vb_record *record, struct vb_error *error) {
    *record = (struct vb_record){
        .revision = bench_case->bench->revision,
        .vendor_specific = bench_case->bench->vendor_specific,
        .status = VB_SKIPPED,
        .work = vb_case_work(bench_case),
        .details = {.has_axes = true, .has_config = true},
    };
    VB_COPY(record->id, vb_case_id(bench_case).text);
    VB_COPY(record->primary, bench_case->bench->primary ? bench_case->bench->primary : "execute");
    if (record->work > 0)
        VB_COPY(record->work_unit, vb_case_unit(bench_case));
    if (bench_case->bench->shader_job)
        vb_shader_job_describe(bench_case->bench->shader_job, &record->details);
    for (size_t i = 0; i < vb_bench_axis_count(bench_case->bench); i++)
        if (!record_axis(&record->details, &bench_case->bench->axes[i], bench_case->value[i]))
            return vb_fail_memory(error);
    return true;
}

bool vb_job_create(struct vb_job *job, const struct vb_plan *plan, uint32_t seed, struct vb_error *error) {
    struct vb_id id = vb_case_id(&plan->config);
    *job = (struct vb_job){
        .bench_case = &plan->config,
        .plan = plan,
        .seed = vb_hash(seed, id.text, strlen(id.text)),
        .run_seed = seed,
        .reference = calloc(1, plan->reference_size + 1),
    };
    return job->reference || vb_fail_memory(error);
}

void vb_job_free(struct vb_job *job) {
    free(job->reference);
    job->reference = NULL;
}
