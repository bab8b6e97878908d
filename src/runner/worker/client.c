#include "runner/worker/client.h"

#include "base/system.h"
#include "base/text.h"
#include "benches/list.h"

#include <stdlib.h>
#include <string.h>

// For one compile, for one long submit, or for all the short ones of a request.
#define DEFAULT_DEADLINE (90 * VB_SECOND)
#define EXIT_GRACE (10 * VB_SECOND)
#define JSON_LIMIT (16 * VB_MIB)

struct vb_request vb_request_make(enum vb_op op, uint32_t slot, const struct vb_case *bench_case) {
    struct vb_request request;
    memset(&request, 0, sizeof request);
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

double vb_client_deadline(const struct vb_client *client) {
    return client->deadline > 0 ? client->deadline : DEFAULT_DEADLINE;
}

static bool stop(struct vb_client *client, double grace, char *ending, size_t size) {
    vb_worker_destroy(client->local);
    client->local = NULL;
    vb_sender_free(&client->sender);
    return !client->process.id || vb_process_end(&client->process, grace, ending, size);
}

// A driver can hang as it is closed. Waiting on the channel, and not on the process, lets that be cancelled.
static enum vb_read ask_to_exit(struct vb_client *client, double grace) {
    struct vb_request request = vb_request_make(VB_OP_EXIT, 0, NULL);
    char byte;
    if (!client->process.id || !vb_serialise_send(&client->sender, client->process.channel, &request))
        return VB_READ_CLOSED;
    return vb_channel_read(client->process.channel, &byte, 1,
                           (struct vb_deadline){vb_now() + grace, client->cancel});
}

bool vb_client_close(struct vb_client *client, struct vb_error *error) {
    char ending[128];
    enum vb_read outcome = ask_to_exit(client, client->deadline > 0 ? client->deadline : EXIT_GRACE);
    return stop(client, outcome == VB_READ_CLOSED ? EXIT_GRACE : 0, ending, sizeof ending) ||
           vb_cancelled(client->cancel) ||
           vb_fail(error, VB_ERR_LOST, "the worker %s while closing the device", ending);
}

// `compiles` counts those that have begun and not ended.
static enum vb_read await_reply(struct vb_client *client, struct vb_deadline *deadline, int *compiles) {
    enum vb_read outcome = VB_READ_DONE;
    for (char mark = 0; outcome == VB_READ_DONE && mark != VB_MARK_REPLY;) {
        mark = 0;
        outcome = vb_channel_read_some(client->process.channel, &mark, &(size_t){1}, deadline);
        deadline->time = vb_now() + vb_client_deadline(client);
        *compiles += (mark == VB_MARK_COMPILING) - (mark == VB_MARK_COMPILED);
    }
    return outcome;
}

static enum vb_read receive(struct vb_client *client, struct vb_deadline deadline, struct vb_reply *reply,
                            json_t **json) {
    enum vb_read outcome = vb_channel_read(client->process.channel, reply, sizeof *reply, deadline);
    if (outcome != VB_READ_DONE || !reply->json_size)
        return outcome;
    char *text = reply->json_size <= JSON_LIMIT ? malloc(reply->json_size) : NULL;
    outcome =
        text ? vb_channel_read(client->process.channel, text, reply->json_size, deadline) : VB_READ_CLOSED;
    if (outcome == VB_READ_DONE)
        *json = json_loadb(text, reply->json_size, 0, NULL);
    free(text);
    return outcome;
}

static bool call_process(struct vb_client *client, const struct vb_request *request, struct vb_reply *reply,
                         json_t **json, struct vb_error *error) {
    if (!client->process.id && !vb_process_spawn(&client->process, client->executable, VB_WORKER_ARGUMENT,
                                                 vb_client_environment(client), error))
        return false;
    double limit = vb_client_deadline(client);
    int compiles = 0;
    enum vb_read outcome = VB_READ_CLOSED;
    if (vb_serialise_send(&client->sender, client->process.channel, request)) {
        struct vb_deadline deadline = {vb_now() + limit, client->cancel};
        outcome = await_reply(client, &deadline, &compiles);
        if (outcome == VB_READ_DONE)
            outcome = receive(client, deadline, reply, json);
        if (outcome == VB_READ_DONE && !reply->error.code)
            outcome = vb_serialise_receive_outputs(client->process.channel, request, deadline);
    }
    if (outcome == VB_READ_DONE)
        return true;
    char ending[128];
    stop(client, outcome == VB_READ_CLOSED ? EXIT_GRACE : 0, ending, sizeof ending);
    if (vb_cancelled(client->cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    const char *when = compiles > 0 ? " while compiling" : "";
    if (outcome == VB_READ_LATE)
        return vb_fail(
            error, VB_ERR_LOST,
            "the worker hung%s: it gave no answer in %s, and was killed. If it is only slow, raise --timeout",
            when, vb_show_time(limit).text);
    client->compiler_crashed = compiles > 0;
    return vb_fail(error, VB_ERR_LOST, "the worker crashed%s: it %s", when, ending);
}

static bool call_local(struct vb_client *client, const struct vb_request *request, struct vb_reply *reply,
                       json_t **json, struct vb_error *error) {
    if (vb_cancelled(client->cancel))
        return vb_fail(error, VB_ERR_CANCELLED, "interrupted");
    if (!client->local)
        client->local = vb_worker_create();
    if (!client->local)
        return vb_fail_memory(error);
    *json = vb_worker_handle(client->local, request, reply);
    return true;
}

bool vb_client_call(struct vb_client *client, const struct vb_request *request, struct vb_reply *reply,
                    json_t **json, struct vb_error *error) {
    json_t *received = NULL;
    client->compiler_crashed = false;
    if (!(client->executable ? call_process : call_local)(client, request, reply, &received, error))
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
        stop(client, 0, ending, sizeof ending);
    }
    return false;
}

json_t *vb_client_list_devices(struct vb_client *client, struct vb_error *error) {
    struct vb_request request = vb_request_make(VB_OP_DEVICES, 0, NULL);
    struct vb_reply reply;
    struct vb_error ignored;
    json_t *devices = NULL;
    if (!vb_client_call(client, &request, &reply, &devices, error) && error->code != VB_ERR_CANCELLED)
        error->code = VB_ERR_NO_DEVICE;
    vb_client_close(client, &ignored);
    return devices;
}
