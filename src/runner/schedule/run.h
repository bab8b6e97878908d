// The supervisor's side of a run on one device. It owns the schedule and the result, and never touches
// Vulkan.
#pragma once

#include "runner/config.h"
#include "runner/schedule/predict.h"
#include "runner/selection/assign.h"
#include "runner/worker/client.h"

struct vb_progress {
    const char *id;    // the case in hand
    const char *stage; // such as "round 3 of 12", where cases are not done one by one; otherwise NULL
    size_t done, total;
    double fraction; // of the time
    double left_ns;  // 0 until there is something to estimate it from
};

// vb_run_create sets the first two fields, and the caller may set the others down to `context`.
struct vb_run {
    struct vb_settings settings; // its own copy, which it completes for its cases and its device
    struct vb_client client;
    char disk_cache[VB_PATH_SIZE]; // a folder for the driver's disk cache; empty to keep that off
    struct vb_predictor predictor; // only its `rechecks` may be set; there is always at least one
    // If this is not NULL, it has an element for each case. Where that points to a record, the case is not
    // run: the record is moved to the result, and left empty.
    struct vb_record **kept;
    const char *stage; // what progress calls vb_run_cases, if that is one step of several; may be NULL
    void (*progress)(void *context, const struct vb_progress *progress); // may be NULL
    // This is called after each family with all that is finished. It may be NULL.
    void (*checkpoint)(void *context, const struct vb_result *so_far);
    void *context;

    struct vb_caps caps;
    struct vb_result result;
    struct vb_text notes; // lines for the user
    bool has_begun;       // vb_run_begin_round has been called
};

// Lists the machine's devices, through the kind of worker that `config` asks for. Free the list even if this
// fails.
bool vb_run_list_devices(const struct vb_run_config *config, struct vb_device_list *devices,
                         struct vb_error *error);

// Returns a run that is not open yet. Free it with vb_run_free.
struct vb_run vb_run_create(const struct vb_run_config *config);

// Opens the device, and fills `caps` and the result's header. If it fails, the header lacks only the device.
bool vb_run_open(struct vb_run *run, struct vb_error *error);

// The first step of vb_run_open, which fills in the header but for its device. Results are published, so
// nothing there names the machine or its user. Returns false if memory ran out.
bool vb_run_describe(struct vb_run *run);

// Gives the empty result a record for each case. A case that is wrong or fails does not make this fail,
// unless lost workers show that the device has gone bad. If it does fail, the result keeps the finished
// cases, and is not `complete`.
bool vb_run_cases(struct vb_run *run, const struct vb_cases *cases, struct vb_error *error);

// Call this before each round, while the device has no work. Before every round but the run's first, it rests
// for the pause of the settings. It fails only if the run is cancelled meanwhile.
bool vb_run_begin_round(struct vb_run *run, struct vb_error *error);

// Fails with VB_ERR_SKIP if one iteration is predicted to take longer than the run allows.
bool vb_run_check_time(struct vb_run *run, const struct vb_case *bench_case, struct vb_error *error);

static inline void vb_run_report(const struct vb_run *run, const struct vb_progress *progress) {
    if (run->progress)
        run->progress(run->context, progress);
}

// Saves the pipeline cache and ends the worker. Trouble with either goes to the notes.
void vb_run_close(struct vb_run *run);

void vb_run_free(struct vb_run *run);

// Whether an error is no fault of the case in hand, so that no other case can run either.
bool vb_ends_run(const struct vb_error *error);

// Returns the status of a case that has ended with this error.
enum vb_status vb_status_of(const struct vb_error *error);

// Gives the record the status and the reason of this error, and takes away its figures.
void vb_record_set_fault(struct vb_record *record, const struct vb_error *fault);
