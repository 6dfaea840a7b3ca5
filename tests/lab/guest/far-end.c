/* far-end PORT [REQUEST=REPLY ...]: makes PORT a terminal, and answers each request with its reply, both in hex.
 * A reply with no request is sent every second. Replies go a byte at a time, as at 9600 baud. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void send_hex(int fd, const char *hex) {
    for (unsigned char byte; sscanf(hex, "%2hhx", &byte) == 1 && write(fd, &byte, 1) == 1; hex += 2)
        usleep(1040);
}

int main(int count, char **arguments) {
    int fd = posix_openpt(O_RDWR | O_NOCTTY);
    /* The port stays open here too, so that it outlives each program. It starts cooked, as a real one does. */
    if (fd < 0 || unlockpt(fd) || symlink(ptsname(fd), arguments[1]) || open(arguments[1], O_RDWR | O_NOCTTY) < 0)
        return perror(arguments[1]), 1;
    char heard[65];
    memset(heard, ' ', sizeof heard);
    for (unsigned char byte;;) {
        int has_byte = poll(&(struct pollfd){fd, POLLIN, 0}, 1, 1000) == 1 && read(fd, &byte, 1) == 1;
        if (has_byte) {
            memmove(heard, heard + 2, 62);
            sprintf(heard + 62, "%02x", byte);
        }
        for (int i = 2; i < count; i++) {
            size_t length = strcspn(arguments[i], "=");
            if (has_byte == (length > 0) && memcmp(heard + 64 - length, arguments[i], length) == 0)
                send_hex(fd, arguments[i] + length + 1);
        }
    }
}
