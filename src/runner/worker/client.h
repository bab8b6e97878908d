// The supervisor's end of a worker, with one call for each request. The worker is another process or, for
// debuggers, this one.
//
// After a crash, a hang or a lost device, a call fails with VB_ERR_LOST, and the worker is gone with all that
// its slots held. The next call starts a new worker on the same device, or fails with VB_ERR_NO_DEVICE.
#pragma once

#include "base/process.h"
#include "result/result.h"
#include "runner/worker/serialise.h"
#include "runner/worker/worker.h"

// Set the first four fields and zero the rest.
struct vb_client {
    const char *executable;   // NULL for a worker in this process
    struct vb_cancel cancel;  // polled during each request
    double deadline;          // for each sign of life from the worker, in nanoseconds; 0 for the default
    char *const *environment; // of the worker process; NULL for ours

    struct vb_process process;
    struct vb_worker *local;
    struct vb_sender sender;
    struct vb_request opening; // is sent again to each new worker
    struct vb_reply reply;     // the latest one
    json_t *json;              // of that reply; NULL if it had none
    char device[1024];         // the name and driver of the device that was opened
    char ending[128];          // how the last worker process ended
    bool compiler_crashed;     // the last call failed because the worker died inside a compile

    // These are the caller's, from vb_client_open. Releasing a case adds to them what the sensors have shown.
    struct vb_device_sensors *sensors;
    struct vb_text *notes;
    uint32_t reported_sensors; // see vb_sensors_report
};

// Fills a zeroed list, and ends the worker. Free the list even if this fails.
bool vb_client_list_devices(struct vb_client *client, struct vb_device_list *devices, struct vb_error *error);

// Starts a worker, opens the device, and fills `caps` and a zeroed `device`. The device can only compile if
// the settings have no rounds. `disk_cache` is a folder for the driver's disk cache, or empty to keep that
// off. The worker's warnings are added to `notes`. Keep `device` and `notes` in place while cases run.
bool vb_client_open(struct vb_client *client, const struct vb_settings *settings, const char *disk_cache,
                    struct vb_caps *caps, struct vb_device_info *device, struct vb_text *notes,
                    struct vb_error *error);

// Starts a new worker if the last one was lost or closed. The calls below do this themselves.
bool vb_client_revive(struct vb_client *client, struct vb_error *error);

// Ends the worker. Fails, with how it ended, if it did not exit cleanly. Cancelling kills it, and succeeds.
bool vb_client_close(struct vb_client *client, struct vb_error *error);

bool vb_client_is_up(const struct vb_client *client);
char *const *vb_client_environment(const struct vb_client *client);

// Roughly times one iteration, without verifying it.
bool vb_client_probe(struct vb_client *client, const struct vb_case *bench_case, double *ns,
                     struct vb_error *error);

// Compiles the case, and keeps it in `slot`. If `pace` has no batch, this also verifies the case, chooses a
// batch, and fills in the pace's times.
bool vb_client_prepare(struct vb_client *client, uint32_t slot, const struct vb_case *bench_case,
                       struct vb_pace *pace, struct vb_error *error);

// Takes the next round of a prepared case.
bool vb_client_sample_round(struct vb_client *client, uint32_t slot, struct vb_error *error);

// Empties the slot, if there is a worker. `record` may be NULL. Otherwise it must be zeroed, receives the
// slot's samples, and must be freed even if this fails.
bool vb_client_release(struct vb_client *client, uint32_t slot, struct vb_record *record,
                       struct vb_error *error);

// Takes one sample of a prepared case, and sets the pace's `settled_ns`.
bool vb_client_take(struct vb_client *client, uint32_t slot, struct vb_elapsed *sample, struct vb_pace *pace,
                    struct vb_error *error);

// Verifies what those samples wrote.
bool vb_client_check(struct vb_client *client, uint32_t slot, struct vb_error *error);

// Compiles one program of the case's plan. Returns the array of its executables, which the caller owns.
json_t *vb_client_inspect(struct vb_client *client, const struct vb_case *bench_case, uint32_t program,
                          bool with_code, struct vb_error *error);

// Runs one iteration of a shader job, unchecked. Each of `outputs` that is not NULL receives the whole
// resource that has its index.
bool vb_client_read_outputs(struct vb_client *client, const struct vb_case *bench_case,
                            void *const outputs[VB_MAX_BUFFERS], struct vb_error *error);

// Writes the pipeline cache to its file. If there is no worker, it does nothing.
bool vb_client_save_cache(struct vb_client *client, struct vb_error *error);

// A host benchmark's subprocess is another worker, of which the first is the supervisor. This starts one for
// a single request, appends its readings, and ends it.
vb_subprocess_runner vb_client_run_subprocess;
