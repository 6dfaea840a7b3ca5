/* Plays a tone through ALSA's library, under the name that it is given, until it is stopped. */
#include "check.h"

#include <alsa/asoundlib.h>

int main(int argc, char **argv) {
    snd_pcm_t *pcm;
    CHECK(argc == 2 && snd_pcm_open(&pcm, argv[1], SND_PCM_STREAM_PLAYBACK, 0) == 0);
    CHECK(snd_pcm_set_params(pcm, SND_PCM_FORMAT_S16_LE, SND_PCM_ACCESS_RW_INTERLEAVED, 1, 16000, 1, 100000) == 0);
    int16_t wave[1600];
    for (int i = 0; i < 1600; i++)
        wave[i] = i % 40 < 20 ? 8000 : -8000;
    for (;;)
        CHECK(snd_pcm_writei(pcm, wave, 1600) == 1600);
}
