#include "runner/outputs.h"

#include "result/protect.h"

bool vb_check_pipeline_cache(const struct vb_run_config *config, const struct vb_custom *custom,
                             struct vb_error *error) {
    const char *path = config->settings.pipeline_cache, *writer = "the pipeline cache";
    if (!path[0])
        return true;
    if (custom && !vb_custom_protect(custom, path, writer, error))
        return false;
    return vb_protect_check(path, writer, (struct vb_strings){0}, error);
}
