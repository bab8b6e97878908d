// What this binary was built from. cmake/BuildInfo.cmake writes the definition.
#pragma once

struct vb_build {
    const char *version, *commit, *type, *compiler, *shader_compiler;
};

extern const struct vb_build vb_build;
