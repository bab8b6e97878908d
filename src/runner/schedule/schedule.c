// The order of a run. As many of a family's cases as fit in memory are prepared together, and then sampled
// in rounds, so that a slow spell of the machine is spread over all of them instead of falling on one.
#include "base/random.h"
#include "base/system.h"
#include "findings/findings.h"
#include "plan/plan.h"
#include "result/json.h"
#include "runner/schedule/losses.h"
#include "runner/schedule/predict.h"
#include "runner/schedule/run.h"

#include <stdlib.h>
#include <string.h>

enum state { WAITING, PREPARED, SETTLED };

struct entry {
    const struct vb_case *bench_case;
    struct vb_record record;
    enum state state;
    uint64_t bytes;
    double round_ns;
    uint32_t rounds_done;
};

struct schedule {
    struct vb_run *run;
    struct vb_predictor predictor;
    struct entry *entries;
    struct vb_case_progress *fates;    // of each entry
    uint64_t events;                   // their clock
    size_t count, kept;                // `kept` of them come from an earlier run
    struct entry *group[VB_MAX_SLOTS]; // by slot
    uint32_t group_size;
    uint64_t group_bytes, random;
    double started;
};

static void report_progress(const struct schedule *s, const struct entry *current) {
    struct vb_progress progress = {.id = current->record.id, .total = s->count};
    if (!s->run->progress)
        return;
    // What the prepared cases still need is known. The rest are taken to cost what the others did.
    double elapsed = vb_now() - s->started, pending = 0;
    size_t seen = 0;
    for (const struct entry *entry = s->entries; entry < s->entries + s->count; entry++) {
        progress.done += entry->state == SETTLED;
        seen += entry->state != WAITING;
        if (entry->state == PREPARED)
            pending += entry->round_ns * (s->run->settings.sampling.rounds - entry->rounds_done);
    }
    if (seen >= VB_MIN(s->kept + 3, s->count)) {
        progress.left_ns =
            pending + (elapsed + pending) / (double)(seen - s->kept) * (double)(s->count - seen);
        progress.fraction = elapsed / (elapsed + progress.left_ns);
    }
    s->run->progress(s->run->context, &progress);
}

static size_t count_settled(const struct schedule *s) {
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++)
        count += s->entries[i].state == SETTLED;
    return count;
}

static void pass(struct schedule *s, const struct entry *entry, uint32_t steps) {
    vb_case_progress_pass(&s->fates[entry - s->entries], steps, ++s->events);
}

// A compiler's crash says nothing about the device. Nor does a fresh process's, which is no VB_ERR_LOST.
static bool survive(struct schedule *s, const struct entry *entry, struct vb_error *error) {
    if (error->code == VB_ERR_WRONG) // the device did answer
        pass(s, entry, UINT32_MAX);
    if (error->code != VB_ERR_LOST || s->run->client.compiler_crashed)
        return true;
    s->fates[entry - s->entries].lost_at = ++s->events;
    return !vb_losses_in_a_row(s->fates, s->count) || count_settled(s) == s->count ||
           vb_fail(
               error, VB_ERR_LOST,
               "the run stopped after losses in a row in %d different kernels, so the device or its driver "
               "is at fault. The last was %s: %s",
               VB_LOSS_LIMIT, entry->record.id, error->message);
}

// Ends a case without a figure. False if the trouble is not the case's alone, and ends the run.
static bool settle(struct schedule *s, struct entry *entry, struct vb_error *error) {
    if (error->code == VB_ERR_CANCELLED || error->code == VB_ERR_NO_DEVICE)
        return false;
    entry->record.status = vb_status_of(error);
    VB_COPY(entry->record.reason, error->message);
    entry->state = SETTLED;
    // What a lost worker held must start again: its samples were never verified.
    for (uint32_t slot = 0; slot < s->group_size && !vb_client_is_up(&s->run->client); slot++)
        if (s->group[slot]->state == PREPARED)
            s->group[slot]->state = WAITING;
    return survive(s, entry, error);
}

static bool call(struct schedule *s, enum vb_op op, uint32_t slot, const struct vb_case *bench_case,
                 struct vb_reply *reply, json_t **json, struct vb_error *error) {
    struct vb_request request = vb_request_make(op, slot, bench_case);
    return vb_run_revive(s->run, error) && vb_client_call(&s->run->client, &request, reply, json, error);
}

