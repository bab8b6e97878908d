// Runs the default cases on the driver that tests/on-driver chose, and says which could not be verified.
//   execute whole|brief CACHE_FOLDER [PATTERN...]
// A case whose iteration is predicted to take over 10 s runs the same pipelines on less work. If less work
// would change a pipeline, the case gets more time instead. A brief run takes only the cases that have a
// pipeline which none before them has, and all on little work. scripts/test-gpu-path calls this for each of
// the stand-in's cards. It saves no figure.
#include "plan/plan.h"
#include "runner/schedule/run.h"
#include "runner/selection/select.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_ITERATION (120 * VB_SECOND)

// A default case, and the case that stands for it in the next pass.
struct entry {
    struct vb_case full, current;
    bool reduced;
    bool irreducible; // it took too long, and any less work would change a pipeline
};

struct tally {
    size_t full, reduced, not_executed, faulty;
};

static struct vb_run run;

static bool has_program(const struct vb_plan *plan, const struct vb_program *program) {
    for (uint32_t i = 0; i < plan->program_count; i++)
        if (!strcmp(vb_program_key(&plan->programs[i]).text, vb_program_key(program).text))
            return true;
    return false;
}

static bool runs_every_program(const struct vb_case *smaller, const struct vb_plan *full) {
    struct vb_plan plan;
    struct vb_error ignored;
    bool runs = vb_plan_build(&plan, smaller, &run.caps, &ignored);
    for (uint32_t i = 0; runs && i < full->program_count; i++)
        runs = has_program(&plan, &full->programs[i]);
    return runs;
}

// Takes off half of the highest bit. So a power of two is halved, and an odd size stays as odd as it was.
static uint64_t smaller_size(uint64_t size) {
    uint64_t highest = 1;
    while (highest <= size / 2)
        highest *= 2;
    return size - highest / 2;
}

// Lowers the largest size that can be lowered without changing a pipeline. False if there is none.
static bool lower_one_size(struct vb_case *bench_case, const struct vb_plan *full) {
    struct vb_case best = *bench_case;
    uint64_t largest = 0;
    for (size_t i = 0; i < VB_MAX_AXES; i++) {
        struct vb_case candidate = *bench_case;
        uint64_t safe = bench_case->bench->axes[i].safe;
        candidate.value[i] = smaller_size(bench_case->value[i]);
        if (safe && bench_case->value[i] > safe && bench_case->value[i] >= largest &&
            runs_every_program(&candidate, full)) {
            best = candidate;
            largest = bench_case->value[i];
        }
    }
    *bench_case = best;
    return largest > 0;
}

// Leaves about an eighth of the work, with the tunable axes as the full case has them.
static bool reduce(struct entry *entry, const struct vb_plan *full) {
    if (!entry->reduced)
        entry->current = full->config;
    int steps = 0;
    while (steps < 3 && lower_one_size(&entry->current, full))
        steps++;
    entry->reduced |= steps > 0;
    return steps > 0;
}

// Counts the case and returns false, or reduces it as far as that is possible and returns true.
static bool needs_another_pass(struct entry *entry, const struct vb_record *record, struct tally *tally) {
    struct vb_id id = vb_case_id(&entry->full);
    struct vb_plan plan;
    struct vb_error error;
    if (vb_record_measured(record)) {
        ++*(entry->reduced ? &tally->reduced : &tally->full);
        if (entry->reduced)
            printf("  on less work  %s, as %s\n", id.text, record->id + vb_id_kernel_length(record->id) + 1);
        return false;
    }
    // A case that has a plan is skipped only for its predicted time.
    bool planned = vb_plan_build(&plan, &entry->full, &run.caps, &error);
    if (planned && record->status == VB_SKIPPED && run.settings.sampling.max_time_ns < LONGEST_ITERATION) {
        entry->irreducible = !reduce(entry, &plan);
        return true;
    }
    // Only a missing feature excuses a case: every default must suit every card's limits.
    bool excused = !planned && !strncmp(error.message, "the device lacks ", 17);
    ++*(excused ? &tally->not_executed : &tally->faulty);
    printf("  %-13s %s: %s\n", excused ? "not executed" : "FAULT", id.text, record->reason);
    return false;
}

