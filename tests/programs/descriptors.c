/* The life of a descriptor on the Achro-EM, and every way to transfer. */
#include "check.h"
#include <poll.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/wait.h>

#define LED "/dev/fpga_led"

static int level(int fd) {
    unsigned char byte;
    CHECK(read(fd, &byte, 1) == 1);
    return byte;
}

static void reap(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int count, char **arguments) {
    if (count > 1) {
        CHECK(write(7, "\x44", 1) == 1);
        FAILS(write(8, "\x55", 1), EBADF);
        return 0;
    }
    int lowest = open("/dev/null", O_RDONLY);
    close(lowest);
    int led = open(LED, O_RDWR);
    CHECK(led == lowest && (fcntl(led, F_GETFL) & O_ACCMODE) == O_RDWR);
    FAILS(open(LED, O_RDWR), EBUSY);

    struct stat status;
    CHECK(stat(LED, &status) == 0 && S_ISCHR(status.st_mode) && major(status.st_rdev) == 260);
    CHECK(fstat(led, &status) == 0 && S_ISCHR(status.st_mode) && major(status.st_rdev) == 260);
    CHECK(access(LED, R_OK | W_OK) == 0);
    FAILS(lseek(led, 0, SEEK_SET), ESPIPE);
    FAILS(mmap(NULL, 4096, PROT_READ, MAP_SHARED, led, 0), ENODEV);
    FAILS(write(led, (void *)(uintptr_t)count, 1), EFAULT);
    CHECK(poll(&(struct pollfd){led, POLLIN, 0}, 1, 0) == 1);

    unsigned char byte;
    CHECK(pwrite(led, "\x11", 1, 5) == 1 && pread(led, &byte, 1, 9) == 1 && byte == 0x11);
    CHECK(writev(led, (struct iovec[]){{"\x01", 1}, {"\x22", 1}}, 2) == 2);
    CHECK(readv(led, &(struct iovec){&byte, 1}, 1) == 1 && byte == 0x22);

    int copies[] = {dup(led), dup2(led, 7), dup3(led, 8, O_CLOEXEC), fcntl(led, F_DUPFD, 200)};
    close(led);
    for (int i = 0; i < 4; i++)
        CHECK(write(copies[i], &i, 1) == 1 && level(copies[0]) == i);
    pid_t child = fork();
    if (child == 0)
        _exit(execl(arguments[0], arguments[0], "child", NULL));
    reap(child);
    CHECK(level(7) == 0x44);
    for (int i = 0; i < 4; i++) {
        FAILS(open(LED, O_RDWR), EBUSY);
        close(copies[i]);
    }
    if ((child = fork()) == 0)
        _exit(open(LED, O_RDWR) < 0);
    reap(child);

    /* The number that a device had is an ordinary file's again. */
    CHECK(open("/dev/zero", O_RDONLY) == lowest && level(lowest) == 0);
    CHECK(chdir("/dev") == 0 && (led = creat("./fpga_led", 0644)) >= 0 && write(led, "\x81", 1) == 1);
    FAILS(read(led, &byte, 1), EBADF);
    int fnd = openat(open("/tmp", O_RDONLY), "..//dev/fpga_fnd", O_WRONLY);
    CHECK(write(fnd, "\1\2\3\4", 4) == 4);

    FILE *lcd = fopen("/dev/fpga_text_lcd", "w"), *switches = fopen("/dev/fpga_push_switch", "r");
    CHECK(fprintf(lcd, "%-32s", "by stdio") == 32 && fclose(lcd) == 0);
    unsigned char levels[9];
    CHECK(setvbuf(switches, NULL, _IONBF, 0) == 0 && fread(levels, 9, 1, switches) == 1);

    /* So is one that another file is put in the place of. */
    CHECK(read(fileno(switches), levels, 9) >= 0 && dup2(open("/dev/null", O_RDONLY), fileno(switches)) >= 0);
    levels[0] = 7;
    CHECK(read(fileno(switches), levels, 9) == 0 && levels[0] == 7);
    return 0;
}
