#include "runner/worker/client.h"

#include "base/system.h"
#include "benches/list.h"
#include "result/json.h"
#include "sensors/sensors.h"

#include <stdlib.h>
#include <string.h>

// This must cover one compile, one long submit, or all the short submits of a request.
#define DEFAULT_DEADLINE (90 * VB_SECOND)
#define EXIT_GRACE (10 * VB_SECOND)

// `bench_case` may be NULL.
static struct vb_request make_request(enum vb_op op, uint32_t slot, const struct vb_case *bench_case) {
    struct vb_request request;
    memset(&request, 0, sizeof request); // the padding is sent too
    request.op = op;
    request.slot = slot;
    if (bench_case) {
        request.custom = bench_case->bench->shader_job ? bench_case->bench : NULL;
        while (!request.custom && vb_benches[request.bench] != bench_case->bench)
            request.bench++;
        memcpy(request.value, bench_case->value, sizeof request.value);
    }
    return request;
}

bool vb_client_is_up(const struct vb_client *client) {
    return client->local || client->process.id;
}

char *const *vb_client_environment(const struct vb_client *client) {
    return client->environment ? client->environment : vb_environment();
}

static double longest_silence(const struct vb_client *client) {
    return client->deadline > 0 ? client->deadline : DEFAULT_DEADLINE;
}

// Returns whether the worker exited cleanly within `grace`.
static bool stop(struct vb_client *client, double grace) {
    vb_worker_destroy(client->local);
    client->local = NULL;
    json_decref(client->json);
    client->json = NULL;
    free(client->sender.hashes);
    client->sender = (struct vb_sender){0};
    return !client->process.id ||
           vb_process_end(&client->process, grace, client->ending, sizeof client->ending);
}

bool vb_client_close(struct vb_client *client, struct vb_error *error) {
    struct vb_request request = make_request(VB_OP_EXIT, 0, NULL);
    struct vb_channel channel = client->process.channel;
    bool is_process = client->process.id;
    bool asked = is_process && vb_send_request(&client->sender, channel, &request);
    // A driver can hang as it is closed. Waiting on the channel, and not on the process, lets that be
    // cancelled.
    struct vb_deadline deadline = {vb_now() + (client->deadline > 0 ? client->deadline : EXIT_GRACE),
                                   client->cancel};
    enum vb_read outcome = asked ? VB_READ_DONE : VB_READ_CLOSED;
    char last_mark = 0;
    while (outcome == VB_READ_DONE)
        outcome = vb_channel_read(channel, &last_mark, 1, deadline);
    bool clean = stop(client, outcome == VB_READ_CLOSED ? EXIT_GRACE : 0);
    // A program that ignores SIGCHLD never learns the exit status, so only the missing mark shows a crash.
    clean &= !is_process || last_mark == VB_MARK_CLOSED;
    if (!clean && !vb_cancelled(client->cancel))
        return vb_fail(error, VB_ERR_LOST, "the worker %s while closing the device", client->ending);
    return true;
}

// Reads signs of life and then the reply. `compiles` counts the compiles that have begun and not ended.
static enum vb_read receive(struct vb_client *client, const struct vb_request *request, int *compiles) {
    struct vb_channel channel = client->process.channel;
    struct vb_deadline deadline = {vb_now() + longest_silence(client), client->cancel};
    for (char mark = 0; mark != VB_MARK_REPLY;) {
        enum vb_read outcome = vb_channel_read_some(channel, &mark, &(size_t){1}, &deadline);
        if (outcome != VB_READ_DONE)
            return outcome;
        deadline.time = vb_now() + longest_silence(client);
        *compiles += (mark == VB_MARK_COMPILING) - (mark == VB_MARK_COMPILED);
    }
    return vb_receive_reply(channel, request, &client->reply, &client->json, deadline);
}

