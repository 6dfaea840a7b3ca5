/* An input device with the Achro-i.MX6Q's four keys. It presses and releases each key code on its standard input. */
#include <fcntl.h>
#include <linux/uinput.h>
#include <stdio.h>
#include <unistd.h>

int main(void) {
    int fd = open("/dev/uinput", O_WRONLY), codes[] = {KEY_BACK, KEY_POWER, KEY_VOLUMEUP, KEY_VOLUMEDOWN};
    ioctl(fd, UI_SET_EVBIT, EV_KEY);
    for (int i = 0; i < 4; i++)
        ioctl(fd, UI_SET_KEYBIT, codes[i]);
    if (ioctl(fd, UI_DEV_SETUP, &(struct uinput_setup){.name = "gpio-keys"}) || ioctl(fd, UI_DEV_CREATE))
        return perror("uinput"), 1;
    for (int code; scanf("%d", &code) == 1;)
        for (int value = 1; value >= 0; value--) {
            struct input_event events[] = {{.type = EV_KEY, .code = code, .value = value}, {.type = EV_SYN}};
            if (write(fd, events, sizeof events) < 0)
                return 1;
            usleep(80000);
        }
    return 0;
}
