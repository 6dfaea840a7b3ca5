/* Requests that qemu-arm does not know, beside those that it does. On the GEC6818. */
#include "check.h"

#include <linux/fb.h>
#include <linux/input.h>
#include <net/if.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>

static void *ask_touch(void *unused) {
    char name[32];
    struct input_absinfo axis;
    int touch = open("/dev/input/event0", O_RDONLY);
    CHECK(ioctl(touch, EVIOCGNAME(sizeof name), name) == 8 && !strcmp(name, "gslX680"));
    CHECK(ioctl(touch, EVIOCGABS(ABS_Y), &axis) == 0 && axis.maximum == 600);
    FAILS(ioctl(touch, EVIOCGABS(ABS_Y), 8), EFAULT);
    CHECK(!isatty(touch));
    return unused;
}

static void other_files_work_as_ever(void) {
    struct termios mode;
    struct winsize window;
    CHECK(isatty(1) && tcgetattr(1, &mode) == 0 && tcflush(1, TCIFLUSH) == 0);
    CHECK(ioctl(1, TIOCGWINSZ, &window) == 0 && window.ws_col == 80);
    int ends[2], waiting;
    CHECK(pipe(ends) == 0 && write(ends[1], "abc", 3) == 3 && ioctl(ends[0], FIONREAD, &waiting) == 0 && waiting == 3);
    FAILS(ioctl(99, FIONREAD, &waiting), EBADF);
    /* Its structure holds a pointer, so qemu must translate it. */
    struct ifreq interfaces[64];
    struct ifconf list = {.ifc_len = sizeof interfaces, .ifc_req = interfaces};
    CHECK(ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCGIFCONF, &list) == 0 && list.ifc_len % sizeof *interfaces == 0);
    CHECK(setresgid(-1, -1, -1) == 0);
}

int main(void) {
    other_files_work_as_ever();
    ask_touch(NULL);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, ask_touch, NULL) == 0 && pthread_join(thread, NULL) == 0);
    int status;
    if (fork() == 0)
        _exit(ask_touch(NULL) != NULL);
    CHECK(wait(&status) > 0 && status == 0);

    int screen = open("/dev/fb0", O_RDWR), frame = 0, ends[2];
    struct fb_fix_screeninfo fixed;
    CHECK(ioctl(screen, FBIOBLANK, FB_BLANK_UNBLANK) == 0 && ioctl(screen, FBIO_WAITFORVSYNC, &frame) == 0);
    CHECK(ioctl(screen, FBIOGET_FSCREENINFO, &fixed) == 0 && fixed.line_length == 3200);

    /* The data must stay in the pipe. */
    char kept[4];
    CHECK(pipe(ends) == 0 && write(ends[1], "1234", 4) == 4);
    FAILS(splice(ends[0], NULL, screen, NULL, 4, 0), EINVAL);
    FAILS(tee(ends[0], screen, 4, 0), EINVAL);
    CHECK(read(ends[0], kept, 4) == 4);
    return 0;
}
