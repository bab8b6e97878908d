#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

void *vb_library_open(const char *name, struct vb_error *error) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        vb_error_set(error, VB_ERR_FILE, "%s", dlerror());
    return library;
}

void *vb_library_search(const char *name, struct vb_error *error) {
    void *library = vb_library_open(name, error);
    // The loader's message starts with the name, unless the fault is in a library that this one needs.
    size_t length = strlen(name);
    if (!library && !strncmp(error->message, name, length) && !strncmp(error->message + length, ": ", 2))
        vb_error_set(error, VB_ERR_FILE, "%s", error->message + length + 2);
    return library;
}

vb_function *vb_library_function(void *library, const char *name) {
    // ISO C has no cast from a pointer to data to a pointer to a function.
    void *address = dlsym(library, name);
    vb_function *function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

void vb_library_close(void *library) {
    dlclose(library);
}
