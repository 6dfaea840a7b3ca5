/* Writes a tune of 16 seconds as a WAV file: mono, 16 bits, 16000 samples a second. */
#include <stdint.h>
#include <stdio.h>

enum { RATE = 16000, NOTE = RATE / 4, NOTES = 64 };

static void put(uint32_t number, int bytes) {
    for (; bytes > 0; bytes--, number >>= 8)
        putchar(number & 0xFF);
}

int main(void) {
    static const int hertz[] = {262, 330, 392, 523, 220, 262, 330, 440, 175, 220, 262, 349, 196, 247, 294, 392};
    fputs("RIFF", stdout), put(36 + 2 * NOTE * NOTES, 4);
    fputs("WAVEfmt ", stdout), put(16, 4), put(1, 2), put(1, 2), put(RATE, 4), put(2 * RATE, 4), put(2, 2), put(16, 2);
    fputs("data", stdout), put(2 * NOTE * NOTES, 4);
    for (int note = 0; note < NOTES; note++)
        for (int i = 0; i < NOTE; i++) {
            int phase = i * hertz[note % 16] % RATE;
            int triangle = (phase < RATE / 2 ? phase : RATE - phase) - RATE / 4;
            put(2 * triangle * (NOTE - i) / NOTE, 2);
        }
    return 0;
}
