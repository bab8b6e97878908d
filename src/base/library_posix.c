#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

void *vb_library_open(const char *name, struct vb_error *error) {
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        vb_error_set(error, VB_ERR_FILE, "%s", dlerror());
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
