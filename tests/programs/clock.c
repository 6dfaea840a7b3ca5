/* Prints the time of day, and checks that waits for a time of day keep their length. */
#include "check.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>

static struct timespec soon(clockid_t clock) {
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0);
    time.tv_nsec += 100000000;
    return (struct timespec){time.tv_sec + time.tv_nsec / 1000000000, time.tv_nsec % 1000000000};
}

static void check_past(struct timespec end) {
    struct timespec now;
    CHECK(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
    CHECK(now.tv_sec > end.tv_sec || (now.tv_sec == end.tv_sec && now.tv_nsec >= end.tv_nsec));
}

/* A wait that is too long never ends, and one that is too short fails the check. */
#define LASTS(clock, wait) \
    do { \
        struct timespec end = soon(CLOCK_MONOTONIC), deadline = soon(clock); \
        CHECK(wait); \
        check_past(end); \
    } while (0)

int main(void) {
    /* The clock stands still until the first read. */
    usleep(1100000);
    time_t first = time(NULL);
    printf("%ld %s", (long)first, ctime(&first));

    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    sem_t empty;
    CHECK(pthread_mutex_lock(&mutex) == 0 && sem_init(&empty, 0, 0) == 0);
    LASTS(CLOCK_REALTIME, pthread_cond_timedwait(&never, &mutex, &deadline) == ETIMEDOUT);
    LASTS(CLOCK_REALTIME, sem_timedwait(&empty, &deadline) == -1 && errno == ETIMEDOUT);

    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(SIG_BLOCK, &alarm, NULL);
    for (clockid_t clock = CLOCK_REALTIME; clock <= CLOCK_MONOTONIC; clock++) {
        int fd = timerfd_create(clock, 0), number;
        uint64_t ticks;
        timer_t timer;
        CHECK(timer_create(clock, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGALRM}, &timer) == 0);
        LASTS(clock, clock_nanosleep(clock, TIMER_ABSTIME, &deadline, NULL) == 0);
        LASTS(clock, timerfd_settime(fd, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = deadline}, NULL) == 0 &&
                         read(fd, &ticks, 8) == 8);
        LASTS(clock, timer_settime(timer, TIMER_ABSTIME, &(struct itimerspec){.it_value = deadline}, NULL) == 0 &&
                         sigwait(&alarm, &number) == 0);
    }

    struct timeval now;
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec >= first && now.tv_sec < first + 600);
    while (time(NULL) < first + 2)
        usleep(10000);
    puts("it runs");
    return 0;
}
