#include "base/thread.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

struct thread {
    pthread_t id;
    void (*work)(void *item);
    void *item;
};

static void *enter(void *context) {
    struct thread *thread = context;
    thread->work(thread->item);
    return NULL;
}

bool vb_threads_run(void (*work)(void *item), void *items, size_t count, size_t size,
                    struct vb_error *error) {
    assert(count <= VB_MAX_THREADS);
    struct thread threads[VB_MAX_THREADS];
    size_t started = 0;
    int cause = 0;
    while (started < count && !cause) {
        threads[started] = (struct thread){.work = work, .item = (char *)items + started * size};
        cause = pthread_create(&threads[started].id, NULL, enter, &threads[started]);
        started += !cause;
    }
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i].id, NULL);
    return !cause || vb_fail(error, VB_ERR_MEMORY, "cannot start a thread: %s", strerror(cause));
}
