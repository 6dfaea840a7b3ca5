/* In `wait`, the kernel shows a parent as asleep while it clears its child away. No time may pass there. */
#include "check.h"

#include <sys/wait.h>
#include <time.h>

int main(void) {
    struct timespec start, end;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &start) == 0);
    for (int turn = 0; turn < 500; turn++) {
        if (fork() == 0)
            _exit(usleep(50000));
        CHECK(usleep(100000) == 0 && wait(NULL) > 0);
    }
    CHECK(clock_gettime(CLOCK_MONOTONIC, &end) == 0);
    CHECK((end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000 < 50500);
    return 0;
}
