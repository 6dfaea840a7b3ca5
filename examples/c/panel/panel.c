/* A room panel for the GEC6818: the camera, bars for light, temperature and smoke, and a button for music.
 * LED 1 is a night light, smoke sounds the buzzer, and K2 ends the program. */
#include <fcntl.h>
#include <linux/input.h>
#include <linux/videodev2.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { WIDTH = 800, HEIGHT = 480, VIEW = 640, BUFFERS = 4, BUTTON_TOP = 380, DARK_LUX = 50, ALARM_SMOKE = 400 };

static uint32_t *screen;
static uint8_t *frames[BUFFERS];
static pid_t player;

static int need(int result, const char *what) {
    if (result < 0)
        perror(what), exit(1);
    return result;
}

static int clamp(int value, int highest) { return value < 0 ? 0 : value > highest ? highest : value; }

static void fill(int left, int top, int width, int height, uint32_t color) {
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++)
            screen[y * WIDTH + x] = color;
}

static void draw_bar(int index, int value, int full, uint32_t color) {
    int left = VIEW + 20 + 45 * index, height = clamp(value, full) * 340 / full;
    fill(left, 20, 30, 340 - height, 0x303840);
    fill(left, 360 - height, 30, height, color);
}

/* A triangle to play, or a square to stop. */
static void draw_button(void) {
    fill(VIEW + 20, BUTTON_TOP, 120, 80, player ? 0x20A060 : 0x406080);
    for (int x = 0; x < 40; x++)
        fill(VIEW + 60 + x, BUTTON_TOP + 20 + (player ? 0 : x / 2), 1, player ? 40 : 40 - x, 0xFFFFFF);
}

static void toggle_music(void) {
    if (player) {
        kill(player, SIGKILL);
    } else if ((player = need(fork(), "fork")) == 0) {
        need(execlp("aplay", "aplay", "-q", "/mnt/udisk/tune.wav", (char *)NULL), "aplay");
    }
    draw_button();
}

static int open_port(const char *path) {
    int port = need(open(path, O_RDWR | O_NOCTTY), path);
    struct termios settings;
    tcgetattr(port, &settings);
    cfmakeraw(&settings);
    cfsetspeed(&settings, B9600);
    settings.c_cc[VMIN] = 0, settings.c_cc[VTIME] = 5;
    tcsetattr(port, TCSANOW, &settings);
    return port;
}

/* Gives 0 if the module is silent for half a second. */
static int ask(int port, const char *request, int length, uint8_t *reply, int reply_length) {
    tcflush(port, TCIFLUSH);
    need(write(port, request, length), "write");
    for (int count; reply_length > 0; reply += count, reply_length -= count)
        if ((count = read(port, reply, reply_length)) <= 0)
            return 0;
    return 1;
}

static void read_sensors(int gy39, int smoke, int leds, int buzzer) {
    uint8_t r[15];
    if (ask(gy39, "\xA5\x51\xF6", 3, r, 9)) {
        int lux = (r[4] << 24 | r[5] << 16 | r[6] << 8 | r[7]) / 100;
        draw_bar(0, lux, 1000, 0xFFD040);
        need(write(leds, (char[]){lux < DARK_LUX, 7}, 2), "LED");
    }
    if (ask(gy39, "\xA5\x52\xF7", 3, r, 15))
        draw_bar(1, (int16_t)(r[4] << 8 | r[5]), 5000, 0xFF6040);
    if (ask(smoke, "\xFF\x01\x86\0\0\0\0\0\x79", 9, r, 9)) {
        int level = r[2] << 8 | r[3];
        draw_bar(2, level, 1000, 0xA0A8B0);
        need(write(buzzer, (char[]){level > ALARM_SMOKE}, 1), "buzzer");
    }
}

