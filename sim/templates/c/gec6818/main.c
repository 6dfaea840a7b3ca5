/* Shows picture.bmp, and draws a red square wherever the screen is tapped. */
#include <fcntl.h>
#include <linux/fb.h>
#include <linux/input.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

static uint32_t *pixels;
static int width, height;

static void fail(const char *what) {
    perror(what);
    exit(1);
}

static void open_screen(void) {
    struct fb_var_screeninfo info;
    int screen = open("/dev/fb0", O_RDWR);
    if (screen < 0 || ioctl(screen, FBIOGET_VSCREENINFO, &info) < 0)
        fail("/dev/fb0");
    width = info.xres;
    height = info.yres;
    pixels = mmap(NULL, width * height * 4, PROT_READ | PROT_WRITE, MAP_SHARED, screen, 0);
    if (pixels == MAP_FAILED)
        fail("mmap");
    /* An earlier program may have left another part of the screen's memory in view. */
    info.yoffset = 0;
    ioctl(screen, FBIOPAN_DISPLAY, &info);
}

/* A colour is 0xRRGGBB. */
static void fill(int left, int top, int columns, int rows, uint32_t colour) {
    for (int y = top; y < top + rows; y++)
        for (int x = left; x < left + columns; x++)
            if (x >= 0 && x < width && y >= 0 && y < height)
                pixels[y * width + x] = 0xff000000 | colour;
}

/* Shows a BMP file in the middle of the screen. Its rows go from the bottom to the top. */
static void show_bmp(const char *path) {
    unsigned char header[54];
    int32_t start, columns, rows;
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(path);
    if (fread(header, sizeof header, 1, file) != 1 || header[0] != 'B' || header[28] != 24) {
        fprintf(stderr, "%s: save it as a BMP with 24 bits per pixel\n", path);
        exit(1);
    }
    memcpy(&start, header + 10, 4);
    memcpy(&columns, header + 18, 4);
    memcpy(&rows, header + 22, 4);

    int row_bytes = (columns * 3 + 3) / 4 * 4;
    for (int row = 0; row < rows; row++) {
        fseek(file, start + row * row_bytes, SEEK_SET);
        for (int column = 0; column < columns; column++) {
            int blue = getc(file), green = getc(file), red = getc(file);
            fill((width - columns) / 2 + column, (height + rows) / 2 - 1 - row, 1, 1, red << 16 | green << 8 | blue);
        }
    }
    fclose(file);
}

/* Waits until the finger leaves. Touch panels differ in their ranges, so this scales the place to pixels. */
static void wait_for_tap(int touch, int *x, int *y) {
    struct input_event event;
    struct input_absinfo across, down;
    do {
        if (read(touch, &event, sizeof event) != sizeof event)
            fail("/dev/input/event0");
    } while (event.type != EV_KEY || event.code != BTN_TOUCH || event.value != 0);
    ioctl(touch, EVIOCGABS(ABS_X), &across);
    ioctl(touch, EVIOCGABS(ABS_Y), &down);
    *x = across.value * width / across.maximum;
    *y = down.value * height / down.maximum;
}

int main(void) {
    int touch = open("/dev/input/event0", O_RDONLY);
    if (touch < 0)
        fail("/dev/input/event0");
    open_screen();
    fill(0, 0, width, height, 0xffffff);
    show_bmp("picture.bmp");
    puts("Tap the screen.");

    for (;;) {
        int x, y;
        wait_for_tap(touch, &x, &y);
        fill(x - 20, y - 20, 40, 40, 0xff0000);
        printf("tap at %d, %d\n", x, y);
    }
}
