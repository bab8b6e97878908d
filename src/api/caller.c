#include "api/call.h"
#include "base/tool.h"
#include "runner/worker/worker.h"

#include <string.h>

#define VERSION_DEADLINE (30 * VB_SECOND)

static bool check_seconds(const char *name, double seconds, struct vb_error *error) {
    if (seconds >= 0 && seconds <= VB_MAX_SECONDS)
        return true;
    return vb_fail(error, VB_ERR_USAGE, "options.%s is %g; it is in seconds, from 0 to %d", name, seconds,
                   VB_MAX_SECONDS);
}

// The answer is kept, because a worker that was stopped for it would otherwise seem to have crashed.
static bool is_cancelled(void *context) {
    struct vb_api_call *call = context;
    if (!call->cancelled && call->options.cancel)
        VB_CALL_BACK(call, call->cancelled = call->options.cancel(call->options.context));
    return call->cancelled;
}

bool vb_api_take_options(struct vb_api_call *call, const struct vkbench_options *options) {
    struct vb_error *error = &call->error;
    if (!vb_api_take(&call->options, sizeof call->options, options, "options", error))
        return false;
    if ((unsigned)call->options.sampling > VKBENCH_SAMPLING_ONCE)
        return vb_fail(error, VB_ERR_USAGE, "options.sampling is %d, which this library does not know",
                       (int)call->options.sampling);
    if (!check_seconds("timeout", call->options.timeout, error) ||
        !check_seconds("max_time", call->options.max_time, error) ||
        (call->options.warm_up && !check_seconds("warm_up", *call->options.warm_up, error)))
        return false;
    unsigned unknown = call->options.flags & ~(unsigned)(VKBENCH_COLD_CACHE | VKBENCH_NO_TUNING);
    if (unknown)
        return vb_fail(error, VB_ERR_USAGE, "options.flags has 0x%x, which this library does not know",
                       unknown);
    call->config = vb_default_config();
    call->config.cancel = (struct vb_cancel){is_cancelled, call};
    call->config.timeout = call->options.timeout * VB_SECOND;
    return true;
}

void vb_api_pass_notes(struct vb_api_call *call, struct vb_text *lines) {
    for (size_t at = 0; call->options.note && at < lines->length;) {
        char *line = lines->data + at;
        size_t length = strcspn(line, "\n");
        line[length] = 0;
        if (length)
            VB_CALL_BACK(call, call->options.note(call->options.context, line));
        at += length + 1;
    }
    vb_text_free(lines);
}

// The protocol is plain structures, which another build would misread.
static bool check_build(struct vb_api_call *call, struct vb_error *error) {
    struct vb_tool_result answer = {0};
    struct vb_text ours = {0};
    vb_describe_build(&ours);
    bool ok = vb_tool_run((const char *const[]){call->executable, "--version", NULL}, VERSION_DEADLINE,
                          call->config.cancel, &answer, error);
    const char *theirs = vb_text_string(&answer.output);
    if (!ok && error->code != VB_ERR_CANCELLED)
        error->code = VB_ERR_USAGE;
    else if (ours.failed)
        ok = vb_fail_memory(error);
    else if (ok && !(answer.succeeded && strstr(theirs, ours.data)))
        ok = vb_fail(error, VB_ERR_USAGE,
                     "%.400s cannot be the worker of this library, which is %s: its --version says \"%.*s\"",
                     call->executable, ours.data, (int)VB_MIN(strcspn(theirs, "\r\n"), 200), theirs);
    vb_text_free(&answer.output);
    vb_text_free(&ours);
    return ok;
}

bool vb_api_find_worker(struct vb_api_call *call) {
    const char *given = call->options.executable;
    if (!given)
        return true;
    if (!vb_tool_find(given, call->executable))
        return vb_fail(&call->error, VB_ERR_USAGE,
                       "options.executable is \"%.400s\", and no such program can be run", given);
    call->config.executable = call->executable;
    return check_build(call, &call->error);
}
