// Loading a user's shaders, for the targets that describe them, with no compiler.
#include "target.h"

#include "custom/compile.h"
#include "custom/custom.h"

#include <jansson.h>
#include <string.h>

// In place of the real two, so that no process starts. Whatever a.comp's defines are, it gives a.spv.
bool vb_source_load(const struct vb_source *source, struct vb_cancel cancel, struct vb_text *code,
                    struct vb_text *messages, struct vb_error *error) {
    (void)cancel, (void)messages;
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%.*s.spv", (int)strcspn(source->path, "."), source->path);
    return vb_file_read(path, VB_MIB, code, error);
}

bool vb_spirv_optimise(const char *path, const void *code, size_t size, struct vb_cancel cancel,
                       struct vb_text *optimised, struct vb_text *messages, struct vb_error *error) {
    (void)path, (void)cancel, (void)messages;
    vb_text_append(optimised, code, size);
    return !optimised->failed || vb_fail_memory(error);
}

bool stays_in_folder(const uint8_t *data, size_t size) {
    return !memchr(data, '/', size) && !memmem(data, size, "\\u002", 5);
}

static void check_shader_job(const struct vb_shader_job *shader_job) {
    REQUIRE(!strncmp(shader_job->id, "shader/", 7) && shader_job->step_count);
    json_t *id = json_string(shader_job->id);
    REQUIRE(id); // it is UTF-8, so a result can hold it
    json_decref(id);
    for (uint32_t i = 0; i < shader_job->step_count; i++)
        REQUIRE(shader_job->steps[i].dispatch.groups[0] && shader_job->steps[i].dispatch.groups[1] &&
                shader_job->steps[i].dispatch.groups[2]);
    for (uint32_t i = 0; i < shader_job->resource_count; i++) {
        const struct vb_resource *resource = &shader_job->resources[i];
        REQUIRE(resource->size);
        REQUIRE(resource->contents != VB_CONTENTS_BYTES || resource->bytes.size == resource->size);
        REQUIRE(!resource->expected.size || resource->expected.size == resource->size);
    }
}

void check_shaders(const struct vb_custom_words *words) {
    struct vb_custom custom;
    struct vb_error error = {0};
    if (accepted(vb_custom_load(&custom, words, (struct vb_cancel){0}, &error), &error)) {
        REQUIRE(custom.count && custom.count <= VB_MAX_SHADER_JOBS);
        REQUIRE(custom.variants[custom.count - 1].point + 1 == custom.point_count);
        for (size_t i = 0; i < custom.count; i++) {
            check_shader_job(&custom.variants[i]);
            uint32_t point = custom.variants[i].point;
            REQUIRE(point - (i ? custom.variants[i - 1].point : 0) <= 1);
            REQUIRE(i < VB_MAX_VARIANTS || custom.variants[i - VB_MAX_VARIANTS].point < point);
            for (size_t j = 0; j < i; j++)
                REQUIRE(strcmp(custom.variants[i].id, custom.variants[j].id));
        }
    }
    vb_custom_free(&custom);
}
