#include "runner/tuning/shader.h"

#include "base/system.h"
#include "plan/plan.h"
#include "runner/paired/reference.h"
#include "runner/selection/shader_cases.h"
#include "runner/tuning/grid.h"
#include "runner/tuning/measure.h"

#include <stdlib.h>

enum {
    MAX_UNBUILT = 24, // if so many candidates in a row are refused from the start, the command is at fault
    FINALISTS = 4,
    MAX_NOTED = 8192, // bytes of notes
};

// A candidate whose time in the search is within this factor of the best may really be the faster one.
#define CLOSE_CALL 1.15

_Static_assert(VB_MAX_SPACE_SIZE <= UINT64_C(1) << VB_MAX_GRID_AXES, "every axis has at least two values");

struct built_candidate {
    struct vb_custom custom;
    struct vb_shader_job_cases made;
};

// What is needed to run a trial of the log again.
struct shader_trial {
    struct vb_grid_choice choice;
    uint32_t batch;
};

struct point_search {
    struct vb_shader_tuner *tuner;
    uint32_t point;
    double started, deadline;
    struct vb_tuning_log *log;
    struct vb_grid_search grid;
    VB_LIST_OF(struct shader_trial) trials;
    struct vb_error condition_error; // from --where
    struct vb_error first_refusal;   // of a candidate that could not be built

    size_t reference_number; // of its trial; 0 until a candidate is sound
    struct built_candidate reference_built;
    struct vb_reference reference;
    bool exact_floats; // a candidate was wrong where floats had to be equal
};

static void note_once(struct vb_shader_tuner *tuner, const struct vb_text *lines) {
    for (const char *at = vb_text_string(lines); *at; at += strspn(at, "\n")) {
        int length = (int)strcspn(at, "\n");
        struct vb_phrase line = vb_phrase("%.*s", length, at);
        if (tuner->noted.length < MAX_NOTED && !strstr(vb_text_string(&tuner->noted), line.text)) {
            vb_text_add(&tuner->noted, "%s\n", line.text);
            vb_text_add(&tuner->run.notes, "%.*s\n", length, at);
        }
        at += length;
    }
}

static bool open_run(struct vb_shader_tuner *tuner, const struct vb_settings *settings,
                     struct vb_error *error) {
    struct vb_run *run = &tuner->run;
    struct vb_text earlier = run->notes;
    run->notes = (struct vb_text){0};
    vb_run_free(run);
    *run = vb_run_create(tuner->config);
    run->settings = *settings;
    run->progress = tuner->progress;
    bool ok = vb_run_open(run, error);
    struct vb_text fresh = run->notes;
    run->notes = earlier;
    note_once(tuner, &fresh);
    vb_text_free(&fresh);
    return ok;
}

bool vb_shader_tuner_open(struct vb_shader_tuner *tuner, const struct vb_custom_words *words,
                          struct vb_error *error) {
    if (!vb_space_open(&tuner->space, words, tuner->config->cancel, error)) {
        vb_text_add(&tuner->details, "%s", vb_text_string(&tuner->space.memory.notes));
        return false;
    }
    if (!tuner->space.axis_count)
        return vb_fail(error, VB_ERR_USAGE,
                       "there is nothing to search: list the values of a define or a constant, as in "
                       "-D TILE=8,16,32 or --spec 0=64,128");
    note_once(tuner, &tuner->space.memory.notes);
    return open_run(tuner, &tuner->config->settings, error);
}

void vb_shader_tuner_free(struct vb_shader_tuner *tuner) {
    vb_run_free(&tuner->run);
    vb_space_free(&tuner->space);
    vb_text_free(&tuner->noted);
    vb_text_free(&tuner->details);
}

static void free_candidate(struct built_candidate *built) {
    vb_shader_job_cases_free(&built->made);
    vb_custom_free(&built->custom);
}

