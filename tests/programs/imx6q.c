/* Uses the Achro-i.MX6Q as course programs do: keys, LEDs in physical memory, a 16-bit screen and touch. */
#include "check.h"

#include <linux/fb.h>
#include <linux/input.h>

int main(void) {
    int keys = open("/dev/input/event0", O_RDONLY | O_NONBLOCK), mem = open("/dev/mem", O_RDWR | O_SYNC);
    volatile unsigned char *bus = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, mem, 0x08000000);
    CHECK(keys >= 0 && bus != MAP_FAILED);

    /* Both ways lead to the same LEDs. */
    int led = open("/dev/fpga_led", O_RDWR);
    unsigned char lit = 0x0f;
    CHECK(write(led, &lit, 1) == 1 && bus[0x16] == 0x0f);
    bus[0x16] = 0x85;
    CHECK(read(led, &lit, 1) == 1 && lit == 0x05);
    bus[0x16] = 0x80;

    /* It reads many events, and looks only at the first. */
    for (int code = 0; code != KEY_BACK; usleep(20000)) {
        struct input_event events[64];
        if (read(keys, events, sizeof events) > 0 && events[0].value == 1) {
            printf("key %d\n", code = events[0].code);
            bus[0x16] >>= 1;
        }
    }

    int screen = open("/dev/fb0", O_RDWR), touch = open("/dev/input/event1", O_RDONLY);
    struct fb_var_screeninfo mode;
    CHECK(ioctl(screen, FBIOGET_VSCREENINFO, &mode) == 0 && mode.xres == 1024 && mode.bits_per_pixel == 32);
    mode.bits_per_pixel = 16;
    CHECK(ioctl(screen, FBIOPUT_VSCREENINFO, &mode) == 0 && mode.green.length == 6);
    uint16_t *pixels = mmap(NULL, 1024 * 600 * 2, PROT_READ | PROT_WRITE, MAP_SHARED, screen, 0);
    struct input_event press[3];
    CHECK(read(touch, press, sizeof press) == sizeof press && press[0].type == EV_KEY);
    pixels[press[2].value * 1024 + press[1].value] = 0xf800;
    return 0;
}
