#include "base/system.h"

#include "base/cores.h"
#include "base/processor.h"
#include "base/random.h"
#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static uint64_t read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double vb_now(void) {
    return (double)read_clock(CLOCK_MONOTONIC);
}

double vb_thread_time(void) {
    return (double)read_clock(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t vb_entropy(void) {
    uint64_t state = read_clock(CLOCK_REALTIME) ^ ((uint64_t)getpid() << 40);
    return vb_random(&state);
}

char *const *vb_environment(void) {
    return environ;
}

void vb_environment_set(const char *name, const char *value) {
    setenv(name, value, 1);
}

unsigned vb_terminal_columns(FILE *stream) {
    const char *term = getenv("TERM");
    if (!isatty(fileno(stream)) || (term && !strcmp(term, "dumb")))
        return 0;
    struct winsize size;
    return !ioctl(fileno(stream), TIOCGWINSZ, &size) && size.ws_col ? size.ws_col : 80;
}

static volatile struct { sig_atomic_t caught, number, at_ms; } interrupted;

static void on_interrupt(int number) {
    enum { WRAP = 1 << 30, ECHO_MS = 1000 };
    int now_ms = (int)(read_clock(CLOCK_MONOTONIC) / 1000000 % WRAP);
    if (!interrupted.number) {
        interrupted.at_ms = now_ms;
        interrupted.number = number;
    }
    // One request often arrives twice: `timeout` signals both the process and its group.
    if ((number == SIGINT || number == SIGTERM) && (now_ms - interrupted.at_ms + WRAP) % WRAP >= ECHO_MS) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void vb_catch_interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, old;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < VB_COUNT(numbers); i++) {
        bool under_nohup =
            numbers[i] == SIGHUP && !sigaction(SIGHUP, NULL, &old) && old.sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
    // If this was inherited as ignored, the exit status of every worker would be lost.
    signal(SIGCHLD, SIG_DFL);
    interrupted.caught = true;
}

// Whether standard output is a pipe that has lost its reader. A run prints nothing there until it ends, so it
// would get no SIGPIPE.
static bool reader_has_gone(void) {
    struct stat status;
    return poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) > 0 && !fstat(STDOUT_FILENO, &status) &&
           (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

int vb_interrupted(void) {
    if (interrupted.caught && !interrupted.number && reader_has_gone())
        on_interrupt(SIGPIPE);
    return interrupted.number;
}

struct vb_host vb_host_describe(void) {
    struct vb_host host = {
        .cores = vb_usable_cores(),
        .memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE),
        .has_nvidia_driver = !access("/dev/nvidiactl", F_OK),
    };
    struct utsname name;
    if (!uname(&name)) {
        // Keep only the version's numbers, because the suffix of a kernel built at home often names its
        // builder.
        VB_FORMAT(host.os, "%s %.*s", name.sysname, (int)strspn(name.release, "0123456789."), name.release);
        VB_COPY(host.architecture, name.machine);
    }
    vb_processor_describe(&host, "/proc");
    return host;
}
