/* Running a case in a process of its own. */
#include "support.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bool mgtest_is_child;

/* CMocka would catch a crash or a failure, and go on to the next test inside the child. */
static void leave_cmocka(void)
{
    static const int caught[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};
    for (size_t i = 0; i < MGTEST_COUNT(caught); i++)
        signal(caught[i], SIG_DFL);
    mgtest_is_child = true;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

mgtest_child mgtest_fork(void (*body)(void *), void *context, unsigned seconds)
{
    mgtest_child child = {0};
    FILE *errors = tmpfile();
    assert_non_null(errors);
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(fileno(errors), STDERR_FILENO);
        leave_cmocka();
        alarm(seconds);
        body(context);
        exit(EXIT_SUCCESS);
    }
    assert_true(pid > 0);
    int status = 0;
    while (waitpid(pid, &status, 0) < 0)
        assert_int_equal(errno, EINTR);
    child.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    assert_true(pread(fileno(errors), child.errors, sizeof child.errors - 1, 0) >= 0);
    fclose(errors);
    return child;
}

mgtest_child mgtest_in_child(void (*body)(void *), void *context)
{
    const mgtest_child child = mgtest_fork(body, context, 120);
    if (child.status != 0)
        fputs(child.errors, stderr);
    if (child.status == MGTEST_SKIPPED)
        skip();
    if (child.status != 0)
        fail_msg("the child ended with status %d", child.status);
    return child;
}

int mgtest_occurrences(const mgtest_child *child, const char *text)
{
    int count = 0;
    for (const char *at = child->errors; (at = strstr(at, text)); at++)
        count++;
    return count;
}
