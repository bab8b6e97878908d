// Each file in results/ is a complete run, is safe to publish, and is in its device's folder.
#include "base/match.h"
#include "result/json.h"
#include "result/samples.h"
#include "result/store.h"

#include <regex.h>

static const char *find_gap(const struct vb_result *result) {
    const struct vb_header *header = &result->header;
    const struct vb_header_selection *selection = &header->selection;
    const struct vb_sampling *sampling = &header->sampling;
    if (!result->complete)
        return "it was interrupted; finish it with --resume";
    if (!header->device.name[0] || !header->device.driver[0] || !header->started[0] ||
        !header->tool.commit[0])
        return "it does not name its device, driver, time and build";
    if (!vb_result_count(result, VB_VERIFIED))
        return "it has no verified case";
    // The oldest files record no selection, and no card either.
    if (!header->has_selection && header->device.card[0])
        return "it is not a run of the built-in cases; use --all";
    if (selection->filters.count || selection->sets.count || selection->excludes.count ||
        selection->smallest || selection->summary)
        return "it has only some of the default cases; use --all";
    if (header->has_selection && selection->cases != result->record_count)
        return "it lacks cases that it selected";
    if (sampling->rounds < 12 || sampling->cold_cache || sampling->has_memory_type)
        return "it was not sampled in the default way; use --all with no other option";
    return NULL;
}

static const char *find_false_figures(const struct vb_header *header) {
    const struct vb_device_info *device = &header->device;
    if (header->host.emulated)
        return "it ran under an emulator";
    for (size_t i = 0; i < device->layers.count; i++)
        if (vb_contains_nocase(device->layers.list[i], "VKBENCH") ||
            vb_contains_nocase(device->layers.list[i], "validation"))
            return scratch_format("it ran under %s, which changes the times", device->layers.list[i]);
    return device->sensors.stand_in ? "its sensors are stand-ins" : NULL;
}

// Searches the whole text, so that keys which this version does not know are covered too.
static const char *find_private_text(const char *text) {
    static const struct {
        const char *pattern, *what;
    } rules[] = {
        {"[^[:alnum:]_]/(home|Users|root)/|:(\\\\)+Users(\\\\)+", "a path in a home folder"},
        {"[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}", "a UUID"},
        {"[[:alnum:]]@[[:alnum:]-]+\\.[[:alpha:]]", "an e-mail address"},
        {"(token|secret|password|machine_key)[[:alnum:]_]*(\" *:|=)", "what may be a secret"},
    };
    for (size_t i = 0; i < VB_COUNT(rules); i++) {
        regex_t regex;
        regmatch_t match;
        assert_int_equal(regcomp(&regex, rules[i].pattern, REG_EXTENDED | REG_ICASE), 0);
        bool found = !regexec(&regex, text, 1, &match, 0);
        regfree(&regex);
        if (found)
            return scratch_format("it holds %s, at byte %d", rules[i].what, (int)match.rm_so);
    }
    return NULL;
}

static const char *find_wrong_folder(const struct vb_device_info *device, const char *root,
                                     const char *path) {
    struct vb_text folder = {0};
    vb_text_add(&folder, "%s/", root);
    vb_path_add_slug(&folder, device->vendor);
    vb_text_add(&folder, "/");
    vb_path_add_slug(&folder, device->name);
    const char *wanted = scratch_format("%s/%s", vb_text_string(&folder), vb_path_name(path));
    vb_text_free(&folder);
    return strcmp(path, wanted) ? scratch_format("it belongs at %s", wanted) : NULL;
}

struct check {
    const char *root, *faults;
    size_t files;
};

static bool check_file(void *context, const char *path, const struct vb_error *problem) {
    struct check *check = context;
    struct vb_result result;
    struct vb_error error;
    check->files++;
    if (problem || !vb_result_load(&result, path, &error)) {
        check->faults = scratch_format("%s%s\n", check->faults, problem ? problem->message : error.message);
        return true;
    }
    const char *faults[] = {find_gap(&result), find_false_figures(&result.header),
                            find_private_text(scratch_read(path, NULL)),
                            find_wrong_folder(&result.header.device, check->root, path)};
    for (size_t i = 0; i < VB_COUNT(faults); i++)
        if (faults[i])
            check->faults = scratch_format("%s%s: %s\n", check->faults, path, faults[i]);
    vb_result_free(&result);
    return true;
}

// Returns a line for each fault.
static const char *check_folder(const char *root) {
    struct check check = {root, ""};
    assert_true(vb_folder_search(root, ".json", check_file, &check));
    assert_true(check.files > 0);
    return check.faults;
}

static void each_file_in_results_may_be_published(void **state) {
    (void)state;
    const char *faults = check_folder(SOURCE_DIR "/results");
    if (faults[0])
        fail_msg("see docs/guide/adding-a-run.md:\n%s", faults);
}

static void each_fault_is_found(void **state) {
    (void)state;
    static const char sound[] =
        "{\"sampling\": {\"rounds\": 12}, \"tool\": {\"commit\": \"abc\"}, \"selection\": {\"cases\": 6},"
        " \"device\": {\"vendor\": \"AMD\", \"name\": \"RX 1\", \"driver\": \"radv\", "
        " \"card\": \"0123abcd\", \"layers\": []}}";
    static const char *const rows[][2] = {
        {"{}", ""},
        {"{\"complete\": false}", "interrupted"},
        {"{\"device\": {\"driver\": \"\"}}", "does not name"},
        {"{\"cases\": []}", "no verified case"},
        {"{\"selection\": null}", "not a run of the built-in cases"},
        {"{\"selection\": {\"filters\": [\"alu\"]}}", "only some"},
        {"{\"selection\": {\"cases\": 7}}", "lacks cases"},
        {"{\"sampling\": {\"rounds\": 3}}", "default way"},
        {"{\"device\": {\"layers\": [\"VK_LAYER_KHRONOS_validation\"]}}", "changes the times"},
        {"{\"device\": {\"sensors\": {\"stand_in\": true}}}", "stand-ins"},
        {"{\"host\": {\"emulated\": true}}", "an emulator"},
        {"{\"labels\": {\"mesa\": \"/home/ann/mesa\"}}", "home folder"},
        {"{\"labels\": {\"mesa\": \"C:\\\\Users\\\\ann\"}}", "home folder"},
        {"{\"labels\": {\"gpu\": \"GPU-01234567-89ab-cdef-0123-456789abcdef\"}}", "a UUID"},
        {"{\"labels\": {\"by\": \"ann@example.org\"}}", "e-mail"},
        {"{\"labels\": {\"API_TOKEN\": \"x\"}}", "secret"},
        {"{\"device\": {\"name\": \"RX 2\"}}", "it belongs at r/amd/rx-2/run.json"},
        {"{\"format\": 0}", "not a vkbench result"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        json_t *run = sample_run("2026-01-31T12:00:00Z");
        assert_int_equal(json_object_update_recursive(run, scratch_json(sound)), 0);
        assert_int_equal(json_object_update_recursive(run, scratch_json(rows[i][0])), 0);
        sample_save("r/amd/rx-1/run.json", run);
        const char *faults = check_folder("r");
        if (i == 0)
            assert_string_equal(faults, "");
        else
            assert_contains(faults, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_file_in_results_may_be_published),
        scratch_test(each_fault_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
