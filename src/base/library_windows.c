#include "base/library.h"

#include "base/os_windows.h"

void *vb_library_open(const char *name, struct vb_error *error) {
    // A bare name is sought only in the system's folder, so a file in the current one is never loaded.
    HMODULE library = LoadLibraryExA(
        name, NULL, vb_path_is_absolute(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library)
        vb_error_set(error, VB_ERR_FILE, "%s: Windows error %lu", name, GetLastError());
    return library;
}

vb_function *vb_library_function(void *library, const char *name) {
    return (vb_function *)GetProcAddress(library, name);
}

void vb_library_close(void *library) {
    FreeLibrary(library);
}
