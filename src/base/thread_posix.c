#include "base/os.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

void vb_sleep(double ns) {
    long long whole = (long long)ns;
    nanosleep(&(struct timespec){whole / 1000000000, whole % 1000000000}, NULL);
}

static void *enter(void *context) {
    const struct vb_thread *thread = context;
    thread->work(thread->item);
    return NULL;
}

bool vb_os_thread_start(struct vb_thread *thread) {
    pthread_t id = 0;
    errno = pthread_create(&id, NULL, enter, thread);
    thread->id = (uintptr_t)id;
    return !errno;
}

void vb_os_thread_join(const struct vb_thread *thread) {
    pthread_join((pthread_t)thread->id, NULL);
}
