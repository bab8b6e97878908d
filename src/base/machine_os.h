// What base/machine.c needs from the operating system.
#pragma once

#include "base/common.h"

// Fills `words` from the system's source of random numbers for secrets.
bool vb_os_random_words(uint32_t *words, size_t count);

// Writes the host's name, or "" if it has none.
void vb_os_host_name(char *name, size_t size);
