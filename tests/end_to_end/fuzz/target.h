// What libFuzzer calls. A target aborts if a promise of the code under test is broken. It runs in a scratch
// folder, which tests/end_to_end/fuzz/run has filled with a few compiled shaders and data files.
#pragma once

#include "base/error.h"

#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fputs("broken: " #condition "\n", stderr), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

// A failure must blame the input, and say why.
static inline bool accepted(bool ok, const struct vb_error *error) {
    REQUIRE(ok || ((error->code == VB_ERR_FILE || error->code == VB_ERR_USAGE) && error->message[0]));
    return ok;
}

static inline void write_file(const char *name, const uint8_t *data, size_t size) {
    remove(name); // some file systems flush a file that is truncated and rewritten
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && !fclose(file));
}

// shaders.c. No path in these bytes can lead out of the folder.
bool stays_in_folder(const uint8_t *data, size_t size);

struct vb_custom_words;
void check_shaders(const struct vb_custom_words *words);
