/* For a debugger: two threads and a child run one function, and the program writes to a device. */
#include "check.h"
#include <pthread.h>
#include <sys/wait.h>

static _Atomic int total;

static double half(int number) { return number / 2.0; }

static void *work(void *unused) {
    for (int round = 0; round < 3; round++, usleep(1000)) total += (int)(2 * half(1));
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    int status, led = open("/dev/fpga_led", O_WRONLY);
    if (fork() == 0) _exit(half(14));
    CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 7);
    for (int index = 0; index < 2; index++) pthread_create(&threads[index], NULL, work, NULL);
    for (int index = 0; index < 2; index++) pthread_join(threads[index], NULL);
    CHECK(write(led, "\1", 1) == 1);
    return total;
}
