#include "base/manifests.h"

#include <stdlib.h>

static void add_folders(struct vb_text *list, const char *roots) {
    while (*roots) {
        size_t length = strcspn(roots, ":");
        if (length)
            vb_text_add(list, "%.*s/vulkan/icd.d:", (int)length, roots);
        roots += length + (roots[length] != 0);
    }
}

// Adds the folders that an XDG variable names, or else its default, which may be under the home folder.
static void add_variable(struct vb_text *list, const char *name, const char *fallback) {
    const char *value = getenv(name), *home = getenv("HOME");
    if (value && value[0])
        add_folders(list, value);
    else if (fallback[0] == '/')
        add_folders(list, fallback);
    else if (home)
        vb_text_add(list, "%s/%s/vulkan/icd.d:", home, fallback);
}

void vb_manifest_locations(struct vb_text *list) {
    add_variable(list, "XDG_CONFIG_HOME", ".config");
    add_variable(list, "XDG_CONFIG_DIRS", "/etc/xdg");
    add_folders(list, "/etc");
    add_variable(list, "XDG_DATA_HOME", ".local/share");
    add_variable(list, "XDG_DATA_DIRS", "/usr/local/share:/usr/share");
}
