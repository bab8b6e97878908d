#include "api/private.h"
#include "base/build.h"

const char *vkbench_version(void) {
    return vb_build.version;
}

void vb_api_describe_build(struct vb_text *line) {
    vb_text_add(line, "vkbench %s (%s, %s, %s)", vb_build.version, vb_build.commit, vb_build.type,
                vb_build.shader_compiler);
}
