#include "base/os_windows.h"

#include <process.h>

// This is the stack that Linux gives a thread, and that the executable's main thread has.
enum { STACK_SIZE = 8 << 20 };

void vb_sleep(double ns) {
    Sleep((DWORD)(ns / VB_MS) + 1);
}

static unsigned __stdcall enter(void *context) {
    const struct vb_thread *thread = context;
    thread->work(thread->item);
    return 0;
}

bool vb_os_thread_start(struct vb_thread *thread) {
    thread->id = _beginthreadex(NULL, STACK_SIZE, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->id != 0;
}

void vb_os_thread_join(const struct vb_thread *thread) {
    HANDLE handle = vb_windows_handle((intptr_t)thread->id);
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}
