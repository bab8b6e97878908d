#include "api/call.h"

#include "runner/selection/mistakes.h"

#include <stdlib.h>

// Gives `made` its ids and hands it to the caller, or frees it after a failure.
static enum vkbench_status finish(struct vkbench_cases *made, bool ok, struct vb_api_call *call,
                                  struct vkbench_cases **cases, struct vkbench_error *error) {
    if (ok) {
        made->count = made->set.selected.count + made->set.custom.count;
        made->ids = calloc(made->count + 1, sizeof *made->ids);
        ok = made->ids || vb_fail_memory(&call->error);
    }
    for (size_t i = 0; ok && i < made->set.selected.count; i++)
        made->ids[i] = vb_case_id(&made->set.selected.list[i]);
    for (size_t i = 0; ok && i < made->set.custom.count; i++)
        VB_COPY(made->ids[i].text, made->set.custom.variants[i].id);
    if (!ok)
        vkbench_cases_free(made);
    *cases = ok ? made : NULL;
    return vb_api_end(call, ok, error);
}

static bool select_cases(struct vkbench_cases *cases, const struct vkbench_selection *theirs,
                         struct vb_error *error) {
    struct vkbench_selection given;
    if (!vb_api_take(&given, sizeof given, theirs, "selection", error))
        return false;
    struct vb_selection selection = {.quick = given.smallest};
    if (!vb_api_words(&selection.filters, given.filters, "filters", error) ||
        !vb_api_words(&selection.sets, given.sets, "sets", error))
        return false;
    if (!vb_check_typed_sets(selection.sets, error))
        return false;
    return vb_case_set_select(&cases->set, &selection, error);
}

enum vkbench_status vkbench_cases_select(const struct vkbench_selection *selection,
                                         struct vkbench_cases **cases, struct vkbench_error *error) {
    if (!cases)
        return vb_api_missing("cases", error);
    struct vb_api_call call;
    struct vkbench_cases *made = vb_api_begin(&call, sizeof *made);
    bool ok = made && select_cases(made, selection, &call.error);
    return finish(made, ok, &call, cases, error);
}

static bool compile(struct vb_custom *custom, const struct vkbench_shader *shader, struct vb_api_call *call) {
    struct vb_error *error = &call->error;
    struct vkbench_shader given;
    if (!VB_REQUIRE(shader, error) || !vb_api_take(&given, sizeof given, shader, "shader", error))
        return false;
    struct vb_custom_words words = {
        .groups = given.groups,
        .invocations = given.invocations,
        .entry = given.entry,
        .subgroup_size = given.subgroup_size,
        .flops = given.flops,
        .bytes = given.bytes,
        .tolerance = given.tolerance,
        .name = given.name,
        .no_restore = given.no_restore,
        .optimise = given.optimise,
    };
#define TAKE(member) vb_api_words(&words.member, given.member, #member, error)
    bool ok = TAKE(files) && TAKE(defines) && TAKE(includes) && TAKE(specs) && TAKE(pushes) &&
              TAKE(buffers) && TAKE(expects) && TAKE(dumps) && TAKE(params) && TAKE(conditions) &&
              TAKE(compile_options);
#undef TAKE
    if (ok && !words.files.count)
        return vb_fail(error, VB_ERR_USAGE, "shader.files names no file");
    ok = ok && vb_custom_load(custom, &words, call->config.cancel, error);
    vb_api_pass_notes(call, &custom->notes);
    return ok;
}

enum vkbench_status vkbench_cases_compile(const struct vkbench_shader *shader,
                                          const struct vkbench_options *options, struct vkbench_cases **cases,
                                          struct vkbench_error *error) {
    if (!cases)
        return vb_api_missing("cases", error);
    struct vb_api_call call;
    struct vkbench_cases *made = vb_api_begin(&call, sizeof *made);
    bool ok = made && vb_api_take_options(&call, options);
    ok = ok && compile(&made->set.custom, shader, &call);
    return finish(made, ok, &call, cases, error);
}

enum vkbench_status vkbench_cases_id(const struct vkbench_cases *cases, size_t index, const char **id,
                                     struct vkbench_error *error) {
    if (!cases || !id)
        return vb_api_missing(cases ? "id" : "cases", error);
    *id = index < cases->count ? cases->ids[index].text : NULL;
    return *id ? vb_api_ok(error) : vb_api_return(error, VKBENCH_NOT_FOUND, "there is no case %zu", index);
}

void vkbench_cases_free(struct vkbench_cases *cases) {
    if (!cases)
        return;
    vb_case_set_free(&cases->set);
    free(cases->ids);
    free(cases);
}
