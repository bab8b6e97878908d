// Takes paths apart, without looking at the file system.
#include "base/file.h"

#include "base/match.h"
#include "base/system.h"

#include <ctype.h>
#include <string.h>

size_t vb_path_root_length(const char *path) {
    size_t length = strspn(path, VB_PATH_SEPARATORS);
    if (!VB_PATHS_HAVE_DRIVES)
        return length;
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return 2 + strspn(path + 2, VB_PATH_SEPARATORS);
    // In both \\server\share\ and \\?\C:\ the root goes on for two more parts.
    for (int parts = length == 2 ? 2 : 0; parts; parts--) {
        length += strcspn(path + length, VB_PATH_SEPARATORS);
        length += strspn(path + length, VB_PATH_SEPARATORS);
    }
    return length;
}

const char *vb_path_name(const char *path) {
    const char *name = path + vb_path_root_length(path);
    for (const char *slash; (slash = strpbrk(name, VB_PATH_SEPARATORS));)
        name = slash + 1;
    return name;
}

bool vb_path_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && vb_contains_nocase(path + length - wanted, extension);
}