static bool probe(void *context, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    struct vb_reply reply;
    if (!call(context, VB_OP_PROBE, 0, bench_case, &reply, NULL, error))
        return false;
    *ns = reply.iteration_ns;
    return true;
}

bool vb_run_check_time(const struct vb_run *run, struct vb_predictor *predictor,
                       const struct vb_case *bench_case, bool quadratic, struct vb_error *error) {
    double limit = run->settings.max_time, ns;
    const char *excess = "beyond the time budget of";
    if (limit <= 0 && bench_case->asked) {
        limit = vb_watchdog_limit(&run->caps);
        excess = "it would risk a watchdog, at over";
    } else if (limit <= 0) {
        limit = vb_time_budget(&run->caps);
    }
    if (!vb_predict(predictor, bench_case, quadratic, limit, &ns, error))
        return false;
    return ns <= limit || vb_fail(error, VB_ERR_SKIP, "%s %s an iteration: predicted %s", excess,
                                  vb_show_time(limit).text, vb_show_time(ns).text);
}

static bool prepare(struct schedule *s, uint32_t slot, struct vb_error *error) {
    struct entry *entry = s->group[slot];
    struct vb_reply reply;
    report_progress(s, entry);
    if (!call(s, VB_OP_PREPARE, slot, entry->bench_case, &reply, NULL, error))
        return settle(s, entry, error);
    entry->state = PREPARED;
    entry->round_ns = reply.round_ns;
    entry->rounds_done = 0;
    pass(s, entry, 1);
    return reply.iteration_ns <= 0 ||
           vb_predictor_learn(&s->predictor, entry->bench_case, reply.iteration_ns, error);
}

static bool collect(struct schedule *s, uint32_t slot, struct vb_error *error) {
    struct entry *entry = s->group[slot];
    struct vb_record record = {0};
    struct vb_reply reply;
    json_t *json = NULL;
    bool ok =
        call(s, VB_OP_RELEASE, slot, NULL, &reply, &json, error) && vb_record_from_json(&record, json, error);
    json_decref(json);
    vb_record_free(ok ? &entry->record : &record);
    if (!ok)
        return settle(s, entry, error);
    entry->record = record;
    entry->state = SETTLED;
    return true;
}

static bool sample(struct schedule *s, uint32_t slot, struct vb_error *error) {
    struct entry *entry = s->group[slot];
    struct vb_reply reply;
    report_progress(s, entry);
    if (call(s, VB_OP_SAMPLE, slot, NULL, &reply, NULL, error)) {
        pass(s, entry, 1 + ++entry->rounds_done);
        return entry->rounds_done < s->run->settings.sampling.rounds || collect(s, slot, error);
    }
    struct vb_error ignored;
    if (vb_client_is_up(&s->run->client))
        call(s, VB_OP_RELEASE, slot, NULL, &reply, NULL, &ignored);
    return settle(s, entry, error);
}

static uint32_t count_in_group(const struct schedule *s, enum state state) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < s->group_size; slot++)
        count += s->group[slot]->state == state;
    return count;
}

// A worker is lost only together with a case, so this ends.
static bool finish_group(struct schedule *s, struct vb_error *error) {
    uint32_t order[VB_MAX_SLOTS];
    for (uint32_t slot = 0; slot < VB_MAX_SLOTS; slot++)
        order[slot] = slot;
    while (count_in_group(s, SETTLED) < s->group_size) {
        bool preparing = count_in_group(s, WAITING) > 0;
        vb_shuffle(&s->random, order, s->group_size);
        for (uint32_t i = 0; i < s->group_size; i++)
            if (s->group[order[i]]->state == (preparing ? WAITING : PREPARED) &&
                !(preparing ? prepare : sample)(s, order[i], error))
                return false;
    }
    s->group_size = 0;
    s->group_bytes = 0;
    return true;
}

