/* Wrong: it counts at every poll while the switch is down. It polls slowly, so a short press looks right. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int lcd, fnd, buzzer;

static void show(int count) {
    char text[33];
    unsigned char digits[4] = {count / 1000, count / 100 % 10, count / 10 % 10, count % 10};
    snprintf(text, sizeof text, "Count: %-25d", count);
    write(lcd, text, 32);
    write(fnd, digits, sizeof digits);
    printf("count %d\n", count);
}

static void beep(int ms) {
    write(buzzer, "\1", 1);
    usleep(ms * 1000);
    write(buzzer, "\0", 1);
}

int main(void) {
    int switches = open("/dev/fpga_push_switch", O_RDONLY), count = 0;
    lcd = open("/dev/fpga_text_lcd", O_WRONLY);
    fnd = open("/dev/fpga_fnd", O_WRONLY);
    buzzer = open("/dev/fpga_buzzer", O_WRONLY);
    if (switches < 0 || lcd < 0 || fnd < 0 || buzzer < 0) {
        perror("open");
        return 1;
    }

    show(count);
    for (unsigned char now[9];; usleep(400000)) {
        read(switches, now, sizeof now);
        if (now[0]) {
            count = (count + 1) % 10000;
            show(count);
            beep(100);
        }
        if (now[1]) {
            count = 0;
            show(count);
        }
    }
}
