#include "base/system.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

struct earlier {
    int scope;
    char name[];
};

// msvcrt.dll, unlike the Universal C Runtime, has only one locale for all threads.
void vb_locale_enter(struct vb_locale *locale) {
    const char *name = setlocale(LC_ALL, NULL);
    size_t size = name && strcmp(name, "C") ? strlen(name) + 1 : 0;
    struct earlier *earlier = size ? malloc(sizeof *earlier + size) : NULL;
    locale->earlier = earlier;
    if (!earlier)
        return;
    memcpy(earlier->name, name, size);
    earlier->scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
}

void vb_locale_leave(struct vb_locale *locale) {
    struct earlier *earlier = locale->earlier;
    if (!earlier)
        return;
    setlocale(LC_ALL, earlier->name);
    if (earlier->scope == _DISABLE_PER_THREAD_LOCALE)
        _configthreadlocale(earlier->scope);
    free(earlier);
    locale->earlier = NULL;
}
