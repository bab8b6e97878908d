#include "runner/worker/subprocess.h"

#include "harness/host.h"
#include "runner/worker/client.h"

bool vb_fresh_run(const struct vb_case *bench_case, const struct vb_settings *settings,
                  const struct vb_subprocess_request *subprocess, struct vb_readings *readings,
                  struct vb_error *error) {
    // Well within the supervisor's deadline for the worker, so that a hang costs only the process that hung.
    struct vb_client client = {.executable = vb_process_self(), .deadline = settings->deadline / 2};
    struct vb_request request = vb_request_make(VB_OP_FRESH, 0, bench_case);
    struct vb_reply reply;
    struct vb_error ignored;
    request.settings = *settings;
    request.subprocess = *subprocess;
    bool answered = vb_client_call(&client, &request, &reply, NULL, error);
    if (vb_client_close(&client, answered ? error : &ignored) && answered) {
        for (uint32_t i = 0; i < reply.readings.count && readings->count < VB_MAX_READINGS; i++)
            readings->list[readings->count++] = reply.readings.list[i];
        return true;
    }
    // What was lost there is not this worker's device.
    if (error->code != VB_ERR_SKIP && error->code != VB_ERR_WRONG && error->code != VB_ERR_MEMORY)
        vb_error_set(error, VB_ERR_DRIVER, "a fresh process failed: %s", error->message);
    return false;
}

void vb_fresh_serve(const struct vb_case *bench_case, const struct vb_request *request,
                    struct vb_reply *reply) {
    bench_case->bench->host->in_fresh_process(bench_case, &request->settings, &request->subprocess,
                                              &reply->readings, &reply->error);
}
