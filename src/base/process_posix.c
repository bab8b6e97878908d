#include "base/process.h"

#include "base/system.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_CHANNEL = 3, POLL_MS = 50 };

const char *vb_process_self(void) {
    return "/proc/self/exe";
}

// In a child, this is the first message from its parent.
static uint64_t own_token;

static void name_folder(uint64_t token, char path[VB_PATH_SIZE]) {
    const char *base = getenv("TMPDIR");
    vb_format(path, VB_PATH_SIZE, "%.3900s/vkbench-%016" PRIx64, base && base[0] ? base : "/tmp", token);
}

void vb_process_folder(char path[VB_PATH_SIZE]) {
    name_folder(own_token ? own_token : vb_entropy(), path);
}

// If a standard stream is closed, a channel would take its number, and receive our messages.
static void occupy_standard_streams(void) {
    int file;
    while ((file = open("/dev/null", O_RDONLY)) >= 0 && file <= STDERR_FILENO)
        continue;
    if (file >= 0)
        close(file);
}

bool vb_process_spawn(struct vb_process *process, const char *executable, const char *argument,
                      char *const *environment, struct vb_error *error) {
    occupy_standard_streams();
    // A socket, because writing to a dead peer can then fail without raising SIGPIPE.
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return vb_fail(error, VB_ERR_LOST, "cannot make a channel to a worker: %s", strerror(errno));
    char name[] = "vkbench", first[64];
    VB_COPY(first, argument);
    pid_t id = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], CHILD_CHANNEL);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    int cause = posix_spawn(&id, executable, &actions, NULL, (char *[]){name, first, NULL}, environment);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return vb_fail(error, VB_ERR_LOST, "cannot start a worker process: %s", strerror(cause));
    }
    *process = (struct vb_process){.id = id, .channel = {ends[0]}, .token = vb_entropy()};
    // If the child is gone already, the first real message finds that out.
    vb_channel_write(process->channel, &process->token, sizeof process->token);
    return true;
}

static bool reap(pid_t id, double timeout, int *status) {
    double deadline = vb_now() + timeout;
    while (!waitpid(id, status, WNOHANG)) {
        if (vb_now() >= deadline)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

static bool await_exit(pid_t id, double grace, char *ending, size_t size) {
    int status = 0;
    if (!reap(id, grace, &status)) {
        kill(id, SIGKILL);
        reap(id, VB_SECOND, &status); // bounded: a process stuck in a kernel driver outlives SIGKILL
        vb_format(ending, size, "did not exit, and was killed");
        return false;
    }
    if (WIFSIGNALED(status))
        vb_format(ending, size, "was killed by signal %d (%s)", WTERMSIG(status),
                  strsignal(WTERMSIG(status)));
    else
        vb_format(ending, size, "exited with status %d", WEXITSTATUS(status));
    return status == 0;
}

bool vb_process_end(struct vb_process *process, double grace, char *ending, size_t size) {
    char folder[VB_PATH_SIZE];
    close(process->channel.handle);
    bool clean = await_exit((pid_t)process->id, grace, ending, size);
    name_folder(process->token, folder);
    vb_folder_remove(folder);
    *process = (struct vb_process){0};
    return clean;
}

bool vb_process_attach(struct vb_channel *channel) {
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
    // These too are about the terminal or the pipe that we share, and are no fault of a case.
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    channel->handle = CHILD_CHANNEL;
    return vb_channel_read(*channel, &own_token, sizeof own_token, (struct vb_deadline){0}) == VB_READ_DONE;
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
        if (poll(&ready, 1, deadline->time > 0 ? POLL_MS : -1) <= 0) {
            // A long absence means that we were suspended, and Ctrl-Z stops the child too.
            double away = vb_now() - before;
            if (deadline->time > 0 && away > VB_SECOND)
                deadline->time += away;
            if (deadline->time > 0 && vb_now() > deadline->time)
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
