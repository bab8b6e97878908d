// The validation layer, with its synchronisation checks. Use it in a scratch_test.
#pragma once

#include <stdbool.h>

// Whether tests/on-driver chose a layer that knows cooperative matrices.
bool validation_is_recent(void);

// For every instance from now on, in this process and in those that it starts.
void validation_start(void);

// Close the device first, because objects that were not destroyed are reported then. Only the layer makes the
// log, so reading it also shows that the layer was there.
const char *validation_log(void);
