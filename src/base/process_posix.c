#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

// The file descriptor at which a worker finds its channel.
enum { CHILD_CHANNEL = 3 };

// This is P_PIDFD, which glibc has only from version 2.36.
#define WAIT_FOR_PIDFD ((idtype_t)3)

const char *vb_process_self(void) {
    return "/proc/self/exe";
}

// If a standard stream is closed, a channel would take its number, and receive our messages.
static void occupy_standard_streams(void) {
    int file;
    while ((file = open("/dev/null", O_RDONLY)) >= 0 && file <= STDERR_FILENO)
        continue;
    if (file >= 0)
        close(file);
}

// Gives the child `channel`, and returns 0 or an error number.
static int start_child(pid_t *id, struct vb_spawn_info info, int channel) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (info.is_worker) {
        posix_spawn_file_actions_adddup2(&actions, channel, CHILD_CHANNEL);
    } else {
        posix_spawn_file_actions_adddup2(&actions, channel, STDERR_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);

    // An ignored SIGCHLD is inherited, and the child would then lose the statuses of its own children.
    sigset_t defaults;
    sigemptyset(&defaults);
    sigaddset(&defaults, SIGCHLD);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &defaults);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    // A worker's path is often /proc/self/exe, so it is given a better name for `ps` to show.
    const char *const worker_arguments[] = {"vkbench", info.arguments[1], NULL};
    // posix_spawn changes no argument, but its type does not say so.
    union {
        const char *const *constant;
        char *const *plain;
    } arguments = {info.is_worker ? worker_arguments : info.arguments};
    int cause = posix_spawn(id, info.arguments[0], &actions, &attributes, arguments.plain, info.environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool vb_os_spawn(struct vb_process *process, struct vb_spawn_info info) {
    occupy_standard_streams();
    // A worker gets a socket, because writing to a dead peer can then fail without raising SIGPIPE.
    int ends[2];
    if (info.is_worker ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) : pipe2(ends, O_CLOEXEC))
        return false;
    pid_t id = 0;
    int cause = start_child(&id, info, ends[1]);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        errno = cause;
        return false;
    }
    *process =
        (struct vb_process){.id = id, .pidfd = (int)syscall(SYS_pidfd_open, id, 0), .channel = {ends[0]}};
    return true;
}

enum wait_outcome { STILL_RUNNING, ENDED, STATUS_LOST };

static enum wait_outcome wait_for_child(const struct vb_process *process, double timeout, siginfo_t *status) {
    double deadline = vb_now() + timeout;
    for (;;) {
        status->si_pid = 0;
        int failed = process->pidfd >= 0
                         ? waitid(WAIT_FOR_PIDFD, (id_t)process->pidfd, status, WEXITED | WNOHANG)
                         : waitid(P_PID, (id_t)process->id, status, WEXITED | WNOHANG);
        // ECHILD means that the child has ended, and that the kernel or a SIGCHLD handler has reaped it.
        if (failed && errno != EINTR)
            return STATUS_LOST;
        if (status->si_pid)
            return ENDED;
        if (vb_now() >= deadline)
            return STILL_RUNNING;
        vb_sleep(VB_MS);
    }
}

// Call this only just after seeing the child run. Without a pidfd, that is what shows the id to be ours.
static void kill_child(const struct vb_process *process) {
    if (process->pidfd >= 0)
        syscall(SYS_pidfd_send_signal, process->pidfd, SIGKILL, NULL, 0);
    else
        kill((pid_t)process->id, SIGKILL);
}

bool vb_os_end(const struct vb_process *process, double grace, char *ending, size_t size) {
    close(process->channel.handle);
    siginfo_t status;
    bool ok = false;
    enum wait_outcome outcome = wait_for_child(process, grace, &status);
    if (outcome == STILL_RUNNING) {
        kill_child(process);
        // The wait is bounded, because a process that is stuck in a kernel driver outlives SIGKILL.
        wait_for_child(process, VB_SECOND, &status);
        vb_format(ending, size, "did not exit, and was killed");
    } else if (outcome == STATUS_LOST) {
        vb_format(ending, size, "ended with an unknown status (this program ignores or handles SIGCHLD)");
        ok = true;
    } else if (status.si_code == CLD_EXITED) {
        vb_format(ending, size, "exited with status %d", status.si_status);
        ok = status.si_status == 0;
    } else {
        vb_format(ending, size, "was killed by signal %d (%s)", status.si_status,
                  strsignal(status.si_status));
    }
    if (process->pidfd >= 0)
        close(process->pidfd);
    return ok;
}

bool vb_os_attach(struct vb_channel *channel) {
    struct stat status;
    if (fstat(CHILD_CHANNEL, &status) || !S_ISSOCK(status.st_mode))
        return false;
    fcntl(CHILD_CHANNEL, F_SETFD, FD_CLOEXEC);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A parent that died before that call sent no signal, but may have left a request in the channel.
    if (poll(&(struct pollfd){.fd = CHILD_CHANNEL}, 1, 0) > 0)
        raise(SIGKILL);
    prctl(PR_SET_NAME, "vkbench");
    signal(SIGINT, SIG_IGN);
    // These two come from the terminal or the pipe that we share with the parent, and not from a case.
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    channel->handle = CHILD_CHANNEL;
    return true;
}

bool vb_channel_write(struct vb_channel channel, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(channel.handle, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)VB_MAX(sent, 0);
    }
    return true;
}

enum vb_read vb_channel_read_some(struct vb_channel channel, void *bytes, size_t *size,
                                  struct vb_deadline *deadline) {
    while (!vb_cancelled(deadline->cancel)) {
        struct pollfd ready = {.fd = channel.handle, .events = POLLIN};
        double before = vb_now();
        if (poll(&ready, 1, deadline->time > 0 ? VB_POLL_MS : -1) <= 0) {
            if (vb_deadline_has_passed(deadline, before))
                return VB_READ_LATE;
            continue;
        }
        ssize_t got = read(channel.handle, bytes, *size);
        if (got < 0 && errno == EINTR)
            continue;
        *size = (size_t)VB_MAX(got, 0);
        return got > 0 ? VB_READ_DONE : VB_READ_CLOSED;
    }
    return VB_READ_CANCELLED;
}
