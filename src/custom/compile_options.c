// Says which of a user's options may be passed on to glslang.
#include "custom/compile.h"

#include <ctype.h>

const char *vb_compile_refusal(const char *word) {
    // glslang ignores the case of its long options.
    char lower[sizeof "--depfile"] = "";
    for (size_t i = 0; word[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)word[i]);
    if (!strncmp(word, "-o", 2) || !strcmp(lower, "--depfile"))
        return "the compiler may not be told to write a file";
    if (!strncmp(word, "-I", 2))
        return "give an include folder to vkbench itself, with -I";
    if (!strcmp(word, "-O"))
        return "give -O to vkbench itself";
    return NULL;
}
