/* Counts the presses of the push switches, and shows the count on the text LCD and the LEDs. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int open_device(const char *path, int mode) {
    int device = open(path, mode);
    if (device < 0) {
        perror(path);
        exit(1);
    }
    return device;
}

/* Each driver takes a fixed number of bytes: 32 for the LCD, and 1 for the LEDs. */
static void show(int lcd, int leds, unsigned count) {
    char text[33];
    snprintf(text, sizeof text, "%-16sCount: %-9u", "Press a switch", count % 1000000);
    write(lcd, text, 32);

    unsigned char bits = count;
    write(leds, &bits, 1);
}

int main(void) {
    int switches = open_device("/dev/fpga_push_switch", O_RDONLY);
    int lcd = open_device("/dev/fpga_text_lcd", O_WRONLY);
    int leds = open_device("/dev/fpga_led", O_WRONLY);
    unsigned char before[9] = {0}, now[9];
    unsigned count = 0;

    show(lcd, leds, count);
    for (;;) {
        /* One byte for each switch, which is 1 while the switch is down. */
        read(switches, now, 9);
        for (int i = 0; i < 9; i++) {
            if (now[i] && !before[i]) {
                printf("switch %d\n", i);
                show(lcd, leds, ++count);
            }
            before[i] = now[i];
        }
        usleep(20000);
    }
}
