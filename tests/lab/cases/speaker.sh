# The speaker's adapter on the kernel's own OSS layer. What goes into the loopback card's /dev/dsp comes out of /dev/adsp.
gec6818
# Two seconds of a square wave, with 8 bits at 8000 Hz.
{
	echo 52494646a43e000057415645666d74201000000001000100401f0000401f00000100080064617461803e0000
	yes c0c0c0c040404040 | head -n 2000
} | xxd -r -p >tone.wav
exits 1 linux34 achro io play tone.wav 2>said.txt
contains 'no card' "$(cat said.txt)" 'snd-pcm-oss'

load snd-aloop; load snd-pcm-oss
contains 'the card' "$(linux34 achro detect | grep sound)" 'ready'
dd if=/dev/adsp of=heard.raw bs=400 &
recorder=$!
ms 500
now() { awk '{ printf "%d", $1 * 1000 }' /proc/uptime; }
start=$(now)
linux34 achro io play tone.wav
between 'its time in ms' $(($(now) - start)) 2000 2400
ms 2500; kill $recorder
# /dev/adsp gives the wave's two levels in mu-law.
equal 'the samples before the first gap' "$(tr -c '\217\017' ' ' <heard.raw | tr '\217\017' ab | awk '{ print length($1) }')" 16000
