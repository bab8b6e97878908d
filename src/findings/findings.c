#include "findings/findings.h"

#include "base/stats.h"
#include "findings/finding.h"
#include "result/ceiling.h"

#include <stdlib.h>

// Findings hold cases against each other, so they look at no more than this many cases of a family. That is
// ten times what a full run has, and keeps a huge file quick.
enum { MOST_CASES = 1000 };

static const struct {
    const char *name;
    const struct vb_question *questions;
} families[] = {
    {"startup", vb_startup_questions},   {"pipeline", vb_pipeline_questions},
    {"dispatch", vb_dispatch_questions}, {"offload", vb_offload_questions},
    {"subgroup", vb_subgroup_questions}, {"atomic", vb_atomic_questions},
    {"scaling", vb_scaling_questions},   {"memory", vb_memory_questions},
};

static bool add_finding(struct vb_header *header, const struct vb_result *cases,
                        const struct vb_question *question) {
    struct vb_finding_draft draft = {.result = cases, .variant = question->variant};
    question->answer(&draft);
    bool has_value = draft.text.length && draft.unit[0];
    if (!draft.text.length)
        vb_finding_write(&draft, "Not measured: %s.", draft.gap);
    else if (draft.by_host)
        vb_finding_write(&draft, " Timed by the host's clock, which includes the submit.");
    struct vb_finding *finding = draft.in_run && !draft.text.failed ? VB_LIST_ADD(header->findings) : NULL;
    if (!finding) {
        vb_string_list_free(&draft.cases);
        vb_text_free(&draft.text);
        return !draft.in_run;
    }
    *finding = (struct vb_finding){.text = draft.text.data, .cases = draft.cases, .has_value = has_value};
    VB_COPY(finding->id, question->id);
    if (has_value) {
        finding->value = draft.value;
        VB_COPY(finding->unit, draft.unit);
    }
    return true;
}

// Returns shallow copies of the cases that findings look at. Free only the array, which is NULL if memory ran
// out.
static struct vb_result borrow_cases(const struct vb_result *result) {
    size_t most = VB_MIN(result->record_count, VB_COUNT(families) * MOST_CASES);
    struct vb_result cases = {.records = calloc(most + 1, sizeof *cases.records)};
    for (size_t f = 0; cases.records && f < VB_COUNT(families); f++) {
        size_t end = cases.record_count + MOST_CASES;
        for (size_t i = 0; i < result->record_count && cases.record_count < end; i++)
            if (vb_id_matches(result->records[i].id, families[f].name))
                cases.records[cases.record_count++] = result->records[i];
    }
    return cases;
}

bool vb_findings_derive(struct vb_result *result) {
    vb_header_clear_findings(&result->header);
    struct vb_result cases = borrow_cases(result);
    bool ok = vb_ceilings_find(result) && cases.records;
    for (size_t f = 0; f < VB_COUNT(families); f++)
        for (const struct vb_question *question = families[f].questions; ok && question->id; question++)
            ok = add_finding(&result->header, &cases, question);
    free(cases.records);
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_record *record = &result->records[i];
        const struct vb_record *ceiling = vb_ceiling_case(result, record);
        VB_COPY(record->details.ceiling.id, ceiling ? ceiling->id : "");
        record->details.ceiling.share = vb_round5(vb_ceiling_share(result, record));
    }
    return ok;
}