// Runs each entry's current case, and moves those that need another pass to the front.
static bool take_pass(struct entry *entries, size_t *count, struct vb_cases *cases, struct tally *tally,
                      struct vb_error *error) {
    cases->count = *count;
    for (size_t i = 0; i < *count; i++)
        cases->list[i] = entries[i].current;
    while (run.result.record_count)
        vb_record_free(&run.result.records[--run.result.record_count]);
    free(run.result.records);
    run.result.records = NULL;
    if (!vb_run_cases(&run, cases, error))
        return false;
    *count = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (needs_another_pass(&entries[i], &run.result.records[i], tally))
            entries[(*count)++] = entries[i];
    fflush(stdout);
    return true;
}

// `seen` holds the keys of the programs so far.
static bool has_new_program(const struct vb_plan *plan, json_t *seen) {
    size_t before = json_object_size(seen);
    for (uint32_t i = 0; i < plan->program_count; i++)
        json_object_set_new(seen, vb_program_key(&plan->programs[i]).text, json_true());
    return json_object_size(seen) > before || !plan->program_count;
}

// Returns how many entries are left.
static size_t abridge(struct entry *entries, size_t count) {
    json_t *seen = json_object();
    size_t kept = 0;
    for (struct entry *entry = entries; entry < entries + count; entry++) {
        struct vb_plan plan;
        struct vb_error ignored;
        bool planned = vb_plan_build(&plan, &entry->full, &run.caps, &ignored);
        if (planned && !has_new_program(&plan, seen))
            continue;
        // Enough for several tiles of the largest matmul, and for several workgroups of anything else.
        double most_work = vb_id_matches(vb_case_id(&entry->full).text, "matmul/*") ? 1 << 27 : 1 << 24;
        while (planned && vb_case_work(&entry->current) > most_work && reduce(entry, &plan))
            continue;
        entries[kept++] = *entry;
    }
    json_decref(seen);
    return kept;
}

static bool all_irreducible(const struct entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!entries[i].irreducible)
            return false;
    return true;
}

static bool execute(struct vb_cases *cases, bool brief, struct tally *tally, struct vb_error *error) {
    size_t count = cases->count;
    struct entry *entries = calloc(count, sizeof *entries);
    bool ok = entries || vb_fail_memory(error);
    for (size_t i = 0; ok && i < count; i++)
        entries[i] = (struct entry){cases->list[i], cases->list[i]};
    if (ok && brief)
        count = abridge(entries, count);
    while (ok && count) {
        ok = take_pass(entries, &count, cases, tally, error);
        // More of a reduced case would show nothing more.
        run.settings.sampling.max_time_ns = all_irreducible(entries, count) ? LONGEST_ITERATION : VB_SECOND;
    }
    free(entries);
    return ok;
}

int main(int argc, const char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: execute whole|brief CACHE_FOLDER [PATTERN...]\n");
        return 2;
    }
    // LLVM compiles inside the first dispatch, and slowly. So its code is kept, and it is given time.
    run = (struct vb_run){
        .settings = {.queue_family = VB_ANY_QUEUE_FAMILY, .seed = 1, .sampling = VB_SAMPLING_ONCE},
        .client = {.executable = VKBENCH_PATH, .deadline = 400 * VB_SECOND},
    };
    run.settings.sampling.max_time_ns = 10 * VB_SECOND;
    VB_COPY(run.disk_cache, argv[2]);
    VB_FORMAT(run.settings.pipeline_cache, "%s/pipelines", argv[2]);
    struct vb_selection selection = {.filters = {argv + 3, (size_t)argc - 3}};
    struct vb_cases cases;
    struct tally tally = {0};
    struct vb_error error;
    bool ok = vb_select(&selection, &cases, &error) && vb_run_open(&run, &error) &&
              execute(&cases, !strcmp(argv[1], "brief"), &tally, &error);
    if (ok)
        printf("%zu verified at full size, %zu on less work, %zu not executed, %zu faulty\n", tally.full,
               tally.reduced, tally.not_executed, tally.faulty);
    else
        printf("stopped: %s\n", error.message);
    vb_cases_free(&cases);
    vb_run_free(&run);
    return !ok || tally.faulty;
}
