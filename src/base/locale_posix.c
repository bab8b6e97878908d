#include "base/system.h"

#include <locale.h>

void vb_locale_enter(struct vb_locale *locale) {
    // glibc and musl have this one built in, so it takes no memory and cannot fail.
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale->earlier = plain ? uselocale(plain) : NULL;
}

void vb_locale_leave(struct vb_locale *locale) {
    if (locale->earlier)
        freelocale(uselocale(locale->earlier));
    locale->earlier = NULL;
}