// Compiles a choice, and makes its case. Free `built` even if this fails.
static bool build_candidate(struct point_search *search, const struct vb_grid_choice *choice,
                            struct built_candidate *built, struct vb_error *error) {
    struct vb_shader_tuner *tuner = search->tuner;
    struct vb_settings settings = tuner->run.settings;
    const struct vb_shader_job *reference = search->reference_number ? search->reference.job : NULL;
    if (!vb_space_build(&tuner->space, search->point, choice->index, reference, &built->custom, error))
        return false;
    if (!vb_shader_job_cases_create(&built->made, built->custom.variants, 1, &settings, error))
        return false;
    bool needs_more = memcmp(settings.wanted, tuner->run.settings.wanted, sizeof settings.wanted) != 0 ||
                      settings.user_loops != tuner->run.settings.user_loops;
    if (needs_more && !open_run(tuner, &settings, error))
        return vb_ends_run(error) ? false : vb_fail(error, VB_ERR_NO_DEVICE, "%s", error->message);
    return true;
}

// Makes the reference's outputs what the candidate must give. It may write buffers that no earlier one did.
static bool expect_reference(struct point_search *search, struct built_candidate *built,
                             struct vb_error *error) {
    struct vb_reference *reference = &search->reference;
    bool missing = false;
    vb_reference_want(reference, built->custom.variants);
    for (size_t i = 0; i < VB_MAX_BUFFERS; i++)
        missing |= reference->wanted[i] && !reference->outputs[i];
    if (missing && !vb_reference_take(reference, &search->tuner->run, error)) {
        vb_reference_free(reference);
        return vb_fail_in(error, "the reference did not run again");
    }
    vb_reference_expect(reference, built->custom.variants);
    return true;
}

static bool become_reference(struct point_search *search, struct built_candidate *built,
                             struct vb_error *error) {
    struct vb_reference *reference = &search->reference;
    vb_reference_free(reference);
    *reference = (struct vb_reference){built->custom.variants, built->made.cases.list};
    vb_reference_want(reference, reference->job);
    if (!vb_reference_take(reference, &search->tuner->run, error))
        return false;
    return vb_reference_check(reference, &search->tuner->run, error);
}

// Checks and times a candidate, and fills in its trial if it is sound.
static bool measure(struct point_search *search, struct built_candidate *built, struct vb_trial *trial,
                    uint32_t *batch, struct vb_error *error) {
    struct vb_run *run = &search->tuner->run;
    const struct vb_case *bench_case = built->made.cases.list;
    const struct vb_shader_job *job = built->custom.variants;
    bool user_expects = vb_shader_job_expects(job);
    struct vb_plan plan;
    struct vb_pace pace;
    if (!vb_plan_build(&plan, bench_case, &run->caps, error))
        return false;
    if (!search->reference_number && !become_reference(search, built, error))
        return false;
    if (search->reference_number && !expect_reference(search, built, error))
        return false;
    if (search->reference_number && !vb_shader_job_expects(job))
        return vb_fail(error, VB_ERR_SKIP,
                       "it shares no output with the reference, so nothing shows that they agree");
    if (!vb_candidate_time(run, bench_case, search->grid.best_ns, &pace, &trial->reason, error)) {
        if (error->code == VB_ERR_WRONG && search->reference_number)
            search->exact_floats |= vb_reference_is_exact(&search->reference, job);
        return false;
    }
    // To agree with an output that is NaN, or that was never written, proves nothing.
    bool agrees = search->reference_number && !trial->reason.length;
    trial->status = user_expects || agrees ? VB_VERIFIED : VB_UNCHECKED;
    trial->ns = pace.iteration_ns;
    trial->work = vb_case_work(bench_case);
    VB_COPY(trial->unit, vb_case_unit(bench_case));
    *batch = pace.batch;
    return true;
}

static struct vb_trial *add_trial(struct point_search *search, const struct vb_grid_choice *choice) {
    const struct vb_space *space = &search->tuner->space;
    struct shader_trial *again = VB_LIST_ADD(search->trials);
    struct vb_trial *trial = again ? vb_trial_add(search->log, VB_FAILED, "") : NULL;
    if (!trial)
        return NULL;
    again->choice = *choice;
    for (size_t i = 0; i < space->axis_count; i++) {
        const struct vb_space_axis *axis = &space->axes[i];
        if (!vb_values_set_text(&trial->values, axis->name, axis->values.list[choice->index[i]]))
            return NULL;
    }
    return trial;
}

