/* Takes touch in a handler that would block if a signal came with nothing to read. */
#include "check.h"

#include <signal.h>

static int panel;
static volatile sig_atomic_t signals;

static void take(int number) {
    char events[1536];
    signals += read(panel, events, sizeof events) > 0;
}

int main(void) {
    panel = open("/dev/input/event0", O_RDWR);
    signal(SIGIO, take);
    CHECK(fcntl(panel, F_SETOWN, getpid()) == 0 && fcntl(panel, F_SETFL, O_ASYNC) == 0);
    CHECK(fcntl(panel, F_GETFL) & O_ASYNC);
    while (pause())
        printf("%d signals\n", signals);
}
