// Any manifest gives an error with a message, or shader jobs that a plan can trust. The same bytes as a saved
// tuning are used, or ignored with a note.
#include "target.h"

#include "benches/list.h"
#include "custom/custom.h"
#include "runner/tuning/file.h"

#include <string.h>

static const struct vb_caps caps = {
    .max_invocations = 256,
    .max_shared_bytes = 16 * VB_KIB,
    .max_groups = {65535, 65535, 65535},
    .subgroup_size = 8,
    .min_subgroup_size = 8,
    .max_subgroup_size = 8,
    .max_storage_range = VB_GIB,
    .max_allocation = VB_GIB,
    .memory = VB_GIB,
};

static void check_tuning(const uint8_t *data, size_t size) {
    struct vb_run run = {.caps = caps};
    run.result.header.device = (struct vb_device_info){
        .name = "n", .vendor_id = 1, .device_id = 1, .driver = "d", .driver_id = 1, .driver_version = 1};
    struct vb_tuning tuning;
    struct vb_error error;
    REQUIRE(vb_tuning_locate(&tuning, "tunings", &run, &error) && vb_file_make_parents(tuning.path, &error));
    write_file(tuning.path, data, size);
    for (size_t i = 0; i < vb_bench_count; i++) {
        if (strcmp(vb_benches[i]->name, "matmul/tiled"))
            continue;
        struct vb_case bench_case = vb_case_initial(vb_benches[i]);
        struct vb_id id = vb_case_id(&bench_case);
        vb_tuning_apply("tunings", &run, &(struct vb_cases){&bench_case, 1});
        REQUIRE(!strcmp(vb_case_id(&bench_case).text, id.text)); // a tuning cannot change the work
    }
    vb_result_free(&run.result);
    vb_text_free(&run.notes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = "manifest.json";
    if (memmem(data, size, "tuning_format", strlen("tuning_format")))
        check_tuning(data, size);
    if (!stays_in_folder(data, size))
        return 0;
    write_file(name, data, size);
    check_shaders(&(struct vb_custom_words){.files = {&name, 1}, .compile_only = size % 4 == 0});
    return 0;
}
