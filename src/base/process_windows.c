#include "base/os_windows.h"

#include <math.h>
#include <stdlib.h>

static char own_path[VB_PATH_SIZE];

static BOOL CALLBACK find_self(INIT_ONCE *once, void *parameter, void **context) {
    (void)once, (void)parameter, (void)context;
    return GetModuleFileNameA(NULL, own_path, sizeof own_path) > 0;
}

// The file of a running program cannot be written over.
const char *vb_process_self(void) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, find_self, NULL, NULL);
    return own_path;
}

static const char *name_exception(DWORD code) {
    static const struct {
        DWORD code;
        const char *name;
    } names[] = {
        {0x80000003, "breakpoint"},
        {0xc0000005, "access violation"},
        {0xc0000006, "in-page error"},
        {0xc0000017, "out of memory"},
        {0xc000001d, "illegal instruction"},
        {0xc0000094, "division by zero"},
        {0xc0000096, "privileged instruction"},
        {0xc00000fd, "stack overflow"},
        {0xc0000135, "a DLL is missing"},
        {0xc000013a, "Ctrl-C"},
        {0xc0000142, "a DLL failed to start"},
        {0xc0000374, "heap corruption"},
        {0xc0000409, "abort, or a buffer overrun"},
        {0xe06d7363, "uncaught C++ exception"},
    };
    for (size_t i = 0; i < VB_COUNT(names); i++)
        if (names[i].code == code)
            return names[i].name;
    return NULL;
}

static bool await_exit(HANDLE child, double grace, char *ending, size_t size) {
    DWORD code = 1;
    if (WaitForSingleObject(child, (DWORD)fmin(ceil(grace / VB_MS), INFINITE - 1)) != WAIT_OBJECT_0) {
        TerminateProcess(child, 1);
        // The wait is bounded, because a process that is stuck in a kernel driver cannot be terminated.
        WaitForSingleObject(child, 1000);
        vb_format(ending, size, "did not exit, and was killed");
        return false;
    }
    GetExitCodeProcess(child, &code);
    if (name_exception(code))
        vb_format(ending, size, "was killed by exception 0x%08lX (%s)", code, name_exception(code));
    else if (code > 0xffff)
        vb_format(ending, size, "exited with status 0x%08lX", code);
    else
        vb_format(ending, size, "exited with status %lu", code);
    return code == 0;
}

bool vb_os_end(const struct vb_process *process, double grace, char *ending, size_t size) {
    CloseHandle(vb_windows_handle(process->channel.handle));
    bool ok = await_exit(vb_windows_handle(process->id), grace, ending, size);
    CloseHandle(vb_windows_handle(process->id));
    return ok;
}

static BOOL WINAPI leave_to_parent(DWORD event) {
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

// A dialog or a debugger would make a crash look like a hang.
static LONG WINAPI die_at_once(EXCEPTION_POINTERS *exception) {
    TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

bool vb_os_attach(struct vb_channel *channel) {
    const char *given = getenv(VB_CHANNEL_VARIABLE);
    channel->handle = given ? (int)strtol(given, NULL, 16) : 0;
    HANDLE pipe = vb_windows_handle(channel->handle);
    if (!given || GetFileType(pipe) != FILE_TYPE_PIPE)
        return false;
    SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0);
    SetConsoleCtrlHandler(leave_to_parent, TRUE);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(die_at_once);
    return true;
}

static DWORD portion(size_t size) {
    return (DWORD)VB_MIN(size, 16 * VB_MIB);
}

bool vb_channel_write(struct vb_channel channel, const void *bytes, size_t size) {
    HANDLE pipe = vb_windows_handle(channel.handle), event = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!event)
        return false;
    bool ok = true;
    DWORD sent = 0;
    for (size_t done = 0; ok && done < size; done += sent) {
        OVERLAPPED request = {.hEvent = event};
        ok = WriteFile(pipe, (const char *)bytes + done, portion(size - done), NULL, &request) ||
             GetLastError() == ERROR_IO_PENDING;
        ok = ok && GetOverlappedResult(pipe, &request, &sent, TRUE);
    }
    CloseHandle(event);
    return ok;
}

static enum vb_read await_read(HANDLE event, struct vb_deadline *deadline) {
    while (!vb_cancelled(deadline->cancel)) {
        double before = vb_now();
        if (WaitForSingleObject(event, deadline->time > 0 ? VB_POLL_MS : INFINITE) != WAIT_TIMEOUT)
            return VB_READ_DONE;
        if (vb_deadline_has_passed(deadline, before))
            return VB_READ_LATE;
    }
    return VB_READ_CANCELLED;
}

enum vb_read vb_channel_read_some(struct vb_channel channel, void *bytes, size_t *size,
                                  struct vb_deadline *deadline) {
    HANDLE pipe = vb_windows_handle(channel.handle);
    OVERLAPPED request = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    if (!request.hEvent)
        return VB_READ_CLOSED;
    enum vb_read outcome = VB_READ_CLOSED;
    DWORD got = 0;
    if (ReadFile(pipe, bytes, portion(*size), NULL, &request) || GetLastError() == ERROR_IO_PENDING) {
        outcome = await_read(request.hEvent, deadline);
        if (outcome != VB_READ_DONE)
            CancelIoEx(pipe, &request);
        // Until it has finished, even a cancelled read may write to `bytes`.
        bool arrived = GetOverlappedResult(pipe, &request, &got, TRUE);
        if (outcome != VB_READ_CANCELLED && arrived)
            outcome = VB_READ_DONE;
        else if (outcome == VB_READ_DONE)
            outcome = VB_READ_CLOSED;
    }
    CloseHandle(request.hEvent);
    *size = got;
    return outcome;
}
