/* Uses each module on its port, and then talks to the script on the port that has none. */
#include "check.h"

#include <sys/select.h>
#include <termios.h>
#include <time.h>

static long now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

/* A port that is set up while it does not block, as most course programs do. */
static void check_waiting(void) {
    int fd = open("/dev/ttySAC2", O_RDWR | O_NOCTTY | O_NONBLOCK), count;
    uint8_t reply[20];
    struct termios settings;
    CHECK(tcgetattr(fd, &settings) == 0);
    settings.c_cc[VMIN] = 0;
    settings.c_cc[VTIME] = 3;
    long start = now_ms();
    CHECK(write(fd, "a text of 24 characters.", 24) == 24 && tcsetattr(fd, TCSADRAIN, &settings) == 0);
    CHECK(now_ms() - start >= 24);
    FAILS(read(fd, reply, 1), EAGAIN);
    start = now_ms();
    CHECK(fcntl(fd, F_SETFL, 0) == 0 && read(fd, reply, 1) == 0 && now_ms() - start >= 300);
    settings.c_cc[VMIN] = 20;
    CHECK(tcsetattr(fd, TCSANOW, &settings) == 0 && write(fd, "\xff\x01\x86\0\0\0\0\0\x79", 9) == 9);
    CHECK(read(fd, reply, 4) == 4 && ioctl(fd, FIONREAD, &count) == 0 && count == 5 && read(fd, reply, 20) == 5);
    close(fd);
}

static void read_all(int fd, uint8_t *bytes, int length) {
    for (int count; length > 0; bytes += count, length -= count)
        CHECK((count = read(fd, bytes, length)) > 0);
}

static void ask(const char *path, const char *request, int length, uint8_t *reply, int reply_length) {
    int fd = open(path, O_RDWR | O_NOCTTY);
    CHECK(fd >= 0 && write(fd, request, length) == length);
    read_all(fd, reply, reply_length);
    close(fd);
}

int main(void) {
    uint8_t r[100] = {0};
    ask("/dev/ttySAC1", "\xa5\x83\x28", 3, r, 24);
    printf("lux %d, %d degrees\n", (r[4] << 24 | r[5] << 16 | r[6] << 8 | r[7]) / 100, (int16_t)(r[13] << 8 | r[14]) / 100);
    ask("/dev/ttySAC2", "\xff\x01\xff\x01\x86\0\0\0\0\0\x79", 11, r, 9);
    printf("smoke %d\n", r[2] << 8 | r[3]);
    check_waiting();
    do
        ask("/dev/ttySAC3", "\x08\x02\x42\x02\x93\x00\x26\x03", 8, r, 6), usleep(20000);
    while (r[2] != 0);
    ask("/dev/ttySAC3", "\x08\x02\x42\x02\x93\x00\x26\x03", 8, r, 10);
    printf("card %x\n", r[7] << 24 | r[6] << 16 | r[5] << 8 | r[4]);
    ask("/dev/ttyUSB0", "", 0, r, 50);
    printf("%.50s\n", r);

    int fd = open("/dev/ttySAC4", O_RDWR);
    struct termios settings;
    CHECK(isatty(fd) && tcgetattr(fd, &settings) == 0 && cfgetispeed(&settings) == B9600);
    settings.c_cc[VMIN] = settings.c_cc[VTIME] = 0;
    CHECK(tcsetattr(fd, TCSANOW, &settings) == 0 && tcflush(fd, TCIFLUSH) == 0 && read(fd, r, 9) == 0);
    settings.c_lflag |= ICANON;
    settings.c_iflag |= IGNCR;
    CHECK(tcsetattr(fd, TCSANOW, &settings) == 0 && write(fd, "AT\r\n", 4) == 4);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(fd, &readable);
    CHECK(select(fd + 1, &readable, NULL, NULL, NULL) == 1 && read(fd, r, 99) == 4 && memcmp(r, "12K\n", 4) == 0);
    CHECK(write(fd, "\0\xff", 2) == 2);
    return 0;
}
