#include "runner/schedule/run.h"

#include "base/system.h"
#include "runner/schedule/header.h"

struct vb_run vb_run_create(const struct vb_run_config *config) {
    return (struct vb_run){
        .settings = config->settings,
        .client = {.executable = config->executable, .cancel = config->cancel, .deadline = config->timeout},
    };
}

bool vb_run_list_devices(const struct vb_run_config *config, struct vb_device_list *devices,
                         struct vb_error *error) {
    struct vb_run run = vb_run_create(config);
    *devices = (struct vb_device_list){0};
    return vb_client_list_devices(&run.client, devices, error);
}

// An iteration may take several times what was predicted, so a long --max-time also lengthens the default
// deadline.
static void allow_for_max_time(struct vb_run *run) {
    enum { MARGIN = 10 };
    if (run->client.deadline <= 0 && MARGIN * run->settings.max_time > VB_DEFAULT_WAIT_LIMIT)
        run->client.deadline = VB_MAX(MARGIN * run->settings.max_time, vb_client_deadline(&run->client));
}

bool vb_run_open(struct vb_run *run, struct vb_error *error) {
    struct vb_opened_device opened;
    allow_for_max_time(run);
    if (!vb_client_open(&run->client, &run->settings, run->disk_cache, &opened, &run->notes, error))
        return false;
    run->caps = opened.caps;
    run->settings.warm_up = vb_warm_up_limit(&run->settings, &run->caps);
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
    run->result.header.device = opened.description;
    return vb_header_describe_run(&run->result.header, &run->settings, &run->client) || vb_fail_memory(error);
}

static bool probe(void *client, const struct vb_case *bench_case, double *ns, struct vb_error *error) {
    return vb_client_probe(client, bench_case, ns, error);
}

struct vb_predictor vb_run_predictor(struct vb_run *run) {
    return (struct vb_predictor){
        .probe = probe, .context = &run->client, .rechecks = VB_MAX(run->rechecks, 1)};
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
