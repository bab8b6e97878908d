// Starting a program: its command line, its environment, its handles and its job.
#include "base/os_windows.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifndef PROC_THREAD_ATTRIBUTE_JOB_LIST // Windows 10 has it, but not every mingw's headers
#define PROC_THREAD_ATTRIBUTE_JOB_LIST ProcThreadAttributeValue(13, FALSE, TRUE, FALSE)
#endif

enum { PIPE_BUFFER = 1 << 16 };

// Quotes an argument so that the C library's start-up code reads it back unchanged. Backslashes are special
// only before a quote.
static void add_argument(struct vb_text *line, const char *argument) {
    vb_text_add(line, "%s\"", line->length ? " " : "");
    while (*argument) {
        size_t slashes = strspn(argument, "\\");
        char next = argument[slashes];
        vb_text_append(line, argument, slashes);
        if (next == '"' || !next)
            vb_text_append(line, argument, slashes);
        if (next)
            vb_text_add(line, "%s%c", next == '"' ? "\\" : "", next);
        argument += slashes + (next != 0);
    }
    vb_text_add(line, "\"");
}

static bool same_name(const char *a, const char *b) {
    return !_strnicmp(a, b, strcspn(a, "=") + 1);
}

// Windows ignores the case of a variable's name, so of two that differ only in case the later one counts.
static void add_environment(struct vb_text *block, char *const *environment) {
    for (; *environment; environment++) {
        bool replaced = same_name(*environment, VB_CHANNEL_VARIABLE "=");
        for (char *const *later = environment + 1; *later; later++)
            replaced |= same_name(*environment, *later);
        if (!replaced)
            vb_text_append(block, *environment, strlen(*environment) + 1);
    }
}

// Converts to UTF-16. The result ends in two zeros, as an environment block must. The caller frees it.
static wchar_t *widen(const struct vb_text *text) {
    wchar_t *wide = text->failed ? NULL : calloc(text->length + 2, sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_ACP, 0, vb_text_string(text), (int)text->length, wide, (int)text->length);
    return wide;
}

static BOOL CALLBACK make_job(INIT_ONCE *once, void *job, void **context) {
    (void)once, (void)context;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    HANDLE made = CreateJobObjectW(NULL, NULL);
    *(HANDLE *)job = made;
    return made && SetInformationJobObject(made, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

// The child is in the job from its first moment, and inherits no handle but those listed. Only the end of
// this process closes the job, and that kills all that is in it.
static bool create(wchar_t *const strings[3], HANDLE inherited[3], size_t count, HANDLE *process) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    static HANDLE job;
    if (!InitOnceExecuteOnce(&once, make_job, &job, NULL))
        return vb_windows_fail();
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = HeapAlloc(GetProcessHeap(), 0, size);
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = inherited[0],
                        .hStdOutput = inherited[1],
                        .hStdError = inherited[1]},
        .lpAttributeList = list,
    };
    // A program with no console would otherwise open a window for each child.
    DWORD flags =
        EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
    PROCESS_INFORMATION made = {0};
    bool listed = list && InitializeProcThreadAttributeList(list, 2, 0, &size);
    bool ok = listed && UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, &job, sizeof job,
                                                  NULL, NULL);
    ok = ok && UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                         count * sizeof(HANDLE), NULL, NULL);
    ok = ok && CreateProcessW(strings[0], strings[1], NULL, NULL, TRUE, flags, strings[2], NULL,
                              &startup.StartupInfo, &made);
    if (!ok)
        vb_windows_fail();
    if (listed)
        DeleteProcThreadAttributeList(list);
    HeapFree(GetProcessHeap(), 0, list);
    if (ok)
        CloseHandle(made.hThread);
    *process = made.hProcess;
    return ok;
}

static SECURITY_ATTRIBUTES inheritable = {.nLength = sizeof inheritable, .bInheritHandle = TRUE};

static HANDLE open_nothing(void) {
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inheritable,
                       OPEN_EXISTING, 0, NULL);
}

static HANDLE copy_standard_error(void) {
    HANDLE self = GetCurrentProcess(), ours = GetStdHandle(STD_ERROR_HANDLE), copy;
    bool copied = ours && ours != INVALID_HANDLE_VALUE &&
                  DuplicateHandle(self, ours, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copied ? copy : open_nothing();
}

static bool start(struct vb_spawn_info info, HANDLE theirs, HANDLE *process) {
    struct vb_text texts[3] = {{0}}, *path = &texts[0], *line = &texts[1], *block = &texts[2];
    vb_text_add(path, "%s", info.arguments[0]);
    for (const char *const *argument = info.arguments; *argument; argument++)
        add_argument(line, *argument);
    add_environment(block, info.environment);
    if (info.is_worker)
        vb_text_add(block, VB_CHANNEL_VARIABLE "=%" PRIxPTR, (uintptr_t)theirs);
    wchar_t *strings[] = {widen(path), widen(line), widen(block)};
    HANDLE inherited[] = {open_nothing(), info.is_worker ? copy_standard_error() : theirs, theirs};
    errno = ENOMEM;
    bool ok =
        strings[0] && strings[1] && strings[2] && create(strings, inherited, info.is_worker ? 3 : 2, process);
    CloseHandle(inherited[0]);
    if (info.is_worker)
        CloseHandle(inherited[1]);
    for (size_t i = 0; i < VB_COUNT(texts); i++) {
        free(strings[i]);
        vb_text_free(&texts[i]);
    }
    return ok;
}

bool vb_os_spawn(struct vb_process *process, struct vb_spawn_info info) {
    // Only a pipe with a name can be read with a deadline. It takes one client, and we are that client.
    char name[64];
    VB_FORMAT(name, "\\\\.\\pipe\\vkbench-%016" PRIx64, vb_entropy());
    HANDLE ours =
        CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                         PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BUFFER, PIPE_BUFFER, 0, NULL);
    if (ours == INVALID_HANDLE_VALUE)
        return vb_windows_fail();
    HANDLE child = NULL, theirs = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inheritable,
                                              OPEN_EXISTING, info.is_worker ? FILE_FLAG_OVERLAPPED : 0, NULL);
    bool ok = theirs == INVALID_HANDLE_VALUE ? vb_windows_fail() : start(info, theirs, &child);
    if (theirs != INVALID_HANDLE_VALUE)
        CloseHandle(theirs);
    if (ok)
        *process = (struct vb_process){.id = HandleToLong(child), .channel = {HandleToLong(ours)}};
    else
        CloseHandle(ours);
    return ok;
}