static int open_camera(void) {
    int camera = need(open("/dev/video7", O_RDWR), "/dev/video7"), type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    struct v4l2_format format = {.type = type, .fmt.pix = {VIEW, HEIGHT, V4L2_PIX_FMT_YUYV}};
    struct v4l2_requestbuffers request = {.count = BUFFERS, .type = type, .memory = V4L2_MEMORY_MMAP};
    need(ioctl(camera, VIDIOC_S_FMT, &format), "VIDIOC_S_FMT");
    need(ioctl(camera, VIDIOC_REQBUFS, &request), "VIDIOC_REQBUFS");
    for (int index = 0; index < BUFFERS; index++) {
        struct v4l2_buffer buffer = {.index = index, .type = type, .memory = V4L2_MEMORY_MMAP};
        need(ioctl(camera, VIDIOC_QUERYBUF, &buffer), "VIDIOC_QUERYBUF");
        frames[index] = mmap(NULL, buffer.length, PROT_READ, MAP_SHARED, camera, buffer.m.offset);
        need(frames[index] == MAP_FAILED ? -1 : ioctl(camera, VIDIOC_QBUF, &buffer), "camera buffer");
    }
    need(ioctl(camera, VIDIOC_STREAMON, &type), "VIDIOC_STREAMON");
    return camera;
}

static void draw_frame(int camera) {
    struct v4l2_buffer buffer = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    need(ioctl(camera, VIDIOC_DQBUF, &buffer), "VIDIOC_DQBUF");
    for (int i = 0; i < VIEW * HEIGHT; i++) {
        const uint8_t *pair = frames[buffer.index] + i / 2 * 4;
        int y = 298 * (pair[i % 2 * 2] - 16) + 128, u = pair[1] - 128, v = pair[3] - 128;
        screen[i / VIEW * WIDTH + i % VIEW] = clamp((y + 409 * v) >> 8, 255) << 16 |
                                              clamp((y - 100 * u - 208 * v) >> 8, 255) << 8 |
                                              clamp((y + 516 * u) >> 8, 255);
    }
    need(ioctl(camera, VIDIOC_QBUF, &buffer), "VIDIOC_QBUF");
}

/* The panel's range is 1024x600. */
static void read_touch(int touch) {
    static int x, y;
    struct input_event event;
    while (read(touch, &event, sizeof event) == sizeof event) {
        if (event.type == EV_ABS && event.code == ABS_X)
            x = event.value * WIDTH / 1024;
        else if (event.type == EV_ABS && event.code == ABS_Y)
            y = event.value * HEIGHT / 600;
        else if (event.type == EV_KEY && event.value == 0 && x > VIEW && y > BUTTON_TOP)
            toggle_music();
    }
}

int main(void) {
    screen = mmap(NULL, WIDTH * HEIGHT * 4, PROT_WRITE, MAP_SHARED, need(open("/dev/fb0", O_RDWR), "/dev/fb0"), 0);
    need(screen == MAP_FAILED ? -1 : 0, "mmap");
    int touch = need(open("/dev/input/event0", O_RDONLY | O_NONBLOCK), "/dev/input/event0");
    int leds = need(open("/dev/led_drv", O_WRONLY), "/dev/led_drv");
    int buzzer = need(open("/dev/beep_drv", O_WRONLY), "/dev/beep_drv");
    int keys = need(open("/dev/button_drv", O_RDONLY), "/dev/button_drv");
    int gy39 = open_port("/dev/ttySAC1"), smoke = open_port("/dev/ttySAC2"), camera = open_camera();
    fill(0, 0, WIDTH, HEIGHT, 0x101820);
    draw_button();
    puts("Tap the button for music; K2 ends.");

    char levels[4];
    for (unsigned turn = 0; need(read(keys, levels, 4), "keys") && levels[0] != 0; turn++) {
        struct pollfd waiting[] = {{touch, POLLIN, 0}, {camera, POLLIN, 0}};
        poll(waiting, 2, 100);
        if (waiting[1].revents)
            draw_frame(camera);
        read_touch(touch);
        if (turn % 8 == 0)
            read_sensors(gy39, smoke, leds, buzzer);
        if (player && waitpid(player, NULL, WNOHANG) == player)
            player = 0, draw_button();
    }
    if (player)
        toggle_music();
    return 0;
}
