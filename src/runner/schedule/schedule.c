// The order of a run. As many of a family's cases as fit in memory are prepared together, and then sampled
// in rounds, so that a slow spell of the machine is spread over all of them instead of falling on one.
#include "base/random.h"
#include "base/system.h"
#include "benches/list.h"
#include "findings/findings.h"
#include "gpu/cache.h"
#include "plan/plan.h"
#include "runner/schedule/run.h"

#include <stdlib.h>

// The run stops once this many different kernels have lost a worker in a row.
enum { LOSS_LIMIT = 3 };

enum entry_state { WAITING, PREPARED, FINISHED };

struct entry {
    const struct vb_case *bench_case;
    struct vb_record record;
    enum entry_state state;
    struct vb_pace pace;
    uint32_t rounds_done;
    uint32_t steps;       // the most that it has passed: preparing, and then each round
    uint64_t advanced_at; // the event at which it last got further than ever before
    uint64_t lost_at;     // the event at which it took a worker with it; 0 if it has not
};

struct schedule {
    struct vb_run *run;
    struct entry *entries;
    uint64_t events;                   // counts advances and losses, and so serves as their clock
    size_t count, finished;            // entries
    size_t kept;                       // entries that were taken from an earlier run
    struct entry *group[VB_MAX_SLOTS]; // the cases that are sampled together, by slot
    uint32_t group_size;
    uint64_t group_bytes, random;
    uint64_t group_mapped_bytes; // the part of those in device memory that the host maps
    double started;
};

static void report_progress(const struct schedule *s, const struct entry *current) {
    struct vb_progress progress = {
        .id = current->record.id, .stage = s->run->stage, .done = s->finished, .total = s->count};
    // What the prepared cases still need is known. The rest are taken to cost what the others did.
    double elapsed = vb_now() - s->started, pending = 0;
    size_t seen = s->finished;
    uint64_t most_rounds_left = 0;
    for (uint32_t slot = 0; slot < s->group_size; slot++) {
        const struct entry *entry = s->group[slot];
        if (entry->state == PREPARED) {
            uint64_t rounds_left = s->run->settings.sampling.rounds - entry->rounds_done;
            seen++;
            pending += entry->pace.round_ns * (double)rounds_left;
            most_rounds_left = VB_MAX(most_rounds_left, rounds_left);
        }
    }
    if (most_rounds_left)
        pending += s->run->settings.sampling.pause_ns * (double)(most_rounds_left - 1);
    if (seen >= VB_MIN(s->kept + 3, s->count)) {
        progress.left_ns =
            pending + (elapsed + pending) / (double)(seen - s->kept) * (double)(s->count - seen);
        progress.fraction = elapsed / (elapsed + progress.left_ns);
    }
    vb_run_report(s->run, &progress);
}

// Records that the case has passed `steps`. Repeating what a lost worker had done is no advance.
static void advance(struct schedule *s, struct entry *entry, uint32_t steps) {
    if (steps <= entry->steps)
        return;
    entry->steps = steps;
    entry->advanced_at = ++s->events;
}

static void mark_finished(struct schedule *s, struct entry *entry) {
    entry->state = FINISHED;
    s->finished++;
}

// Whether LOSS_LIMIT different kernels have each lost a worker since any sound case last advanced.
static bool has_losses_in_a_row(const struct schedule *s) {
    uint64_t since = 0;
    for (size_t i = 0; i < s->count; i++)
        if (!s->entries[i].lost_at)
            since = VB_MAX(since, s->entries[i].advanced_at);
    // A kernel's cases are adjacent. The variants of a user's shader are one kernel, so they never add up.
    const struct vb_bench *last = NULL;
    size_t kernels = 0;
    for (const struct entry *entry = s->entries; entry < s->entries + s->count; entry++)
        if (entry->lost_at > since && !entry->bench_case->bench->shader_job) {
            kernels += entry->bench_case->bench != last;
            last = entry->bench_case->bench;
        }
    return kernels >= LOSS_LIMIT;
}

