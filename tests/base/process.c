// How a child's end is reported, whatever the program does with SIGCHLD. The children are this program.
#include "testing.h"

#include "base/process.h"
#include "base/system.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static char ending[128];

static int serve(const char *role) {
    struct vb_channel channel;
    struct sigaction action;
    if (!vb_process_attach(&channel) || sigaction(SIGCHLD, NULL, &action))
        return 1;
    bool ignores_children = action.sa_handler == SIG_IGN;
    vb_channel_write(channel, &ignores_children, sizeof ignores_children);
    if (!strcmp(role, "crash"))
        raise(SIGKILL);
    while (!strcmp(role, "hang"))
        pause();
    return strcmp(role, "fail") ? 0 : 7;
}

static struct vb_process spawn(const char *role) {
    struct vb_process child;
    struct vb_error error;
    assert_ok(vb_process_spawn(&child, vb_process_self(), role, vb_environment(), &error), error);
    bool ignores_children = true;
    assert_int_equal(vb_channel_read(child.channel, &ignores_children, 1, (struct vb_deadline){0}),
                     VB_READ_DONE);
    assert_false(ignores_children);
    return child;
}

static bool run(const char *role, bool has_pidfd, double grace) {
    struct vb_process child = spawn(role);
    if (!has_pidfd) {
        close(child.pidfd);
        child.pidfd = -1;
    }
    return vb_process_end(&child, grace, ending, sizeof ending);
}

static void do_nothing(int number) {
    (void)number;
}

static void each_end_is_named(void **state) {
    (void)state;
    // Without SA_RESTART, the signal interrupts whatever call is waiting.
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = do_nothing}, NULL);
    for (int has_pidfd = 0; has_pidfd < 2; has_pidfd++) {
        assert_true(run("succeed", has_pidfd, 600 * VB_SECOND));
        assert_string_equal(ending, "exited with status 0");
        assert_false(run("fail", has_pidfd, 600 * VB_SECOND));
        assert_string_equal(ending, "exited with status 7");
        assert_false(run("crash", has_pidfd, 600 * VB_SECOND));
        assert_contains(ending, "was killed by signal 9");
        assert_false(run("hang", has_pidfd, 0));
        assert_string_equal(ending, "did not exit, and was killed");
    }
}

static void a_lost_status_is_not_invented(void **state) {
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    for (int has_pidfd = 0; has_pidfd < 2; has_pidfd++) {
        assert_true(run("succeed", has_pidfd, 600 * VB_SECOND));
        run("crash", has_pidfd, 600 * VB_SECOND);
        assert_contains(ending, "ended with an unknown status");
        assert_false(run("hang", has_pidfd, 0));
        assert_string_equal(ending, "did not exit, and was killed");
    }
}

static void a_reused_id_is_not_killed(void **state) {
    (void)state;
    signal(SIGCHLD, SIG_DFL);
    struct vb_process gone = spawn("crash");
    assert_int_equal(waitpid((pid_t)gone.id, NULL, 0), gone.id);
    if (gone.pidfd < 0)
        skip();
    struct vb_process bystander = spawn("hang");
    gone.id = bystander.id;
    vb_process_end(&gone, 0, ending, sizeof ending);
    assert_contains(ending, "ended with an unknown status");
    assert_false(vb_process_end(&bystander, 0, ending, sizeof ending));
    assert_string_equal(ending, "did not exit, and was killed");
}

int main(int argc, char **argv) {
    if (argc == 2)
        return serve(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_end_is_named),
        cmocka_unit_test(a_lost_status_is_not_invented),
        cmocka_unit_test(a_reused_id_is_not_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
