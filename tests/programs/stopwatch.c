/* Shows minutes and seconds on the FND, and lights the LEDs while switch 0 is down. Its argument is how it waits. */
#include "check.h"

#include <pthread.h>
#include <sys/msg.h>
#include <time.h>

static int fnd, led, switches;
static volatile int *shared;

static void step(long seconds) {
    static long shown = -1;
    static unsigned char lit;
    unsigned char pressed[9], digits[4] = {seconds / 600 % 10, seconds / 60 % 10, seconds % 60 / 10, seconds % 10};
    if (seconds != shown)
        CHECK(write(fnd, digits, 4) >= 0);
    CHECK(read(switches, pressed, 9) >= 0);
    if (pressed[0] != lit)
        CHECK(write(led, pressed, 1) >= 0);
    shown = seconds, lit = pressed[0];
}

static void *sleeping(void *unused) {
    for (long ticks = 0;; ticks++) {
        step(ticks / 100);
        usleep(10000);
    }
    return NULL;
}

int main(int count, char **arguments) {
    const char *way = arguments[1];
    fnd = open("/dev/fpga_fnd", O_RDWR), led = open("/dev/fpga_led", O_RDWR);
    switches = open("/dev/fpga_push_switch", O_RDWR);
    pthread_t thread;
    if (!strcmp(way, "sleep")) {
        sleeping(NULL);
    } else if (!strcmp(way, "poll")) {
        for (time_t start = time(NULL);;)
            step(time(NULL) - start);
    } else if (!strcmp(way, "cpu-clock")) {
        for (;;)
            step(clock() / CLOCKS_PER_SEC);
    } else if (!strcmp(way, "spin")) {
        CHECK(pthread_create(&thread, NULL, sleeping, NULL) == 0);
        for (;;) {}
    } else if (!strcmp(way, "shared")) {
        shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (fork() == 0)
            for (;; ++*shared)
                usleep(10000);
        for (int seen = -1;; step((seen = *shared) / 100))
            while (*shared == seen) {}
    } else if (!strcmp(way, "processes")) {
        int queue = msgget(IPC_PRIVATE, 0600), ends[2];
        struct { long kind, ticks; } message = {1, 0};
        CHECK(pipe(ends) == 0);
        if (fork() == 0)
            for (; msgsnd(queue, &message, sizeof(long), 0) == 0; message.ticks++)
                usleep(10000);
        else if (fork() == 0)
            while (msgrcv(queue, &message, sizeof(long), 0, 0) > 0 && write(ends[1], &message, sizeof message) > 0) {}
        else
            while (read(ends[0], &message, sizeof message) > 0)
                step(message.ticks / 100);
    }
    return 1;
}
