/* For scripts/bench. `stops read N` reads the switches N times.
   `stops trace N` has a child make N calls, each of which stops for a tracer that only lets it go on. */
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int read_switches(long count) {
    int fd = open("/dev/fpga_push_switch", O_RDONLY);
    unsigned char switches[9];
    while (count--)
        if (read(fd, switches, sizeof switches) < 0)
            return 1;
    return 0;
}

static int be_traced(long count) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_getppid, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    if (ptrace(PTRACE_TRACEME, 0, 0, 0) || raise(SIGSTOP) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        return 1;
    while (count--)
        getppid();
    return 0;
}

int main(int count, char **arguments) {
    long calls = atol(arguments[2]), stops = 0;
    if (!strcmp(arguments[1], "read"))
        return read_switches(calls);
    int status;
    pid_t child = fork();
    if (child == 0)
        return be_traced(calls);
    waitpid(child, &status, 0);
    ptrace(PTRACE_SETOPTIONS, child, 0, PTRACE_O_TRACESECCOMP);
    while (ptrace(PTRACE_CONT, child, 0, 0) == 0 && waitpid(child, &status, 0) == child && WIFSTOPPED(status))
        stops++;
    return stops != calls;
}
