// A program that uses the library may have chosen a locale with a decimal comma, or other letters. Results,
// ids and the values that users type must not depend on that.
#pragma once

// Holds the locale to go back to. Leaving with a zeroed struct does nothing.
struct vb_locale {
    void *earlier;
};

// Puts the calling thread in the "C" locale until vb_locale_leave. Other threads keep theirs.
void vb_locale_enter(struct vb_locale *locale);
void vb_locale_leave(struct vb_locale *locale);
