/* Uses the parts of a new C library that try newer calls first, or that load other files. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

int answer(void);

static void show(const char *title, const char *path) {
    char line[99] = "";
    FILE *file = fopen(path, "r");
    assert(file && fgets(line, sizeof line, file));
    printf("%s: %s", title, line);
}

static void *sleep_forever(void *unused) {
    for (;;)
        sleep(1);
}

int main(int count, char **arguments) {
    setbuf(stdout, NULL);
    show("name", "/proc/self/comm");
    printf("arguments: %s, %s\nvariable: %s\nlibrary: %d\n", arguments[1], arguments[2], getenv("SETTING"), answer());
    assert(system("./helper && echo shell: ${LD_LIBRARY_PATH:-no library path}") == 0);
    show("by full path", "/project/pic/a.txt");
    show("by relative path", "pic/a.txt");
    show("new system file", "/etc/course/a.txt");
    show("old system file", "/etc/kept.txt");

    pthread_t thread;
    struct stat status;
    struct timespec now;
    assert(pthread_create(&thread, NULL, sleep_forever, NULL) == 0 && usleep(1000) == 0);
    assert(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
    assert(clock_gettime(CLOCK_MONOTONIC, &now) == 0 && fopen("saved/score", "w") && stat("saved/score", &status) == 0);
    puts("done");
}