// Counts a lost worker against the device, and fails if there have been too many. A compiler's crash says
// nothing about the device. Nor does a subprocess's, which is not VB_ERR_LOST.
static bool check_losses(struct schedule *s, struct entry *entry, struct vb_error *error) {
    if (error->code == VB_ERR_WRONG) // the device did answer
        advance(s, entry, UINT32_MAX);
    if (error->code != VB_ERR_LOST || s->run->client.compiler_crashed)
        return true;
    entry->lost_at = ++s->events;
    if (s->finished == s->count || !has_losses_in_a_row(s))
        return true;
    return vb_fail(
        error, VB_ERR_LOST,
        "the run stopped after losses in a row in %d different kernels, so the device or its driver "
        "is at fault. The last was %s: %s",
        LOSS_LIMIT, entry->record.id, error->message);
}

// Ends a case without a figure. Returns false if the trouble is not the case's alone, and ends the run.
static bool end_with_error(struct schedule *s, struct entry *entry, struct vb_error *error) {
    if (vb_ends_run(error))
        return false;
    vb_record_set_fault(&entry->record, error);
    mark_finished(s, entry);
    // The cases that a lost worker held must start again, because their samples were never verified.
    for (uint32_t slot = 0; slot < s->group_size && !vb_client_is_up(&s->run->client); slot++)
        if (s->group[slot]->state == PREPARED)
            s->group[slot]->state = WAITING;
    return check_losses(s, entry, error);
}

static bool prepare(struct schedule *s, uint32_t slot, struct vb_error *error) {
    struct entry *entry = s->group[slot];
    report_progress(s, entry);
    if (!vb_client_prepare(&s->run->client, slot, entry->bench_case, &entry->pace, error))
        return end_with_error(s, entry, error);
    entry->state = PREPARED;
    entry->rounds_done = 0;
    advance(s, entry, 1);
    return entry->pace.iteration_ns <= 0 ||
           vb_predictor_learn(&s->run->predictor, entry->bench_case, entry->pace.iteration_ns, error);
}

// A worker process turns the driver's disk cache off. In this process only the program can do that.
static void note_disk_cache(const struct vb_run *run, struct vb_record *record) {
    struct vb_metric *metric = vb_record_find(record, "pipeline");
    if (!metric || run->client.executable ||
        vb_cache_disk_is_off((uint32_t)run->result.header.device.driver_id))
        return;
    VB_EXTEND(metric->note, "%sthe driver's disk cache was left on, so it may not be cold",
              metric->note[0] ? "; " : "");
}

static bool collect(struct schedule *s, uint32_t slot, struct vb_error *error) {
    struct entry *entry = s->group[slot];
    struct vb_record record = {0};
    if (!vb_client_release(&s->run->client, slot, &record, error)) {
        vb_record_free(&record);
        return end_with_error(s, entry, error);
    }
    note_disk_cache(s->run, &record);
    vb_record_free(&entry->record);
    entry->record = record;
    mark_finished(s, entry);
    return true;
}

static bool sample(struct schedule *s, uint32_t slot, struct vb_error *error) {
    struct entry *entry = s->group[slot];
    struct vb_error ignored;
    report_progress(s, entry);
    if (!vb_client_sample_round(&s->run->client, slot, error)) {
        vb_client_release(&s->run->client, slot, NULL, &ignored);
        return end_with_error(s, entry, error);
    }
    entry->rounds_done++;
    advance(s, entry, 1 + entry->rounds_done);
    return entry->rounds_done < s->run->settings.sampling.rounds || collect(s, slot, error);
}

static uint32_t count_in_group(const struct schedule *s, enum entry_state state) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < s->group_size; slot++)
        count += s->group[slot]->state == state;
    return count;
}

// Samples the group in rounds. After a lost worker it first prepares the cases again. Each loss finishes the
// case that caused it, so the loop ends.
static bool finish_group(struct schedule *s, struct vb_error *error) {
    uint32_t order[VB_MAX_SLOTS];
    for (uint32_t slot = 0; slot < VB_MAX_SLOTS; slot++)
        order[slot] = slot;
    bool ok = true;
    while (ok && count_in_group(s, FINISHED) < s->group_size) {
        bool preparing = count_in_group(s, WAITING) > 0;
        if (!preparing)
            ok = vb_run_begin_round(s->run, error);
        vb_shuffle(&s->random, order, s->group_size);
        for (uint32_t i = 0; ok && i < s->group_size; i++) {
            enum entry_state state = s->group[order[i]]->state;
            if (preparing && state == WAITING)
                ok = prepare(s, order[i], error);
            else if (!preparing && state == PREPARED)
                ok = sample(s, order[i], error);
        }
    }
    s->group_size = 0;
    s->group_bytes = s->group_mapped_bytes = 0;
    return ok;
}

