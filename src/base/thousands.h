// Tells a number with thousands commas, such as 1,024, from a list, such as 64,128.
#pragma once

#include "base/error.h"

// Fails if the text holds a number with thousands commas, and says how to write both the number and the list
// that looks like it. Anything after an "@" is a file's name, and is not examined.
//
// A group that starts with 0 gives such a number away anywhere. Others, such as 65,536, are sought only
// where a list may have any length: in square brackets, and outside all brackets if `is_list` is set.
bool vb_check_thousands(const char *text, bool is_list, struct vb_error *error);
