#include "program.h"

#include <glob.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Only so that a broken program fails its test instead of hanging it.
#define DEADLINE_SECONDS 300

static void become(struct launch launch, int out, int err) {
    char *argv[64] = {strdup(launch.executable ? launch.executable : VKBENCH_PATH)};
    for (size_t i = 0; launch.args && launch.args[i] && i + 2 < VB_COUNT(argv); i++)
        argv[i + 1] = strdup(launch.args[i]);
    // The user's saved tunings must neither change a test nor be changed by one.
    setenv("XDG_CONFIG_HOME", scratch_format("%s/config", scratch_folder()), 1);
    for (const char *const *entry = launch.env; entry && *entry; entry++)
        if (strchr(*entry, '='))
            putenv(strdup(*entry));
        else
            unsetenv(*entry);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(DEADLINE_SECONDS);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execvp(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

struct program program_start(struct launch launch) {
    struct program program = {
        .out = memfd_create("out", MFD_CLOEXEC), .err = memfd_create("err", MFD_CLOEXEC), .terminal = -1};
    int screen = -1;
    assert_true(program.out >= 0 && program.err >= 0);
    if (launch.columns)
        assert_int_equal(
            openpty(&program.terminal, &screen, NULL, NULL, &(struct winsize){24, launch.columns}), 0);
    program.id = fork();
    assert_true(program.id >= 0);
    if (!program.id)
        become(launch, launch.columns ? screen : program.out, launch.columns ? screen : program.err);
    if (launch.columns)
        close(screen);
    return program;
}

static const char *written(int file) {
    return scratch_read(scratch_format("/proc/self/fd/%d", file), NULL);
}

struct outcome program_finish(struct program program) {
    if (program.terminal >= 0) {
        char block[4096];
        for (ssize_t size; (size = read(program.terminal, block, sizeof block)) > 0;)
            assert_int_equal(write(program.out, block, (size_t)size), size);
        close(program.terminal);
    }
    int status = 0;
    assert_int_equal(waitpid(program.id, &status, 0), program.id);
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                              written(program.out), written(program.err)};
    close(program.out);
    close(program.err);
    // A fault that a sanitizer finds as a worker exits does not change the status.
    assert_lacks(outcome.err, "Sanitizer");
    assert_lacks(outcome.err, "runtime error:");
    return outcome;
}

struct outcome program_run(struct launch launch) {
    return program_finish(program_start(launch));
}

json_t *outcome_json(struct outcome outcome) {
    assert_status(outcome, 0);
    return scratch_json(outcome.out);
}

void program_await(struct program program, const char *part) {
    siginfo_t ended = {0};
    while (!strstr(written(program.err), part)) {
        if (ended.si_pid)
            fail_msg("it ended without printing \"%s\":\n%s", part, written(program.err));
        poll(NULL, 0, 5);
        assert_int_equal(waitid(P_PID, (id_t)program.id, &ended, WEXITED | WNOHANG | WNOWAIT), 0);
    }
}

// Not every kernel has /proc/PID/task/PID/children.
pid_t program_child(struct program program) {
    glob_t found = {0};
    pid_t child = 0;
    assert_int_equal(glob("/proc/[0-9]*/stat", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc && !child; i++) {
        char line[512];
        FILE *file = fopen(found.gl_pathv[i], "r");
        if (!file)
            continue;
        // "id (name) state parent ..."
        const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
        if (name_end && strtol(name_end + strlen(") S"), NULL, 10) == program.id)
            child = (pid_t)strtol(line, NULL, 10);
        fclose(file);
    }
    globfree(&found);
    return child;
}

void assert_fits(const char *text) {
    for (; *text; text += *text == '\n') {
        size_t length = strcspn(text, "\n"), width = 0;
        for (size_t i = 0; i < length; i++)
            width += (text[i] & 0xc0) != 0x80;
        if (width > 100)
            fail_msg("%zu columns: \"%.*s\"", width, (int)length, text);
        text += length;
    }
}