static uint64_t count_mapped_bytes(const struct vb_plan *plan) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].placement == VB_MAPPED_ON_DEVICE)
            bytes += plan->buffers[i].size;
    return bytes;
}

// Adds a case to the group, unless it is skipped. If there is no room, the group is finished first.
static bool admit(struct schedule *s, struct entry *entry, struct vb_error *error) {
    struct vb_plan plan;
    struct vb_error reason;
    bool planned = vb_plan_build(&plan, entry->bench_case, &s->run->caps, &reason);
    if (!vb_case_record(&plan.config, &entry->record, error))
        return false;
    if (!planned)
        return end_with_error(s, entry, &reason);
    uint64_t bytes = vb_plan_memory(&plan);
    bool fits = s->group_size < VB_MAX_SLOTS && s->group_bytes + bytes <= s->run->caps.memory;
    uint64_t mapped_bytes = count_mapped_bytes(&plan);
    fits = fits && s->group_mapped_bytes + mapped_bytes <= s->run->caps.mappable_memory;
    report_progress(s, entry);
    if (!vb_run_check_time(s->run, entry->bench_case, error))
        return end_with_error(s, entry, error);
    if (!fits && !finish_group(s, error))
        return false;
    s->group[s->group_size++] = entry;
    s->group_bytes += bytes;
    s->group_mapped_bytes += mapped_bytes;
    return prepare(s, s->group_size - 1, error);
}

// Lists the finished cases in the run's result, which owns their records, and derives its findings.
static bool gather(const struct schedule *s) {
    struct vb_result *result = &s->run->result;
    result->record_count = 0;
    for (size_t i = 0; i < s->count; i++)
        if (s->entries[i].state == FINISHED)
            result->records[result->record_count++] = s->entries[i].record;
    result->complete = s->finished == s->count;
    return vb_findings_derive(result);
}

static bool run_families(struct schedule *s, struct vb_error *error) {
    for (size_t start = 0, end = 0; start < s->count; start = end) {
        struct vb_id first = vb_case_id(s->entries[start].bench_case);
        size_t finished_before = s->finished;
        for (; end < s->count && vb_same_family(first.text, vb_case_id(s->entries[end].bench_case).text);
             end++)
            if (s->entries[end].state != FINISHED && !admit(s, &s->entries[end], error))
                return false;
        if (!finish_group(s, error))
            return false;
        if (s->run->checkpoint && s->finished > finished_before && gather(s))
            s->run->checkpoint(s->run->context, &s->run->result);
    }
    return true;
}

bool vb_run_cases(struct vb_run *run, const struct vb_cases *cases, struct vb_error *error) {
    struct vb_header *header = &run->result.header;
    if (!header->has_traits && !vb_benches_collect_traits(&header->traits, cases->list, cases->count))
        return vb_fail_memory(error);
    header->has_traits = true;
    struct schedule s = {
        .run = run,
        .entries = calloc(cases->count, sizeof *s.entries),
        .count = cases->count,
        .random = run->settings.seed,
        .started = vb_now(),
    };
    run->result.records = calloc(cases->count, sizeof *run->result.records);
    if (!s.entries || !run->result.records) {
        free(s.entries);
        return vb_fail_memory(error);
    }
    for (size_t i = 0; i < s.count; i++) {
        s.entries[i].bench_case = &cases->list[i];
        if (run->kept && run->kept[i]) {
            s.entries[i].record = *run->kept[i];
            *run->kept[i] = (struct vb_record){0};
            mark_finished(&s, &s.entries[i]);
        }
    }
    s.kept = s.finished;
    bool ok = run_families(&s, error);
    if (!gather(&s) && ok)
        ok = vb_fail_memory(error);
    for (size_t i = 0; i < s.count; i++)
        if (s.entries[i].state != FINISHED)
            vb_record_free(&s.entries[i].record);
    free(s.entries);
    return ok;
}
