/* Crashes in its own code, or with an argument in the C library. With two, it catches the crash. */
#include "check.h"

#include <signal.h>

static char *volatile nowhere;

static void paint(void) {
    *nowhere = 1;
}

static int measure(void) {
    return strlen(nowhere);
}

int main(int count, char **arguments) {
    if (count > 2)
        signal(SIGSEGV, _exit);
    if (count > 1)
        return measure();
    paint();
}
