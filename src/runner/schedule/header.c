// The part of a result that says when the run began, how it sampled, and on what build and host.
#include "base/build.h"
#include "base/match.h"
#include "base/privacy.h"
#include "base/system.h"
#include "runner/schedule/run.h"

#include <stdlib.h>
#include <string.h>

static bool steers_a_driver(const char *name) {
    static const char *const prefixes[] = {
        "VK_",   "MESA_", "RADV_",  "ACO_",     "AMD_",     "AMDGPU_",   "ANV_",   "INTEL_", "NVK_",
        "__GL_", "__NV_", "LP_",    "GALLIUM_", "GALLIVM_", "NIR_",      "MVK_",   "DRI_",   "SWIFTSHADER_",
        "V3D_",  "V3DV_", "ASAHI_", "AGX_",     "HK_",      "PAN_MESA_", "PANVK_", "TU_",    "IR3_"};
    static const char *const secrets[] = {"TOKEN", "KEY",  "SECRET",     "PASS",   "LICENSE",
                                          "USER",  "AUTH", "CREDENTIAL", "COOKIE", "PWD"};
    for (size_t i = 0; i < VB_COUNT(secrets); i++)
        if (vb_contains_nocase(name, secrets[i]))
            return false;
    for (size_t i = 0; i < VB_COUNT(prefixes); i++)
        if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
            return true;
    return false;
}

static bool record_public(struct vb_values *values, const char *name, const char *value) {
    struct vb_text shown_name = {0}, shown = {0};
    vb_text_add_public(&shown_name, name);
    vb_text_add_public_value(&shown, name, value);
    bool ok = !shown_name.failed && !shown.failed;
    ok = ok && vb_values_set_text(values, vb_text_string(&shown_name), vb_text_string(&shown));
    vb_text_free(&shown_name);
    vb_text_free(&shown);
    return ok;
}

// Of each path in a list, only the name of a driver's manifest is kept.
static bool record_without_paths(struct vb_values *variables, const char *variable, const char *value) {
    if (!strpbrk(value, VB_PATH_SEPARATORS))
        return record_public(variables, variable, value);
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
    bool ok = !list.failed && record_public(variables, variable, vb_text_string(&list));
    vb_text_free(&list);
    return ok;
}

static bool record_environment(struct vb_values *variables, char *const *environment) {
    bool ok = true;
    for (char *const *entry = environment; *entry; entry++) {
        char name[128];
        size_t length = strcspn(*entry, "=");
        VB_FORMAT(name, "%.*s", (int)length, *entry);
        if ((*entry)[length] && steers_a_driver(name))
            ok &= record_without_paths(variables, name, *entry + length + 1);
    }
    return ok;
}

static bool make_labels_public(struct vb_run *run) {
    struct vb_values *labels = &run->result.header.labels, given = *labels;
    *labels = (struct vb_values){0};
    bool ok = true;
    for (size_t i = 0; ok && i < given.count; i++) {
        const struct vb_value *label = &given.list[i];
        if (!label->text) {
            vb_values_set_number(labels, label->name, label->number);
            continue;
        }
        ok = record_public(labels, label->name, label->text);
        const struct vb_value *saved = ok ? &labels->list[labels->count - 1] : label;
        if (strcmp(saved->name, label->name) || strcmp(saved->text, label->text))
            vb_text_add(&run->notes,
                        "a label is saved as %s=%s, because a result holds no home folder or secret\n",
                        saved->name, saved->text);
    }
    for (size_t i = 0; i < given.count; i++) {
        free(given.list[i].name);
        free(given.list[i].text);
    }
    free(given.list);
    return ok;
}

bool vb_run_describe(struct vb_run *run) {
    struct vb_header *header = &run->result.header;
    const struct vb_settings *settings = &run->settings;
    vb_utc_now(header->started, sizeof header->started);
    header->seed = settings->seed;
    header->has_seed = true;
    header->sampling = settings->sampling;
    // A run that stops before its device has opened must still say if it was to have no warm-up.
    header->sampling.has_warm_up = settings->sampling.warm_up_ns >= 0;
    header->sampling.warm_up_ns = VB_MAX(settings->sampling.warm_up_ns, 0);
    header->sampling.pipeline_cache = settings->pipeline_cache[0] != 0;
    header->sampling.in_process = !run->client.executable;
    VB_COPY(header->tool.version, vb_build.version);
    VB_COPY(header->tool.commit, vb_build.commit);
    VB_COPY(header->tool.shader_compiler, vb_build.shader_compiler);
    VB_COPY(header->tool.compiler, vb_build.compiler);
    VB_COPY(header->tool.build_type, vb_build.type);
    struct vb_host host = vb_host_describe();
    VB_COPY(header->host.os, host.os);
    VB_COPY(header->host.architecture, host.architecture);
    // Histories and comparisons tell hosts apart by this name, so an emulator's must differ from the real
    // one.
    VB_FORMAT(header->host.cpu, "%s%s", host.cpu, host.emulated ? " (under an emulator)" : "");
    header->host.emulated = host.emulated;
    header->host.cores = host.cores;
    header->host.memory_bytes = host.memory;
    if (!make_labels_public(run))
        return false;
    return record_environment(&header->host.environment, vb_client_environment(&run->client));
}