// Keeps the first refusal for the user, and adds the first line of the compiler's log to the message.
static void explain_refusal(struct point_search *search, const struct built_candidate *built,
                            struct vb_error *fault) {
    const char *details = vb_text_string(&built->custom.notes);
    if (!search->tuner->has_built && !search->first_refusal.code) {
        search->first_refusal = *fault;
        vb_text_add(&search->tuner->details, "%s", details);
    }
    if (details[0])
        vb_error_set(fault, fault->code, "%s: %.*s", fault->message, (int)strcspn(details, "\n"), details);
}

// Fails if the command line has a mistake that only a built shader shows.
static bool accept_build(struct point_search *search, const struct built_candidate *built,
                         struct vb_error *error) {
    struct vb_shader_tuner *tuner = search->tuner;
    note_once(tuner, &built->custom.notes);
    if (tuner->has_built)
        return true;
    tuner->has_built = true;
    vb_text_free(&tuner->details);
    size_t earlier = tuner->space.memory.notes.length;
    if (vb_space_check_used(&tuner->space, error))
        return true;
    vb_text_add(&tuner->details, "%s", vb_text_string(&tuner->space.memory.notes) + earlier);
    return false;
}

// A search is named like its shader, with the parameters and none of the values that vary.
static void name_search(struct point_search *search, const char *job_id) {
    struct vb_tuning_log *log = search->log;
    const char *name = job_id + strcspn(job_id, "/");
    name += *name == '/';
    VB_FORMAT(log->id, "shader%s%.*s", *name ? "/" : "", (int)strcspn(name, "/"), name);
    for (size_t i = 0; i < log->params.count; i++)
        VB_EXTEND(log->id, "%c%s=%s", i ? ',' : '/', log->params.list[i].name, log->params.list[i].text);
}

static void report_progress(const struct point_search *search) {
    const struct vb_tuning_log *log = search->log;
    double share = (vb_now() - search->started) / VB_MAX(search->deadline - search->started, 1);
    double done = VB_MAX(share, (double)log->trials.count / (double)search->grid.admitted);
    struct vb_progress progress = {log->id, "searching", log->trials.count, search->grid.admitted};
    progress.fraction = VB_MIN(done, 1);
    if (log->trials.count)
        progress.left_ns = (vb_now() - search->started) * (1 / progress.fraction - 1);
    vb_run_report(&search->tuner->run, &progress);
}

static bool time_choice(void *context, const struct vb_grid_choice *choice, double *ns,
                        struct vb_error *error) {
    struct point_search *search = context;
    if (search->condition_error.code) {
        *error = search->condition_error;
        return false;
    }
    report_progress(search);
    struct vb_trial *trial = add_trial(search, choice);
    if (!trial)
        return vb_fail_memory(error);
    struct built_candidate built = {0};
    struct vb_error fault = {0};
    bool ok = true;
    bool sound = build_candidate(search, choice, &built, &fault);
    if (sound)
        ok = accept_build(search, &built, error);
    else
        explain_refusal(search, &built, &fault);
    if (sound && !search->reference_number)
        name_search(search, built.custom.variants->id);
    if (sound && ok)
        sound = measure(search, &built, trial, &search->trials.list[search->trials.count - 1].batch, &fault);
    if (!sound)
        vb_trial_reject(trial, vb_status_of(&fault), fault.message);
    *ns = trial->ns;
    if (sound && ok && !search->reference_number) {
        search->reference_number = search->trials.count;
        search->reference_built = built;
    } else {
        free_candidate(&built);
    }
    if (!sound && vb_ends_run(&fault)) {
        vb_trial_drop_last(search->log); // nothing is known against this candidate
        *error = fault;
        return false;
    }
    return ok;
}

static bool admits(void *context, const struct vb_grid_choice *choice) {
    struct point_search *search = context;
    struct vb_error error;
    bool allowed = false;
    if (search->condition_error.code)
        return false;
    if (!vb_space_allows(&search->tuner->space, search->point, choice->index, &allowed, &error))
        search->condition_error = error;
    return allowed;
}

