#include "findings/findings.h"

#include "base/stats.h"
#include "findings/finding.h"
#include "result/ceiling.h"

#include <stdlib.h>
#include <string.h>

// Findings hold cases against each other, so they look at no more than this many cases of a family. That is
// ten times what a full run has, and keeps a huge file quick.
enum { MOST_CASES = 1000 };

// Each table of questions, after the family of the cases that it looks at. Tables of one family are adjacent.
// clang-format off
#define TABLES(X) \
    X("startup", vb_startup_questions) \
    X("pipeline", vb_pipeline_questions) \
    X("dispatch", vb_dispatch_questions) \
    X("offload", vb_offload_questions) \
    X("offload", vb_overlap_questions) \
    X("subgroup", vb_subgroup_questions) \
    X("atomic", vb_atomic_questions) \
    X("scaling", vb_scaling_questions) \
    X("memory", vb_memory_questions) \
    X("matmul", vb_matmul_questions) \
    X("scan", vb_scan_questions)
// clang-format on

#define DECLARE(family, table) extern const struct vb_question table[];
#define ENTRY(family, table) {family, table},

TABLES(DECLARE)
static const struct {
    const char *name;
    const struct vb_question *questions;
} families[] = {TABLES(ENTRY)};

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
    VB_COPY(finding->answer, draft.answer);
    finding->undecided = draft.undecided;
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
        if (f && !strcmp(families[f].name, families[f - 1].name))
            continue;
        size_t end = cases.record_count + MOST_CASES;
        for (size_t i = 0; i < result->record_count && cases.record_count < end; i++)
            if (vb_id_matches(result->records[i].id, families[f].name))
                cases.records[cases.record_count++] = result->records[i];
    }
    return cases;
}

static bool add_findings(struct vb_header *header, const struct vb_result *result) {
    struct vb_result cases = borrow_cases(result);
    bool ok = cases.records != NULL;
    for (size_t f = 0; f < VB_COUNT(families); f++)
        for (const struct vb_question *question = families[f].questions; ok && question->id; question++)
            ok = add_finding(header, &cases, question);
    free(cases.records);
    return ok;
}

bool vb_findings_derive(struct vb_result *result) {
    vb_header_clear_findings(&result->header);
    bool ok = vb_ceilings_find(result) && add_findings(&result->header, result);
    for (size_t i = 0; i < result->record_count; i++) {
        struct vb_record *record = &result->records[i];
        const struct vb_record *ceiling = vb_ceiling_case(result, record);
        VB_COPY(record->details.ceiling.id, ceiling ? ceiling->id : "");
        const char *stage = vb_ceiling_stage(result, record);
        VB_COPY(record->details.ceiling.metric, stage ? stage : "");
        record->details.ceiling.share = vb_round5(vb_ceiling_share(result, record));
        struct vb_roofline *roofline = &record->details.roofline;
        roofline->compute.share = vb_round5(vb_roof_share(result, record, &roofline->compute));
        roofline->memory.share = vb_round5(vb_roof_share(result, record, &roofline->memory));
        VB_COPY(roofline->bound, vb_roofline_bound(result, record));
    }
    return ok;
}

static struct vb_finding *find_finding(const struct vb_header *header, const char *id) {
    for (size_t i = 0; i < header->findings.count; i++)
        if (!strcmp(header->findings.list[i].id, id))
            return &header->findings.list[i];
    return NULL;
}

bool vb_findings_refresh(struct vb_result *result) {
    struct vb_header fresh = {0};
    bool ok = add_findings(&fresh, result);
    for (size_t i = 0; ok && i < fresh.findings.count; i++) {
        struct vb_finding *derived = &fresh.findings.list[i];
        struct vb_finding *stored = find_finding(&result->header, derived->id);
        if (!stored || stored->answer[0] || !derived->cases.count)
            continue;
        struct vb_finding outdated = *stored;
        *stored = *derived;
        *derived = outdated;
    }
    vb_header_free(&fresh);
    return ok;
}

static const struct vb_question *find_question(const char *id) {
    for (size_t f = 0; f < VB_COUNT(families); f++)
        for (const struct vb_question *question = families[f].questions; question->id; question++)
            if (!strcmp(question->id, id))
                return question;
    return NULL;
}

const char *vb_finding_question(const char *id) {
    const struct vb_question *question = find_question(id);
    return question ? question->words : NULL;
}

const char *vb_finding_title(const char *id) {
    const struct vb_question *question = find_question(id);
    return question && question->title ? question->title : vb_finding_question(id);
}

static struct vb_answer_line line_of(const struct vb_question *question, const struct vb_finding *finding) {
    struct vb_answer_line line = {question->words, finding->answer, finding};
    if (finding->answer[0])
        line.answered = !finding->undecided;
    else
        line.answer = finding->has_value ? "The file has only the details." : "Not measured.";
    return line;
}

// In its family's table, a main question is followed by its details. The line has no finding if the run has
// none of them.
static struct vb_answer_line main_line(const struct vb_header *header, const struct vb_question *leading) {
    struct vb_answer_line line = {0};
    const struct vb_question *question = leading;
    do {
        const struct vb_finding *finding = find_finding(header, question->id);
        if (finding && finding->answer[0])
            return line_of(question, finding);
        if (finding && !line.finding)
            line = line_of(question, finding);
        question++;
    } while (question->id && strchr(question->id, '/'));
    return line;
}

size_t vb_findings_lines(const struct vb_header *header, struct vb_answer_line lines[VB_MAX_ANSWER_LINES]) {
    size_t count = 0;
    for (size_t f = 0; f < VB_COUNT(families); f++) {
        for (const struct vb_question *question = families[f].questions; question->id; question++) {
            if (strchr(question->id, '/'))
                continue;
            struct vb_answer_line line = main_line(header, question);
            if (line.finding && count < VB_MAX_ANSWER_LINES)
                lines[count++] = line;
        }
    }
    return count;
}
