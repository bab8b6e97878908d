#include "runner/schedule/header.h"

#include "base/build.h"
#include "base/match.h"
#include "base/platform.h"
#include "base/system.h"
#include "result/json.h"

#include <string.h>

static bool steers_a_driver(const char *name) {
    static const char *const prefixes[] = {"VK_",      "MESA_",    "RADV_", "ACO_",  "AMD_",  "AMDGPU_",
                                           "ANV_",     "INTEL_",   "NVK_",  "__GL_", "__NV_", "LP_",
                                           "GALLIUM_", "GALLIVM_", "NIR_",  "MVK_",  "DRI_",  "SWIFTSHADER_"};
    static const char *const secrets[] = {"TOKEN", "KEY", "SECRET", "PASS", "LICENSE", "USER"};
    for (size_t i = 0; i < VB_COUNT(secrets); i++)
        if (vb_contains_nocase(name, secrets[i]))
            return false;
    for (size_t i = 0; i < VB_COUNT(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

// Of each path in a list, only the name of a driver's manifest is kept.
static json_t *without_paths(const char *value) {
    if (!strpbrk(value, VB_PATH_SEPARATORS))
        return vb_json_text(value);
    struct vb_text list = {0};
    for (; *value; value += *value != 0) {
        char path[VB_PATH_SIZE];
        size_t length = strcspn(value, VB_PATH_LIST_SEPARATOR);
        VB_FORMAT(path, "%.*s", (int)length, value);
        const char *name = vb_path_name(path);
        vb_text_add(&list, "%s%s", list.length ? VB_PATH_LIST_SEPARATOR : "",
                    vb_glob("*.json", name) ? name : "(a path)");
        value += length;
    }
    json_t *json = vb_json_text(vb_text_string(&list));
    vb_text_free(&list);
    return json;
}

static json_t *environment_json(char *const *environment) {
    json_t *variables = json_object();
    for (char *const *entry = environment; *entry; entry++) {
        char name[128];
        size_t length = strcspn(*entry, "=");
        VB_FORMAT(name, "%.*s", (int)length, *entry);
        if ((*entry)[length] && steers_a_driver(name))
            json_object_set_new(variables, name, without_paths(*entry + length + 1));
    }
    return variables;
}

json_t *vb_header_create(const struct vb_settings *settings, json_t *device, const struct vb_client *client) {
    const struct vb_sampling *sampling = &settings->sampling;
    struct vb_host host = vb_host_describe();
    char started[32];
    vb_utc_now(started, sizeof started);
    // A run that stops before its device has opened must still say if it was to have no warm-up.
    bool has_warm_up = settings->warm_up > 0 || (settings->warm_up == 0 && !json_object_size(device));
    // clang-format off
    return json_pack("{ss sI s{si si si so so* so* sb sb sb} s{ss ss ss ss ss} s{so so so si sI so} sO s[]}",
                     "started", started,
                     "seed", (json_int_t)settings->seed,
                     "sampling",
                         "rounds", (int)sampling->rounds,
                         "warm_ups", (int)sampling->warm_ups,
                         "samples", (int)sampling->samples,
                         "sample_ns", vb_json_number(sampling->sample_ns),
                         "max_time_ns", settings->max_time > 0 ? vb_json_number(settings->max_time) : NULL,
                         "warm_up_ns", has_warm_up ? vb_json_number(settings->warm_up) : NULL,
                         "cold_cache", settings->cold_cache,
                         "pipeline_cache", settings->pipeline_cache[0] != 0,
                         "in_process", !client->executable,
                     "tool",
                         "version", vb_build.version,
                         "commit", vb_build.commit,
                         "shader_compiler", vb_build.shader_compiler,
                         "compiler", vb_build.compiler,
                         "build_type", vb_build.type,
                     "host",
                         "os", vb_json_text(host.os),
                         "architecture", vb_json_text(host.architecture),
                         "cpu", vb_json_text(host.cpu),
                         "cores", (int)host.cores,
                         "memory_bytes", (json_int_t)host.memory,
                         "environment", environment_json(vb_client_environment(client)),
                     "device", device,
                     "findings");
    // clang-format on
}
