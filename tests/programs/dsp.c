/* Plays a second and a half through /dev/dsp, while a timer's signals interrupt it, and checks how long that takes. */
#include "check.h"

#include <signal.h>
#include <sys/soundcard.h>
#include <sys/time.h>
#include <time.h>

static void ignore(int number) { (void)number; }

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(void) {
    int song = open("song.raw", O_RDONLY | O_CREAT, 0600), dsp = open("/dev/dsp", O_WRONLY);
    int format = AFMT_S16_LE, channels = 2, rate = 22050, left;
    CHECK(song >= 0 && dsp >= 0);
    CHECK(ioctl(dsp, SNDCTL_DSP_SETFMT, &format) == 0 && format == AFMT_S16_LE);
    CHECK(ioctl(dsp, SNDCTL_DSP_CHANNELS, &channels) == 0 && channels == 2);
    CHECK(ioctl(dsp, SNDCTL_DSP_SPEED, &rate) == 0 && rate == 22050);
    FAILS(ioctl(dsp, SNDCTL_DSP_SPEED, (void *)8), EFAULT);

    static int16_t tenth[2205][2];
    for (int i = 0; i < 2205; i++)
        tenth[i][0] = tenth[i][1] = i % 49 < 25 ? 8000 : -8000;
    signal(SIGALRM, ignore);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
    double start = now();
    for (int i = 0; i < 15; i++)
        CHECK(write(dsp, tenth, sizeof tenth) == sizeof tenth);
    CHECK(now() - start > 1.0);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    CHECK(ioctl(dsp, SNDCTL_DSP_SYNC, 0) == 0 && now() - start > 1.45);
    CHECK(ioctl(dsp, SNDCTL_DSP_GETODELAY, &left) == 0 && left < 100);
    return 0;
}
