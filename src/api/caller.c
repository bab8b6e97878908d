#include "api/call.h"

#include <string.h>

bool vb_caller_take(struct vb_caller *caller, const struct vkbench_options *options, struct vb_error *error) {
    caller->cancelled = false;
    if (!vb_api_take(&caller->options, sizeof caller->options, options, "options", error))
        return false;
    if ((unsigned)caller->options.sampling > VKBENCH_SAMPLING_ONCE)
        return vb_fail(error, VB_ERR_USAGE, "options.sampling is %d, which this library does not know",
                       (int)caller->options.sampling);
    unsigned unknown = caller->options.flags & ~(unsigned)(VKBENCH_COLD_CACHE | VKBENCH_NO_TUNING);
    return !unknown ||
           vb_fail(error, VB_ERR_USAGE, "options.flags has 0x%x, which this library does not know", unknown);
}

// The answer is kept, because a worker that was stopped for it would otherwise seem to have crashed.
static bool is_cancelled(void *context) {
    struct vb_caller *caller = context;
    if (!caller->cancelled && caller->options.cancel)
        caller->cancelled = caller->options.cancel(caller->options.context);
    return caller->cancelled;
}

struct vb_cancel vb_caller_cancel(struct vb_caller *caller) {
    return (struct vb_cancel){is_cancelled, caller};
}

void vb_caller_notes(const struct vb_caller *caller, struct vb_text *lines) {
    for (size_t at = 0; caller->options.note && at < lines->length;) {
        char *line = lines->data + at;
        size_t length = strcspn(line, "\n");
        line[length] = 0;
        if (length)
            caller->options.note(caller->options.context, line);
        at += length + 1;
    }
    vb_text_free(lines);
}

bool vb_caller_link(struct vb_caller *caller, struct vb_link *link, struct vb_error *error) {
    (void)error;
    *link = (struct vb_link){.executable = caller->options.executable, .cancel = vb_caller_cancel(caller)};
    return true;
}
