#include "base/machine_os.h"

#include <unistd.h>

bool vb_os_random_words(uint32_t *words, size_t count) {
    return !getentropy(words, count * sizeof *words);
}

void vb_os_host_name(char *name, size_t size) {
    if (gethostname(name, size))
        name[0] = 0;
    name[size - 1] = 0;
}
