#include "runner/schedule/run.h"

#include "base/machine.h"
#include "base/system.h"
#include "plan/plan.h"

#include <string.h>

struct vb_run vb_run_create(const struct vb_run_config *config) {
    return (struct vb_run){
        .settings = config->settings,
        .client = {.executable = config->executable, .cancel = config->cancel, .deadline = config->timeout},
    };
}

// A UUID is preferred unless two devices share it, because indices shift when an earlier device is lost.
static void set_selector(struct vb_device_list *devices, size_t index) {
    struct vb_device_info *device = &devices->list[index];
    size_t owners = 0;
    for (size_t i = 0; i < devices->count; i++)
        owners += !strcmp(device->uuid, devices->list[i].uuid);
    if (owners == 1 && device->uuid[0])
        VB_COPY(device->selector, device->uuid);
    else
        VB_FORMAT(device->selector, "%zu", index);
}

bool vb_run_list_devices(const struct vb_run_config *config, struct vb_device_list *devices,
                         struct vb_error *error) {
    struct vb_run run = vb_run_create(config);
    *devices = (struct vb_device_list){0};
    bool ok = vb_client_list_devices(&run.client, devices, error);
    for (size_t i = 0; i < devices->count; i++)
        set_selector(devices, i);
    return ok;
}

static bool probe(void *client, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    return vb_client_probe(client, bench_case, ns, error);
}

// Warns where the next run on this card might not join this one's history.
static void note_identity(struct vb_run *run, bool had_key) {
    const struct vb_device_info *device = &run->result.header.device;
    struct vb_machine machine;
    struct vb_error error;
    if (vb_device_is_software(device))
        return;
    if (device->card[0] && !had_key && vb_machine_has_key())
        vb_text_add(&run->notes,
                    "this is card %s, by a new key in vkbench's settings folder. If that folder does not "
                    "last, as in a container, set " VB_MACHINE_KEY_VARIABLE " to keep the card's history\n",
                    device->card);
    if (!device->card[0] && !vb_machine_load(&machine, &error))
        vb_text_add(&run->notes,
                    "this card cannot be told from others of its model: %s. Set " VB_MACHINE_KEY_VARIABLE
                    " to a secret that only this machine has\n",
                    error.message);
}

bool vb_run_open(struct vb_run *run, struct vb_error *error) {
    struct vb_header *header = &run->result.header;
    run->predictor =
        (struct vb_predictor){probe, &run->client, .rechecks = VB_MAX(run->predictor.rechecks, 1)};
    if (!vb_run_describe(run))
        return vb_fail_memory(error);
    bool had_key = vb_machine_has_key();
    if (!vb_client_open(&run->client, &run->settings, run->disk_cache, &run->caps, &header->device,
                        &run->notes, error))
        return false;
    note_identity(run, had_key);
    run->settings.sampling.warm_up_ns = vb_warm_up_limit(&run->settings, &run->caps);
    header->sampling.warm_up_ns = run->settings.sampling.warm_up_ns;
    header->sampling.has_warm_up = run->settings.sampling.warm_up_ns > 0;
    for (size_t i = 0; !run->settings.device[0] && i < header->device.failed_drivers.count; i++)
        vb_text_add(&run->notes, "a Vulkan driver did not load: %s. This run uses %s\n",
                    header->device.failed_drivers.list[i], header->device.name);
    if (run->caps.type == VB_SOFTWARE && !run->settings.device[0] && vb_host_describe().has_nvidia_driver)
        vb_text_add(&run->notes, "%s\n", VB_NVIDIA_ADVICE);
    if (run->settings.user_loops && run->caps.max_loop_iterations && run->settings.sampling.rounds)
        vb_text_add(
            &run->notes,
            "this driver silently ends a shader's loops after %u iterations in all, in each invocation\n",
            run->caps.max_loop_iterations);
    if (run->caps.type != VB_SOFTWARE && run->settings.sampling.max_time_ns > vb_watchdog_limit(&run->caps))
        vb_text_add(
            &run->notes,
            "--max-time allows an iteration of over %s, so the system's watchdog may reset this GPU\n",
            vb_show_time(vb_watchdog_limit(&run->caps)).text);
    return true;
}

bool vb_run_check_time(struct vb_run *run, const struct vb_case *bench_case, struct vb_error *error) {
    struct vb_plan plan;
    if (!vb_plan_build(&plan, bench_case, &run->caps, error))
        return false;
    double limit = run->settings.sampling.max_time_ns, ns;
    const char *excess = "beyond the time budget of";
    if (limit <= 0 && bench_case->asked) {
        limit = vb_watchdog_limit(&run->caps);
        excess = "it would risk a watchdog, at over";
    } else if (limit <= 0) {
        limit = vb_time_budget(&run->caps);
    }
    if (!vb_predict(&run->predictor, bench_case, plan.quadratic, limit, &ns, error))
        return false;
    if (ns <= limit)
        return true;
    char cause[128];
    VB_FORMAT(cause, "%s %s an iteration", excess, vb_show_time(limit).text);
    return vb_fail_skip(error, cause, "predicted %s", vb_show_time(ns).text);
}

void vb_run_close(struct vb_run *run) {
    struct vb_error error;
    if (run->settings.pipeline_cache[0] && run->result.complete &&
        !vb_client_save_cache(&run->client, &error))
        vb_text_add(&run->notes, "the pipeline cache was not saved: %s\n", error.message);
    if (!vb_client_close(&run->client, &error))
        vb_text_add(&run->notes, "%s\n", error.message);
}

void vb_run_free(struct vb_run *run) {
    struct vb_error ignored;
    vb_client_close(&run->client, &ignored);
    vb_predictor_free(&run->predictor);
    vb_result_free(&run->result);
    vb_text_free(&run->notes);
}

bool vb_ends_run(const struct vb_error *error) {
    return error->code == VB_ERR_CANCELLED || error->code == VB_ERR_NO_DEVICE;
}

enum vb_status vb_status_of(const struct vb_error *error) {
    if (error->code == VB_ERR_SKIP || error->code == VB_ERR_MEMORY)
        return VB_SKIPPED;
    return error->code == VB_ERR_WRONG ? VB_WRONG : VB_FAILED;
}

void vb_record_set_fault(struct vb_record *record, const struct vb_error *fault) {
    record->status = vb_status_of(fault);
    VB_COPY(record->reason, fault->message);
    VB_FORMAT(record->cause, "%.*s", (int)fault->cause_length, fault->message);
    if (fault->code == VB_ERR_MEMORY)
        VB_COPY(record->cause, "out of memory");
    vb_record_clear_metrics(record);
}
