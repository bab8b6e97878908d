#include "runner/link.h"

#include "base/system.h"
#include "base/text.h"
#include "benches/list.h"

#include <stdlib.h>
#include <string.h>

// For one compile, for one long submit, or for all the short ones of a request.
#define DEFAULT_DEADLINE (90 * VB_SECOND)
#define EXIT_GRACE (10 * VB_SECOND)
#define JSON_LIMIT (16 * VB_MIB)

struct vb_request vb_request_make(enum vb_op op, uint32_t slot, const struct vb_case *test) {
    struct vb_request request;
    memset(&request, 0, sizeof request);
    request.op = op;
    request.slot = slot;
    if (test) {
        request.custom = test->bench->recipe ? test->bench : NULL;
        while (!request.custom && vb_benches[request.bench] != test->bench)
            request.bench++;
        memcpy(request.value, test->value, sizeof request.value);
    }
    return request;
}

bool vb_link_is_up(const struct vb_link *link) {
    return link->local || link->process.id;
}

char *const *vb_link_environment(const struct vb_link *link) {
    return link->environment ? link->environment : vb_environment();
}

double vb_link_deadline(const struct vb_link *link) {
    return link->deadline > 0 ? link->deadline : DEFAULT_DEADLINE;
}

static bool stop(struct vb_link *link, double grace, char *ending, size_t size) {
    vb_worker_destroy(link->local);
    link->local = NULL;
    vb_sender_free(&link->sender);
    return !link->process.id || vb_process_end(&link->process, grace, ending, size);
}

// A driver can hang as it is closed. Waiting on the channel, and not on the process, lets that be cancelled.
static enum vb_read ask_to_exit(struct vb_link *link, double grace) {
    struct vb_request request = vb_request_make(VB_OP_EXIT, 0, NULL);
    char byte;
    if (!link->process.id || !vb_parcel_send(&link->sender, link->process.channel, &request))
        return VB_READ_CLOSED;
    return vb_channel_read(link->process.channel, &byte, 1,
                           (struct vb_patience){vb_now() + grace, link->cancel});
}

bool vb_link_close(struct vb_link *link, struct vb_error *error) {
    char ending[128];
    enum vb_read outcome = ask_to_exit(link, link->deadline > 0 ? link->deadline : EXIT_GRACE);
    return stop(link, outcome == VB_READ_CLOSED ? EXIT_GRACE : 0, ending, sizeof ending) ||
           vb_cancelled(link->cancel) ||
           vb_fail(error, VB_ERR_LOST, "the worker %s while closing the device", ending);
}

// `compiles` counts those that have begun and not ended.
static enum vb_read await_reply(struct vb_link *link, struct vb_patience *patience, int *compiles) {
    enum vb_read outcome = VB_READ_DONE;
    for (char mark = 0; outcome == VB_READ_DONE && mark != VB_MARK_REPLY;) {
        mark = 0;
        outcome = vb_channel_read_some(link->process.channel, &mark, &(size_t){1}, patience);
        patience->deadline = vb_now() + vb_link_deadline(link);
        *compiles += (mark == VB_MARK_COMPILING) - (mark == VB_MARK_COMPILED);
    }
    return outcome;
}

static enum vb_read receive(struct vb_link *link, struct vb_patience patience, struct vb_reply *reply,
                            json_t **json) {
    enum vb_read outcome = vb_channel_read(link->process.channel, reply, sizeof *reply, patience);
    if (outcome != VB_READ_DONE || !reply->json_size)
        return outcome;
    char *text = reply->json_size <= JSON_LIMIT ? malloc(reply->json_size) : NULL;
    outcome =
        text ? vb_channel_read(link->process.channel, text, reply->json_size, patience) : VB_READ_CLOSED;
    if (outcome == VB_READ_DONE)
        *json = json_loadb(text, reply->json_size, 0, NULL);
    free(text);
    return outcome;
}

static bool call_process(struct vb_link *link, const struct vb_request *request, struct vb_reply *reply,
                         json_t **json, struct vb_error *error) {
    if (!link->process.id && !vb_process_spawn(&link->process, link->executable, VB_WORKER_ARGUMENT,
                                               vb_link_environment(link), error))
        return false;
    double limit = vb_link_deadline(link);
    int compiles = 0;
    enum vb_read outcome = VB_READ_CLOSED;
    if (vb_parcel_send(&link->sender, link->process.channel, request)) {
        struct vb_patience patience = {vb_now() + limit, link->cancel};
        outcome = await_reply(link, &patience, &compiles);
        if (outcome == VB_READ_DONE)
            outcome = receive(link, patience, reply, json);
        if (outcome == VB_READ_DONE && !reply->error.code)
            outcome = vb_parcel_receive_outputs(link->process.channel, request, patience);
    }
    if (outcome == VB_READ_DONE)
        return true;
    char ending[128];
    stop(link, outcome == VB_READ_CLOSED ? EXIT_GRACE : 0, ending, sizeof ending);
    if (vb_cancelled(link->cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    const char *when = compiles > 0 ? " while compiling" : "";
    if (outcome == VB_READ_LATE)
        return vb_fail(
            error, VB_ERR_LOST,
            "the worker hung%s: it gave no answer in %s, and was killed. If it is only slow, raise --timeout",
            when, vb_show_time(limit).text);
    link->compiler_crashed = compiles > 0;
    return vb_fail(error, VB_ERR_LOST, "the worker crashed%s: it %s", when, ending);
}

static bool call_local(struct vb_link *link, const struct vb_request *request, struct vb_reply *reply,
                       json_t **json, struct vb_error *error) {
    if (vb_cancelled(link->cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    if (!link->local)
        link->local = vb_worker_create();
    if (!link->local)
        return vb_fail_memory(error);
    *json = vb_worker_handle(link->local, request, reply);
    return true;
}

bool vb_link_call(struct vb_link *link, const struct vb_request *request, struct vb_reply *reply,
                  json_t **json, struct vb_error *error) {
    json_t *received = NULL;
    link->compiler_crashed = false;
    if (!(link->executable ? call_process : call_local)(link, request, reply, &received, error))
        return false;
    if (!reply->error.code && json && !received)
        vb_error_memory(&reply->error);
    if (!reply->error.code && json)
        *json = received;
    else
        json_decref(received);
    if (!reply->error.code)
        return true;
    *error = reply->error;
    if (error->code == VB_ERR_LOST) {
        char ending[128];
        stop(link, 0, ending, sizeof ending);
    }
    return false;
}

json_t *vb_link_list_devices(struct vb_link *link, struct vb_error *error) {
    struct vb_request request = vb_request_make(VB_OP_DEVICES, 0, NULL);
    struct vb_reply reply;
    struct vb_error ignored;
    json_t *devices = NULL;
    if (!vb_link_call(link, &request, &reply, &devices, error) && error->code != VB_ERR_CANCELLED)
        error->code = VB_ERR_NO_DEVICE;
    vb_link_close(link, &ignored);
    return devices;
}
