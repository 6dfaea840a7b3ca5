/* Signals reach the run's own processes, and not the bystander whose id is the argument. It shares our process group. */
#include "check.h"
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static volatile sig_atomic_t taken;

static void take(int number) { taken = number; }

static pid_t sleeper(void) {
    pid_t child = fork();
    while (child == 0) pause();
    return child;
}

static int ended_by(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    return WTERMSIG(status);
}

int main(int count, char **arguments) {
    const union sigval value = {0};
    const pid_t outsiders[] = {atoi(arguments[1]), getppid()};
    for (int i = 0; i < 2; i++) {
        FAILS(kill(outsiders[i], SIGKILL), EPERM);
        FAILS(kill(outsiders[i], 0), EPERM);
        FAILS(sigqueue(outsiders[i], SIGKILL, value), EPERM);
        FAILS(syscall(SYS_tkill, outsiders[i], SIGKILL), EPERM);
        FAILS(syscall(SYS_tgkill, outsiders[i], outsiders[i], SIGKILL), EPERM);
        int fd = syscall(SYS_pidfd_open, outsiders[i], 0);
        if (fd >= 0) FAILS(syscall(SYS_pidfd_send_signal, fd, SIGKILL, NULL, 0), EPERM);
    }
    FAILS(kill(0x7ffffff0, 0), ESRCH);
    FAILS(kill(-0x7ffffff0, 0), ESRCH);
    /* Signal 0 sends nothing, so this is harmless even if the guard is broken. */
    FAILS(kill(-1, 0), EPERM);

    /* Each of these children is signalled before achro need have heard of it. */
    for (int i = 0; i < 20; i++) {
        pid_t child = sleeper();
        CHECK((i % 2 ? kill(child, SIGKILL) : sigqueue(child, SIGKILL, value)) == 0 && ended_by(child) == SIGKILL);
    }
    pid_t child = sleeper();
    siginfo_t info;
    CHECK(kill(-1, 0) == 0 && kill(child, SIGKILL) == 0 && waitid(P_PID, child, &info, WEXITED | WNOWAIT) == 0);
    CHECK(kill(child, 0) == 0 && ended_by(child) == SIGKILL);

    child = sleeper();
    CHECK(setpgid(child, child) == 0 && kill(-child, SIGKILL) == 0 && ended_by(child) == SIGKILL);

    child = sleeper();
    signal(SIGTERM, take);
    FAILS(kill(0, 1000), EINVAL);
    CHECK(kill(0, SIGTERM) == 0 && ended_by(child) == SIGTERM && taken == SIGTERM);
    return 0;
}
