// A library to preload, which starts each Arm program under qemu. It does for one tree of processes what
// binfmt_misc would do for the whole system. `emulate` builds it twice, for Arm's programs and for the
// host's.
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ARGUMENTS = 1024 };

// What to start in place of the program that was asked for. This runs after a fork, so it allocates nothing.
struct command {
    char *arguments[MAX_ARGUMENTS];
    char program[PATH_MAX];
};

static char emulator[PATH_MAX];
static int (*next_execve)(const char *, char *const[], char *const[]);
static int (*next_execvp)(const char *, char *const[]);
static int (*next_posix_spawn)(pid_t *, const char *, const posix_spawn_file_actions_t *,
                               const posix_spawnattr_t *, char *const[], char *const[]);

static void find_next(void *function, const char *name) {
    void *address = dlsym(RTLD_NEXT, name);
    memcpy(function, (const void *)&address, sizeof address);
}

__attribute__((constructor)) static void prepare(void) {
    const char *path = getenv("TEST_EMULATOR");
    snprintf(emulator, sizeof emulator, "%s", path ? path : "");
    find_next((void *)&next_execve, "execve");
    find_next((void *)&next_execvp, "execvp");
    find_next((void *)&next_posix_spawn, "posix_spawn");
}

static bool is_for_arm(const char *path) {
    int file = access(path, X_OK) ? -1 : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    Elf64_Ehdr header;
    bool is_whole = read(file, &header, sizeof header) == sizeof header;
    close(file);
    return is_whole && !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_machine == EM_AARCH64;
}

// Returns false if the program is not one for the emulator.
static bool make_command(struct command *command, const char *path, char *const *arguments) {
    // In the emulator's new process, /proc/self/exe would be the emulator itself.
    if (!is_for_arm(path) || !realpath(path, command->program))
        return false;
    static char name_option[] = "-0";
    char **next = command->arguments;
    *next++ = emulator;
    *next++ = name_option;
    *next++ = arguments[0];
    *next++ = command->program;
    for (size_t i = 1; arguments[i]; i++) {
        if (next == command->arguments + MAX_ARGUMENTS - 1)
            abort();
        *next++ = arguments[i];
    }
    *next = NULL;
    return true;
}

int execve(const char *path, char *const argv[], char *const envp[]) {
    struct command command;
    if (make_command(&command, path, argv))
        return next_execve(emulator, command.arguments, envp);
    return next_execve(path, argv, envp);
}

// Arm's programs are never on the PATH.
int execvp(const char *file, char *const argv[]) {
    struct command command;
    if (strchr(file, '/') && make_command(&command, file, argv))
        return next_execve(emulator, command.arguments, environ);
    return next_execvp(file, argv);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int posix_spawn(pid_t *id, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const argv[], char *const envp[]) {
    // Under qemu the child shares no memory with its parent, so it could not report this itself.
    if (access(path, X_OK))
        return errno;
    struct command command;
    if (make_command(&command, path, argv))
        return next_posix_spawn(id, emulator, actions, attributes, command.arguments, envp);
    return next_posix_spawn(id, path, actions, attributes, argv, envp);
}
