#include "runner/schedule/run.h"

#include "base/system.h"
#include "runner/schedule/header.h"
#include "runner/schedule/predict.h"

// An iteration may take several times what was predicted, so a long --max-time also lengthens the default
// deadline.
static void allow_for_max_time(struct vb_run *run) {
    enum { MARGIN = 10 };
    if (run->client.deadline <= 0 && MARGIN * run->settings.max_time > VB_DEFAULT_WAIT_LIMIT)
        run->client.deadline = VB_MAX(MARGIN * run->settings.max_time, vb_client_deadline(&run->client));
}

static bool open_device(struct vb_run *run, json_t **opened, struct vb_error *error) {
    struct vb_request request = vb_request_make(VB_OP_OPEN, 0, NULL);
    struct vb_reply reply;
    allow_for_max_time(run);
    request.settings = run->settings;
    if (run->client.deadline > 0)
        request.settings.wait_limit = run->client.deadline;
    request.settings.deadline = vb_client_deadline(&run->client);
    VB_COPY(request.subprocess.disk_cache, run->disk_cache);
    if (!vb_client_call(&run->client, &request, &reply, opened, error)) {
        if (error->code == VB_ERR_LOST)
            vb_error_set(error, VB_ERR_NO_DEVICE, "the device could not be opened: %s", error->message);
        return false;
    }
    run->caps = reply.caps;
    return true;
}

bool vb_run_open(struct vb_run *run, struct vb_error *error) {
    json_t *opened;
    if (!open_device(run, &opened, error))
        return false;
    run->settings.warm_up = vb_warm_up_limit(&run->settings, &run->caps);
    const char *notes = json_string_value(json_object_get(opened, "notes"));
    vb_text_add(&run->notes, "%s", notes ? notes : "");
    if (run->caps.type == VB_SOFTWARE && !run->settings.device[0] && vb_host_describe().has_nvidia_driver)
        vb_text_add(&run->notes, "%s\n", VB_NVIDIA_ADVICE);
    if (run->settings.user_loops && run->caps.max_loop_iterations && run->settings.sampling.rounds)
        vb_text_add(
            &run->notes,
            "this driver silently ends a shader's loops after %u iterations in all, in each invocation\n",
            run->caps.max_loop_iterations);
    if (run->caps.type != VB_SOFTWARE && run->settings.max_time > vb_watchdog_limit(&run->caps))
        vb_text_add(
            &run->notes,
            "--max-time allows an iteration of over %s, so the system's watchdog may reset this GPU\n",
            vb_show_time(vb_watchdog_limit(&run->caps)).text);
    run->result.header = vb_header_create(&run->settings, json_object_get(opened, "device"), &run->client);
    json_decref(opened);
    return run->result.header || vb_fail_memory(error);
}

bool vb_run_revive(struct vb_run *run, struct vb_error *error) {
    json_t *opened;
    if (vb_client_is_up(&run->client))
        return true;
    if (!open_device(run, &opened, error)) {
        // It was opened with these settings before, so they are not at fault, and neither is a case.
        if (error->code != VB_ERR_CANCELLED)
            error->code = VB_ERR_NO_DEVICE;
        return false;
    }
    // A GPU that has just been lost may be gone from the list, and the best device is then another one.
    const json_t *now = json_object_get(opened, "device");
    bool same = json_equal(json_object_get(now, "name"), vb_result_value(&run->result, "device", "name")) &&
                json_equal(json_object_get(now, "driver"), vb_result_value(&run->result, "device", "driver"));
    json_decref(opened);
    return same || vb_fail(error, VB_ERR_NO_DEVICE, "the device did not come back after it was lost");
}

void vb_run_close(struct vb_run *run) {
    struct vb_request request = vb_request_make(VB_OP_SAVE, 0, NULL);
    struct vb_reply reply;
    struct vb_error error;
    if (run->settings.pipeline_cache[0] && run->result.complete && vb_client_is_up(&run->client) &&
        !vb_client_call(&run->client, &request, &reply, NULL, &error))
        vb_text_add(&run->notes, "the pipeline cache was not saved: %s\n", error.message);
    if (!vb_client_close(&run->client, &error))
        vb_text_add(&run->notes, "%s\n", error.message);
}

void vb_run_free(struct vb_run *run) {
    struct vb_error ignored;
    vb_client_close(&run->client, &ignored);
    vb_result_free(&run->result);
    vb_text_free(&run->notes);
}

enum vb_status vb_status_of(const struct vb_error *error) {
    if (error->code == VB_ERR_SKIP || error->code == VB_ERR_MEMORY)
        return VB_SKIPPED;
    return error->code == VB_ERR_WRONG ? VB_WRONG : VB_FAILED;
}
