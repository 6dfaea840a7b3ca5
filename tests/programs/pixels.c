/* Fills the screen with a write for each pixel, as first-week programs do: red, with a green dot at 5,2.
 * With an argument it fills that file, and only prints how many microseconds that took. */
#include "check.h"
#include <time.h>

enum { PIXELS = 800 * 480, MEMORY = 3 * PIXELS * 4 };

static void fill(int fd) {
    uint32_t red = 0xff0000;
    for (int i = 0; i < PIXELS; i++)
        CHECK(write(fd, &red, 4) == 4);
}

int main(int count, char **arguments) {
    /* The screen then gets a descriptor number that another device has had. */
    close(open("/dev/input/event0", O_RDWR));
    if (count > 1) {
        struct timespec start, end;
        int fd = open(arguments[1], O_RDWR | O_CREAT, 0600);
        clock_gettime(CLOCK_MONOTONIC, &start);
        fill(fd);
        clock_gettime(CLOCK_MONOTONIC, &end);
        printf("%ld\n", (long)((end.tv_sec - start.tv_sec) * 1000000 + (end.tv_nsec - start.tv_nsec) / 1000));
        return 0;
    }
    int fb = open("/dev/fb0", O_RDWR | O_APPEND | O_TRUNC), other = open("/dev/fb0", O_WRONLY), copy = dup(fb);
    uint32_t green = 0x00ff00, line[800] = {0}, pixel;
    struct stat status;
    fill(fb);
    CHECK(fstat(fb, &status) == 0 && S_ISCHR(status.st_mode));

    /* Short and long writes share a position with a copy of the descriptor, and not with another open. */
    CHECK(write(copy, line, 3200) == 3200 && write(fb, &green, 4) == 4);
    CHECK(lseek(copy, -4, SEEK_CUR) == PIXELS * 4 + 3200 && read(fb, &pixel, 4) == 4 && pixel == green);
    CHECK(lseek(fb, 0, SEEK_CUR) == PIXELS * 4 + 3204 && lseek(other, 0, SEEK_CUR) == 0);
    CHECK(lseek(other, (2 * 800 + 5) * 4, SEEK_SET) > 0 && write(other, &green, 4) == 4);
    FAILS(read(other, &pixel, 4), EBADF);

    /* The memory has an end, and the device has no length. */
    CHECK(lseek(fb, MEMORY - 4, SEEK_SET) > 0 && write(fb, line, 3200) == 4 && write(fb, &green, 4) == -1);
    FAILS(write(fb, line, 3200), ENOSPC);
    CHECK(lseek(fb, 0, SEEK_END) == 0 && lseek(fb, 0, SEEK_CUR) == 0 && ftruncate(fb, 0) == -1);
    return 0;
}
