/* The GEC6818's framebuffer, LEDs and buzzer. It leaves page 1 on show: blue, with a green first line. */
#include "check.h"
#include <linux/fb.h>
#include <time.h>

enum { PAGE = 800 * 480 };

int main(void) {
    int fb = open("/dev/fb0", O_RDWR | O_TRUNC);
    struct fb_var_screeninfo var;
    struct fb_fix_screeninfo fix;
    CHECK(ioctl(fb, FBIOGET_VSCREENINFO, &var) == 0 && var.xres == 800 && var.yres_virtual == 1440);
    CHECK(ioctl(fb, FBIOGET_FSCREENINFO, &fix) == 0 && fix.line_length == 3200 && fix.smem_len == 3 * PAGE * 4);
    FAILS(mmap(NULL, 4 * PAGE * 4, PROT_READ, MAP_SHARED, fb, 0), EINVAL);
    uint32_t *pixels = mmap(NULL, fix.smem_len, PROT_READ | PROT_WRITE, MAP_SHARED, fb, 0), line[800], pixel;
    CHECK(pixels != MAP_FAILED);

    for (int i = 0; i < PAGE; i++)
        pixels[PAGE + i] = 0xff0000ff;
    for (int x = 0; x < 800; x++)
        line[x] = 0xff00ff00;
    CHECK(lseek(fb, PAGE * 4, SEEK_SET) == PAGE * 4 && write(fb, line, 3200) == 3200 && pixels[PAGE] == 0xff00ff00);
    CHECK(pread(fb, &pixel, 4, PAGE * 4) == 4 && pixel == 0xff00ff00);
    CHECK(read(fb, &pixel, 4) == 4 && pixel == 0xff0000ff);
    CHECK(pwrite(fb, line, 3200, fix.smem_len - 4) == 4);

    /* Each flip waits for the next vsync, so eleven take at least ten frames. */
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int flip = 1; flip <= 11; flip++) {
        var.yoffset = flip % 2 * 480;
        CHECK(ioctl(fb, FBIOPAN_DISPLAY, &var) == 0);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    CHECK((end.tv_sec - start.tv_sec) * 1000 + (end.tv_nsec - start.tv_nsec) / 1000000 >= 140);

    FAILS(open("/dev/tty0", O_RDWR), ENOENT);
    CHECK(write(open("/sys/class/leds/led2/brightness", O_WRONLY), "1", 1) == 1);
    CHECK(ioctl(open("/dev/beep", O_RDWR), 0, 1) == 0);
    return 0;
}