static bool spent(void *context) {
    const struct point_search *search = context;
    return vb_now() >= search->deadline || (!search->tuner->has_built && search->trials.count >= MAX_UNBUILT);
}

// Judges the second of two trials against the first, on new samples. One that is now wrong or fails loses its
// time. The verdict is then incomparable, as it is if the two do not fit in memory. This fails only if the
// run must end.
static bool compare_trials(struct point_search *search, const size_t numbers[2],
                           struct vb_judgement *judgement, struct vb_error *error) {
    struct built_candidate built[2] = {0};
    struct vb_pairing pairing = {.judgement = judgement};
    uint32_t batches[2];
    double times[2];
    size_t side = 0;
    bool ok = true;
    *judgement = (struct vb_judgement){0};
    VB_COPY(judgement->id, search->log->id);
    for (size_t i = 0; ok && i < 2; i++) {
        const struct shader_trial *trial = &search->trials.list[numbers[i] - 1];
        side = i;
        batches[i] = trial->batch;
        times[i] = search->log->trials.list[numbers[i] - 1].ns;
        ok = build_candidate(search, &trial->choice, &built[i], error);
        if (ok && numbers[i] != search->reference_number)
            ok = expect_reference(search, &built[i], error);
        pairing.cases[i] = built[i].made.cases.list;
    }
    if (ok) {
        pairing.batch = vb_common_batch(batches, times);
        ok = vb_candidates_compare(&search->tuner->run, &pairing, search->tuner->space.point_count, &side,
                                   error);
    }
    free_candidate(&built[0]);
    free_candidate(&built[1]);
    if (ok || vb_ends_run(error))
        return ok;
    vb_judgement_reset(judgement, VB_INCOMPARABLE);
    VB_COPY(judgement->reason, error->message);
    if (vb_status_of(error) != VB_SKIPPED)
        vb_trial_reject(&search->log->trials.list[numbers[side] - 1], vb_status_of(error), error->message);
    return true;
}

// A few samples cannot order candidates that are close, so the fastest meet in pairs. Sets `finalist` to the
// number of the best, which has lost its time if it went wrong meanwhile.
static bool choose_finalist(struct point_search *search, size_t *finalist, struct vb_error *error) {
    const struct vb_trial *trials = search->log->trials.list;
    size_t numbers[FINALISTS] = {0}, count = vb_fastest_trials(search->log, numbers, FINALISTS);
    double limit_ns = CLOSE_CALL * trials[numbers[0] - 1].ns;
    *finalist = numbers[0];
    for (size_t i = 1; i < count && trials[numbers[i] - 1].ns <= limit_ns; i++) {
        struct vb_judgement judgement;
        if (trials[*finalist - 1].ns <= 0 || numbers[i] == search->reference_number)
            continue;
        if (!compare_trials(search, (size_t[]){*finalist, numbers[i]}, &judgement, error))
            return false;
        if (judgement.ratio > 0 && judgement.ratio < 1)
            *finalist = numbers[i];
    }
    return true;
}

static bool set_flags(struct point_search *search, struct vb_error *error) {
    struct vb_tuning_log *log = search->log;
    struct vb_text words = {0};
    vb_space_add_flags(&search->tuner->space, search->trials.list[log->winner - 1].choice.index, &words);
    const char *flags = vb_text_string(&words);
    vb_text_add(&log->flags, "%s", flags + strspn(flags, " "));
    bool failed = words.failed || log->flags.failed;
    vb_text_free(&words);
    return !failed || vb_fail_memory(error);
}

