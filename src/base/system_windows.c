#include "base/system.h"

#include "base/cores.h"
#include "base/library.h"
#include "base/os_windows.h"
#include "base/random.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

uint64_t vb_now_at(uint64_t ticks) {
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}

double vb_now(void) {
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    return (double)vb_now_at((uint64_t)now.QuadPart);
}

static uint64_t nanoseconds(FILETIME time) {
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

// This clock advances only at the scheduler's tick, about every 16 ms.
double vb_thread_time(void) {
    FILETIME started, ended, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &started, &ended, &kernel, &user);
    return (double)(nanoseconds(kernel) + nanoseconds(user));
}

uint64_t vb_entropy(void) {
    // The clock may not move between two calls.
    static volatile LONG calls;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    uint64_t state = nanoseconds(now) ^ ((uint64_t)GetCurrentProcessId() << 40);
    state = vb_random(&state) + (uint64_t)InterlockedIncrement(&calls);
    return vb_random(&state);
}

char *const *vb_environment(void) {
    // A program that starts at wmain has no narrow environment until it asks for a variable.
    (void)!getenv("PATH");
    return _environ;
}

// This sets the process's own copy too, which is where a driver with another C library looks.
void vb_environment_set(const char *name, const char *value) {
    _putenv_s(name, value);
}

static UINT earlier_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(earlier_code_page);
}

void vb_console_prepare(void) {
    for (int descriptor = 0; descriptor < 3; descriptor++)
        (void)_setmode(descriptor, _O_BINARY);
    // The console keeps its code page after we are gone.
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

unsigned vb_terminal_columns(FILE *stream) {
    const char *term = getenv("TERM");
    HANDLE console = vb_windows_handle(_get_osfhandle(_fileno(stream)));
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if ((term && !strcmp(term, "dumb")) || !GetConsoleMode(console, &mode) ||
        !SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        return 0;
    return GetConsoleScreenBufferInfo(console, &screen)
               ? (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1)
               : 80;
}

enum { HANG_UP = 1 }; // the number of SIGHUP on other systems

static volatile LONG interrupted;

// Windows calls this on a thread of its own.
static BOOL WINAPI on_interrupt(DWORD event) {
    static volatile ULONGLONG first;
    bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if (!first)
        first = GetTickCount64();
    LONG key_signal = event == CTRL_C_EVENT ? SIGINT : SIGTERM;
    InterlockedCompareExchange(&interrupted, is_key ? key_signal : HANG_UP, 0);
    // When the window is closed, returning ends the process. Windows allows five seconds to save.
    if (!is_key)
        Sleep(5000);
    if (GetTickCount64() - first >= 1000) {
        SetConsoleOutputCP(earlier_code_page);
        return FALSE;
    }
    return TRUE;
}

void vb_catch_interrupts(void) {
    SetConsoleCtrlHandler(on_interrupt, TRUE);
}

int vb_interrupted(void) {
    return (int)interrupted;
}

// GetVersionEx tells a program only of the versions that its manifest names.
static void describe_system(struct vb_host *host) {
    HMODULE core = GetModuleHandleW(L"ntdll.dll");
    LONG(WINAPI * get_version)
    (OSVERSIONINFOW *) =
        (LONG(WINAPI *)(OSVERSIONINFOW *))(void (*)(void))GetProcAddress(core, "RtlGetVersion");
    const char *(*wine_version)(void) =
        (const char *(*)(void))(void (*)(void))GetProcAddress(core, "wine_get_version");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (get_version)
        get_version(&version);
    // A result from Wine must not pass for one from Windows.
    char wine[40] = "";
    if (wine_version)
        VB_FORMAT(wine, " (Wine %s)", wine_version());
    VB_FORMAT(host->os, "Windows %lu.%lu.%lu%s", version.dwMajorVersion, version.dwMinorVersion,
              version.dwBuildNumber, wine);
}

// Windows on Arm runs an x86-64 program under an emulator, and only this call tells the program so.
static bool is_emulated(void) {
    enum { ARM64_MACHINE = 0xaa64 };
    typedef BOOL WINAPI query(HANDLE process, USHORT * process_machine, USHORT * native_machine);
    query *ask = (query *)vb_library_function(GetModuleHandleW(L"kernel32.dll"), "IsWow64Process2");
    USHORT process_machine = 0, native_machine = 0;
    if (!ask || !ask(GetCurrentProcess(), &process_machine, &native_machine))
        return false;
    SYSTEM_INFO seen;
    GetSystemInfo(&seen);
    return native_machine == ARM64_MACHINE && seen.wProcessorArchitecture != PROCESSOR_ARCHITECTURE_ARM64;
}

struct vb_host vb_host_describe(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    // has_nvidia_driver stays false: its advice is for Linux.
    struct vb_host host = {
        .cores = vb_usable_cores(), .memory = memory.ullTotalPhys, .emulated = is_emulated()};
    describe_system(&host);
    // The architecture gets the name that Linux gives it, so that results can be compared.
    SYSTEM_INFO system;
    GetNativeSystemInfo(&system);
    WORD architecture = system.wProcessorArchitecture;
    if (architecture == PROCESSOR_ARCHITECTURE_AMD64)
        VB_COPY(host.architecture, "x86_64");
    else if (architecture == PROCESSOR_ARCHITECTURE_ARM64)
        VB_COPY(host.architecture, "aarch64");
    else if (architecture == PROCESSOR_ARCHITECTURE_INTEL)
        VB_COPY(host.architecture, "i686");
    char cpu[256];
    DWORD size = sizeof cpu;
    if (!RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                      "ProcessorNameString", RRF_RT_REG_SZ, NULL, cpu, &size)) {
        // It is padded with spaces, at either end.
        for (size_t length = strlen(cpu); length && cpu[length - 1] == ' ';)
            cpu[--length] = 0;
        VB_COPY(host.cpu, cpu + strspn(cpu, " "));
    }
    return host;
}
