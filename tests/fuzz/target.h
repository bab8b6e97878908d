// What libFuzzer calls. A target aborts if a promise of the code under test is broken.
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
