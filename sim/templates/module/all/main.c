/* Prints the count each time that the module has a new one. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int count, counter = open("/dev/counter", O_RDONLY);
    if (counter < 0) {
        perror("/dev/counter");
        return 1;
    }
    /* The read sleeps in the module. */
    while (read(counter, &count, sizeof count) == sizeof count)
        printf("count %d\n", count);
    return 0;
}
