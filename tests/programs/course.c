/* Uses the nodes of course drivers: K3 sounds the buzzer and ends it. */
#include "check.h"

int main(void) {
    int led = open("/dev/led_drv", O_RDWR), misc = open("/dev/leds_misc", O_RDWR);
    CHECK(write(led, "\1\7", 2) == 2 && ioctl(misc, _IOW('l', 3, unsigned long), 0) == 0);
    FAILS(write(led, "\1\7\0", 3), EINVAL);
    char keys[4];
    do {
        int buttons = open("/dev/button_drv", O_RDONLY);
        CHECK(read(buttons, keys, 4) == 4 && keys[0] == 1);
        close(buttons);
        usleep(10000);
    } while (keys[1] != 0);
    CHECK(ioctl(open("/dev/buzz_misc", O_RDWR), _IOW('b', 1, unsigned long)) == 0);
    return 0;
}
