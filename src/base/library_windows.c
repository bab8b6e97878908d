#include "base/library.h"

#include "base/os_windows.h"

#include <stdlib.h>

void *vb_library_open(const char *name, struct vb_error *error) {
    // A bare name is sought only in the system's folder, so a file in the current one is never loaded.
    HMODULE library = LoadLibraryExA(
        name, NULL, vb_path_is_absolute(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library)
        vb_error_set(error, VB_ERR_FILE, "%s: Windows error %lu", name, GetLastError());
    return library;
}

// The libraries that this one needs are sought beside it first, which works only for a full path.
static HMODULE load_path(const char *path) {
    char full[VB_PATH_SIZE];
    DWORD length = GetFullPathNameA(path, sizeof full, full, NULL);
    if (length && length < sizeof full)
        return LoadLibraryExA(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    SetLastError(ERROR_MOD_NOT_FOUND);
    return NULL;
}

// An empty or relative entry of PATH would depend on the working folder, which may be someone else's.
static HMODULE load_name(const char *name) {
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, VB_PATH_LIST_SEPARATOR)) {
        char path[VB_PATH_SIZE];
        size_t length = strcspn(at, VB_PATH_LIST_SEPARATOR);
        VB_FORMAT(path, "%.*s\\%s", (int)length, at, name);
        if (length && vb_path_is_absolute(path) && vb_path_kind(path) == VB_PATH_FILE)
            return load_path(path);
        at += length;
    }
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

void *vb_library_search(const char *name, struct vb_error *error) {
    HMODULE library = vb_path_name(name) == name ? load_name(name) : load_path(name);
    if (library)
        return library;
    DWORD cause = GetLastError();
    if (cause == ERROR_MOD_NOT_FOUND)
        vb_error_set(error, VB_ERR_FILE, "it was not found, or a DLL that it needs was not");
    else if (cause == ERROR_BAD_EXE_FORMAT)
        vb_error_set(error, VB_ERR_FILE, "it is not a DLL for this processor");
    else
        vb_error_set(error, VB_ERR_FILE, "Windows error %lu", cause);
    return NULL;
}

vb_function *vb_library_function(void *library, const char *name) {
    return (vb_function *)GetProcAddress(library, name);
}

void vb_library_close(void *library) {
    FreeLibrary(library);
}