static bool call_process(struct vb_client *client, const struct vb_request *request, struct vb_error *error) {
    if (!client->process.id && !vb_process_spawn(&client->process, client->executable, VB_WORKER_ARGUMENT,
                                                 vb_client_environment(client), error))
        return false;
    int compiles = 0;
    enum vb_read outcome = VB_READ_CLOSED;
    if (vb_send_request(&client->sender, client->process.channel, request))
        outcome = receive(client, request, &compiles);
    if (outcome == VB_READ_DONE)
        return true;
    stop(client, outcome == VB_READ_CLOSED ? EXIT_GRACE : 0);
    if (vb_cancelled(client->cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    const char *when = compiles > 0 ? " while compiling" : "";
    if (outcome == VB_READ_LATE)
        return vb_fail(
            error, VB_ERR_LOST,
            "the worker hung%s: it gave no answer in %s, and was killed. If it is only slow, raise --timeout",
            when, vb_show_time(longest_silence(client)).text);
    client->compiler_crashed = compiles > 0;
    return vb_fail(error, VB_ERR_LOST, "the worker crashed%s: it %s", when, client->ending);
}

static bool call_local(struct vb_client *client, const struct vb_request *request, struct vb_error *error) {
    if (!client->local)
        client->local = vb_worker_create(NULL, NULL);
    if (!client->local)
        return vb_fail_memory(error);
    client->json = vb_worker_handle(client->local, request, &client->reply);
    return true;
}

// Sends a request, starting a worker if there is none. The answer is left in the client's `reply` and `json`.
static bool call_worker(struct vb_client *client, struct vb_request request, struct vb_error *error) {
    client->compiler_crashed = false;
    json_decref(client->json);
    client->json = NULL;
    if (!client->process.id && vb_cancelled(client->cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    bool answered =
        client->executable ? call_process(client, &request, error) : call_local(client, &request, error);
    if (!answered || !client->reply.error.code)
        return answered;
    *error = client->reply.error;
    if (error->code == VB_ERR_LOST)
        stop(client, 0);
    return false;
}

// Sends a request that needs the open device.
static bool call_device(struct vb_client *client, struct vb_request request, struct vb_error *error) {
    return vb_client_revive(client, error) && call_worker(client, request, error);
}

bool vb_client_list_devices(struct vb_client *client, struct vb_device_list *devices,
                            struct vb_error *error) {
    struct vb_error ignored;
    bool ok = call_worker(client, make_request(VB_OP_DEVICES, 0, NULL), error);
    if (!ok && error->code != VB_ERR_CANCELLED)
        error->code = VB_ERR_NO_DEVICE;
    if (ok && !vb_schema_read(vb_device_list_fields, devices, client->json))
        ok = vb_fail_memory(error);
    vb_client_close(client, &ignored);
    return ok;
}

// Sends `client->opening`, and sets `client->device`. The reply's JSON is {"device", "notes"}.
static bool open_device(struct vb_client *client, struct vb_error *error) {
    const char *name, *driver;
    if (!call_worker(client, client->opening, error)) {
        if (error->code == VB_ERR_LOST)
            vb_error_set(error, VB_ERR_NO_DEVICE, "the device could not be opened: %s", error->message);
        return false;
    }
    if (json_unpack(client->json, "{s{ss ss}}", "device", "name", &name, "driver", &driver))
        return vb_fail_memory(error);
    VB_FORMAT(client->device, "%s\n%s", name, driver);
    return true;
}

bool vb_client_open(struct vb_client *client, const struct vb_settings *settings, const char *disk_cache,
                    struct vb_caps *caps, struct vb_device_info *device, struct vb_text *notes,
                    struct vb_error *error) {
    // An iteration may take several times what was predicted, so a long --max-time also lengthens the default
    // deadline.
    double longest = 10 * settings->sampling.max_time_ns;
    if (client->deadline <= 0 && longest > VB_DEFAULT_WAIT_LIMIT)
        client->deadline = VB_MAX(longest, DEFAULT_DEADLINE);
    client->opening = make_request(VB_OP_OPEN, 0, NULL);
    client->opening.settings = *settings;
    if (client->deadline > 0)
        client->opening.settings.wait_limit = client->deadline;
    client->opening.settings.deadline = longest_silence(client);
    VB_COPY(client->opening.subprocess.disk_cache, disk_cache);
    if (!open_device(client, error))
        return false;
    *caps = client->reply.caps;
    vb_text_add(notes, "%s", json_string_value(json_object_get(client->json, "notes")));
    if (!vb_schema_read(vb_device_fields, device, json_object_get(client->json, "device")))
        return vb_fail_memory(error);
    client->sensors = &device->sensors;
    client->notes = notes;
    if (settings->sampling.rounds)
        vb_sensors_report(client->sensors, &client->reported_sensors, notes);
    return true;
}

bool vb_client_revive(struct vb_client *client, struct vb_error *error) {
    if (vb_client_is_up(client))
        return true;
    char before[sizeof client->device];
    VB_COPY(before, client->device);
    if (!open_device(client, error)) {
        // The device was opened with these settings before, so neither they nor a case are at fault.
        if (error->code != VB_ERR_CANCELLED)
            error->code = VB_ERR_NO_DEVICE;
        return false;
    }
    // A GPU that has just been lost may be gone from the list, and the best device is then another one.
    if (strcmp(before, client->device))
        return vb_fail(error, VB_ERR_NO_DEVICE, "the device did not come back after it was lost");
    return true;
}

bool vb_client_probe(struct vb_client *client, const struct vb_case *bench_case, double *ns,
                     struct vb_error *error) {
    bool ok = call_device(client, make_request(VB_OP_PROBE, 0, bench_case), error);
    *ns = client->reply.pace.iteration_ns;
    return ok;
}

bool vb_client_prepare(struct vb_client *client, uint32_t slot, const struct vb_case *bench_case,
                       struct vb_pace *pace, struct vb_error *error) {
    struct vb_request request = make_request(VB_OP_PREPARE, slot, bench_case);
    memcpy(&request.pace, pace, sizeof *pace);
    bool ok = call_device(client, request, error);
    if (ok)
        *pace = client->reply.pace;
    return ok;
}

bool vb_client_sample_round(struct vb_client *client, uint32_t slot, struct vb_error *error) {
    return call_device(client, make_request(VB_OP_SAMPLE, slot, NULL), error);
}

static bool update_sensors(struct vb_client *client) {
    struct vb_device_sensors later = {0};
    bool ok = vb_schema_read(vb_sensors_fields, &later, json_object_get(client->json, "sensors"));
    ok = ok && vb_device_sensors_update(client->sensors, &later);
    vb_sensors_report(&later, &client->reported_sensors, client->notes);
    vb_device_sensors_free(&later);
    return ok;
}

// The reply's JSON is {"record", "sensors"}.
bool vb_client_release(struct vb_client *client, uint32_t slot, struct vb_record *record,
                       struct vb_error *error) {
    if (vb_client_is_up(client) && !call_worker(client, make_request(VB_OP_RELEASE, slot, NULL), error))
        return false;
    if (!record)
        return true;
    json_t *json = json_object_get(client->json, "record");
    if (!json || !update_sensors(client))
        return vb_fail_memory(error);
    return vb_record_from_json(record, json, error);
}

bool vb_client_take(struct vb_client *client, uint32_t slot, struct vb_elapsed *sample, struct vb_pace *pace,
                    struct vb_error *error) {
    bool ok = call_device(client, make_request(VB_OP_TAKE, slot, NULL), error);
    *sample = client->reply.sample;
    pace->settled_ns = client->reply.pace.settled_ns;
    return ok;
}

bool vb_client_check(struct vb_client *client, uint32_t slot, struct vb_error *error) {
    return call_device(client, make_request(VB_OP_CHECK, slot, NULL), error);
}

json_t *vb_client_inspect(struct vb_client *client, const struct vb_case *bench_case, uint32_t program,
                          bool with_code, struct vb_error *error) {
    struct vb_request request = make_request(VB_OP_INSPECT, 0, bench_case);
    request.program = program;
    request.with_code = with_code;
    if (!call_device(client, request, error))
        return NULL;
    if (!client->json)
        vb_error_memory(error);
    return json_incref(client->json);
}

bool vb_client_read_outputs(struct vb_client *client, const struct vb_case *bench_case,
                            void *const outputs[VB_MAX_BUFFERS], struct vb_error *error) {
    struct vb_request request = make_request(VB_OP_OUTPUTS, 0, bench_case);
    memcpy(request.outputs, outputs, sizeof request.outputs);
    return call_device(client, request, error);
}

bool vb_client_save_cache(struct vb_client *client, struct vb_error *error) {
    return !vb_client_is_up(client) || call_worker(client, make_request(VB_OP_SAVE, 0, NULL), error);
}

bool vb_client_run_subprocess(const struct vb_case *bench_case, const struct vb_settings *settings,
                              const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                              struct vb_error *error) {
    // Its deadline is well within our own, so that a hang costs only the process that hung.
    struct vb_client client = {.executable = vb_process_self(), .deadline = settings->deadline / 2};
    struct vb_request request = make_request(VB_OP_SUBPROCESS, 0, bench_case);
    struct vb_error ignored;
    request.settings = *settings;
    request.subprocess = *subprocess;
    bool ok = call_worker(&client, request, error);
    if (!vb_client_close(&client, ok ? error : &ignored))
        ok = false;
    for (uint32_t i = 0; ok && i < client.reply.readings.count && readings->count < VB_MAX_READINGS; i++)
        readings->list[readings->count++] = client.reply.readings.list[i];
    // This must not be reported as VB_ERR_LOST, because this worker still has its device.
    if (!ok && error->code != VB_ERR_SKIP && error->code != VB_ERR_WRONG && error->code != VB_ERR_MEMORY)
        vb_error_set(error, VB_ERR_DRIVER, "a fresh process failed: %s", error->message);
    return ok;
}
