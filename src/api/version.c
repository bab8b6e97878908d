#include "base/build.h"

#include <vkbench/vkbench.h>

const char *vkbench_version(void) {
    return vb_build.version;
}
