/* Ends in the way that its argument names. */
#include "check.h"
#include <assert.h>
#include <signal.h>

static char *volatile memory;

static void prepare(void) { memory = malloc(9); }
static void give_up(void) { abort(); }
static void insist(void) { assert(!memory); }
static void release(void) { free(memory), free(memory); }

static void paint(void) {
    size_t length = 800 * 480 * 4;
    char *room = mmap(NULL, 2 * length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memory = mmap(room, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, open("/dev/fb0", O_RDWR), 0);
    memory[length + 8] = 1;
}

int main(int count, char **arguments) {
    prepare();
    if (strcmp(arguments[1], "give_up") == 0) give_up();
    if (strcmp(arguments[1], "insist") == 0) insist();
    if (strcmp(arguments[1], "release") == 0) release();
    if (strcmp(arguments[1], "paint") == 0) paint();
    return 0;
}
