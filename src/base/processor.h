// What Linux says of the processor. Nothing here exists on Windows.
#pragma once

#include "base/system.h"

// Sets host->cpu and host->emulated. `proc` is a folder like /proc, and host->architecture must hold what
// uname told this process.
void vb_processor_describe(struct vb_host *host, const char *proc);
