// Results are published, so text that a user supplies loses its home folders and secrets on the way in.
#pragma once

#include "base/text.h"

// Stands in for a secret. It has no hash, because a hash would let a guess be confirmed.
#define VB_HIDDEN "hidden"

// Whether the name of a setting says that its value is a secret, as in API_TOKEN=abc. A shader's ordinary
// settings, such as KEY_BITS=32, PASS=2 and EOS_TOKEN=50256, are not secrets.
bool vb_is_secret(const char *name, const char *value);

// Appends the string with "~" in place of each home folder, and VB_HIDDEN in place of each secret. A secret
// is the value of a NAME=value that vb_is_secret accepts, the credentials of a URL, or an access token in a
// well-known form.
void vb_text_add_public(struct vb_text *text, const char *string);

// Does the same for the value of a setting, which is hidden whole if vb_is_secret says so.
void vb_text_add_public_value(struct vb_text *text, const char *name, const char *value);