// The reference stays the winner unless a finalist beats it in pairs. A finalist that goes wrong there gives
// way to the next.
static bool confirm(struct point_search *search, struct vb_error *error) {
    struct vb_tuning_log *log = search->log;
    const struct vb_trial *reference = &log->trials.list[search->reference_number - 1];
    size_t finalist = 0;
    while (reference->ns > 0 && (!finalist || log->trials.list[finalist - 1].ns <= 0)) {
        if (!choose_finalist(search, &finalist, error))
            return false;
        if (finalist == search->reference_number || log->trials.list[finalist - 1].ns <= 0)
            continue;
        if (!compare_trials(search, (size_t[]){search->reference_number, finalist}, &log->pairs, error))
            return false;
    }
    if (reference->ns <= 0)
        return vb_fail(error, VB_ERR_WRONG, "the reference did not hold when it was measured again: %s",
                       vb_text_string(&reference->reason));
    log->winner = search->reference_number;
    if (finalist != search->reference_number) {
        log->baseline = search->reference_number;
        log->finalist = finalist;
        if (log->pairs.verdict == VB_FASTER || log->pairs.verdict == VB_INCOMPARABLE)
            log->winner = finalist;
    }
    return set_flags(search, error);
}

// Notes what a user should know about how the candidates were checked.
static void note_checks(struct point_search *search) {
    const struct vb_tuning_log *log = search->log;
    const struct vb_trial *reference = &log->trials.list[search->reference_number - 1];
    struct vb_text lines = {0};
    size_t wrong = 0;
    for (size_t i = 0; i < log->trials.count; i++)
        wrong += log->trials.list[i].status == VB_WRONG;
    if (search->reference_number > 1)
        vb_text_add(&lines, "the first candidate is wrong or did not run, so %s is the reference\n",
                    vb_trial_show(reference).text);
    if (reference->reason.length)
        vb_text_add(&lines, "the reference, %s, is in doubt: %s\n", vb_trial_show(reference).text,
                    vb_text_string(&reference->reason));
    if (search->exact_floats)
        vb_text_add(
            &lines,
            "the candidates' floats had to be equal; if they may round differently, give --tolerance\n");
    if (reference->status == VB_UNCHECKED && wrong >= vb_count_trials(log).timed)
        vb_text_add(&lines,
                    "many candidates differ from the reference, %s, which may be the one that is wrong; "
                    "--expect can check it\n",
                    vb_trial_show(reference).text);
    note_once(search->tuner, &lines);
    vb_text_free(&lines);
}

static bool search_point(struct point_search *search, struct vb_error *error) {
    struct vb_tuning_log *log = search->log;
    bool ok = vb_grid_search_run(&search->grid, NULL, error);
    log->admitted = search->grid.admitted;
    log->cut_short = search->grid.cut_short;
    if (!ok)
        return false;
    if (search->condition_error.code || (!search->tuner->has_built && search->first_refusal.code)) {
        *error = search->condition_error.code ? search->condition_error : search->first_refusal;
        return false;
    }
    if (!search->reference_number && vb_count_trials(log).faulty)
        return vb_fail(error, VB_ERR_WRONG, "every candidate that was tried is wrong, failed or was pruned");
    if (!search->reference_number)
        return vb_fail(error, VB_ERR_SKIP, "this device can run none of the candidates that were tried");
    note_checks(search);
    return confirm(search, error);
}

bool vb_tune_shader(struct vb_shader_tuner *tuner, uint32_t point, double deadline, struct vb_tuning_log *log,
                    struct vb_error *error) {
    const struct vb_space *space = &tuner->space;
    struct point_search search = {tuner, point, vb_now(), deadline, log};
    search.grid = (struct vb_grid_search){.axis_count = space->axis_count,
                                          .seed = tuner->run.settings.seed,
                                          .admits = admits,
                                          .time = time_choice,
                                          .spent = spent,
                                          .context = &search};
    for (size_t i = 0; i < space->axis_count; i++)
        search.grid.axes[i] = space->axes[i].values;
    const struct vb_named_values *params = &space->points[point];
    for (size_t i = 0; i < params->count; i++)
        if (!vb_values_set_text(&log->params, params->list[i].name, params->list[i].text))
            return vb_fail_memory(error);
    log->combinations = space->size;
    name_search(&search, "");
    bool ok = search_point(&search, error);
    vb_reference_free(&search.reference);
    free_candidate(&search.reference_built);
    free(search.trials.list);
    return ok;
}
