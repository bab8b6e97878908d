// Running one function on several threads.
#pragma once

#include "base/error.h"

enum { VB_MAX_THREADS = 16 };

// Calls `work` on each of `count` items of `size` bytes, each on a new thread, and waits for them all.
bool vb_threads_run(void (*work)(void *item), void *items, size_t count, size_t size, struct vb_error *error);

// Suspends the calling thread for at least this long, unless a signal wakes it.
void vb_sleep(double ns);
