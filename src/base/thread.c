#include "base/os.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

bool vb_threads_run(void (*work)(void *item), void *items, size_t count, size_t size,
                    struct vb_error *error) {
    assert(count <= VB_MAX_THREADS);
    struct vb_thread threads[VB_MAX_THREADS];
    size_t started = 0;
    for (; started < count; started++) {
        threads[started] = (struct vb_thread){.work = work, .item = (char *)items + started * size};
        if (!vb_os_thread_start(&threads[started]))
            break;
    }
    int cause = errno;
    for (size_t i = 0; i < started; i++)
        vb_os_thread_join(&threads[i]);
    return started == count || vb_fail(error, VB_ERR_MEMORY, "cannot start a thread: %s", strerror(cause));
}