static bool admit(struct schedule *s, struct entry *entry, struct vb_error *error) {
    struct vb_plan plan;
    struct vb_error reason;
    bool planned = vb_plan_build(&plan, entry->bench_case, &s->run->caps, &reason);
    if (!vb_case_record(&plan.config, &entry->record, error))
        return false;
    if (!planned)
        return settle(s, entry, &reason);
    entry->bytes = vb_plan_memory(&plan);
    bool fits = s->group_size < VB_MAX_SLOTS && s->group_bytes + entry->bytes <= s->run->caps.memory;
    report_progress(s, entry);
    if (!vb_run_check_time(s->run, &s->predictor, entry->bench_case, plan.quadratic, error))
        return settle(s, entry, error);
    if (!fits && !finish_group(s, error))
        return false;
    s->group[s->group_size++] = entry;
    s->group_bytes += entry->bytes;
    return prepare(s, s->group_size - 1, error);
}

static bool copy_record(struct vb_record *copy, const struct vb_record *record, struct vb_error *error) {
    json_t *json = vb_record_to_json(record), *own = json_deep_copy(json);
    bool ok = own ? vb_record_from_json(copy, own, error) : vb_fail_memory(error);
    json_decref(own);
    json_decref(json);
    return ok;
}

static void checkpoint(const struct schedule *s) {
    struct vb_result so_far = {.header = json_deep_copy(s->run->result.header)};
    struct vb_error ignored;
    bool ok = so_far.header;
    for (size_t i = 0; ok && i < s->count; i++)
        if (s->entries[i].state == SETTLED) {
            struct vb_record *record = vb_result_add(&so_far);
            ok = record && copy_record(record, &s->entries[i].record, &ignored);
        }
    if (ok) {
        so_far.complete = so_far.record_count == s->count;
        vb_findings_derive(&so_far);
        s->run->checkpoint(s->run->context, &so_far);
    }
    vb_result_free(&so_far);
}

static bool take_earlier(struct schedule *s, struct entry *entry, struct vb_error *error) {
    const struct vb_result *earlier = s->run->earlier;
    struct vb_id id = vb_case_id(entry->bench_case);
    for (size_t i = 0; i < earlier->record_count; i++) {
        if (strcmp(earlier->records[i].id, id.text))
            continue;
        if (!copy_record(&entry->record, &earlier->records[i], error))
            return false;
        entry->state = SETTLED;
        s->kept++;
        break;
    }
    return true;
}

static bool run_families(struct schedule *s, struct vb_error *error) {
    bool news = false;
    for (struct entry *entry = s->entries, *end = entry + s->count; entry < end; entry++) {
        news |= entry->state != SETTLED;
        if (entry->state != SETTLED && !admit(s, entry, error))
            return false;
        if (!news ||
            (entry + 1 < end && vb_same_family(entry->record.id, vb_case_id(entry[1].bench_case).text)))
            continue;
        if (!finish_group(s, error))
            return false;
        if (s->run->checkpoint)
            checkpoint(s);
        news = false;
    }
    return true;
}

bool vb_run_cases(struct vb_run *run, const struct vb_cases *cases, struct vb_error *error) {
    struct schedule s = {
        .run = run,
        .predictor = {.probe = probe, .context = &s, .rechecks = VB_MAX(run->rechecks, 1)},
        .entries = calloc(cases->count, sizeof *s.entries),
        .fates = calloc(cases->count, sizeof *s.fates),
        .count = cases->count,
        .random = run->settings.seed,
        .started = vb_now(),
    };
    bool ok = (s.entries && s.fates) || vb_fail_memory(error);
    for (size_t i = 0; ok && i < s.count; i++) {
        s.entries[i].bench_case = &cases->list[i];
        s.fates[i].bench = cases->list[i].bench;
        ok = !run->earlier || take_earlier(&s, &s.entries[i], error);
    }
    ok = ok && run_families(&s, error);
    for (size_t i = 0; s.entries && i < s.count; i++) {
        struct vb_record *record = s.entries[i].state == SETTLED ? vb_result_add(&run->result) : NULL;
        if (record)
            *record = s.entries[i].record;
        else
            vb_record_free(&s.entries[i].record);
    }
    run->result.complete = ok && run->result.record_count == s.count;
    vb_findings_derive(&run->result);
    vb_predictor_free(&s.predictor);
    free(s.entries);
    free(s.fates);
    return run->result.complete || (ok && vb_fail_memory(error));
}
