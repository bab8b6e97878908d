// The C library declares rand_s only on request.
#define _CRT_RAND_S // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <stdlib.h>

#include "base/machine_os.h"
#include "base/os_windows.h"

bool vb_os_random_words(uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (rand_s(&words[i]))
            return false;
    return true;
}

void vb_os_host_name(char *name, size_t size) {
    DWORD length = (DWORD)size;
    if (!GetComputerNameExA(ComputerNameDnsHostname, name, &length))
        name[0] = 0;
}
