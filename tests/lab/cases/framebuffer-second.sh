# An ordinary second framebuffer beside a desktop, with a panel that reports BTN_LEFT.
framebuffer node=1 panel=usb pages=1 bpp=16 width=480 height=320
mkdir -p /tmp/.X11-unix && touch /tmp/.X11-unix/X0
exits 1 linux34 achro detect 2>said.txt
contains 'the remedy for a desktop' "$(cat said.txt)" '--board framebuffer'
before=$(md5sum </dev/fb0)

export FRAMEBUFFER=/dev/fb1
contains detect "$(linux34 achro detect)" '/dev/fb1: 480x320, 16 bits'
linux34 achro mines --seed 1 &
pid=$!
ms 300; shot covered
tap 200 160; ms 400; shot opened
different_shot covered opened
stop $pid
equal 'the first framebuffer' "$(md5sum </dev/fb0)" "$before"

for wrong in /dev/fb7 /dev/null; do
	exits 1 env FRAMEBUFFER=$wrong linux34 achro 2>said.txt
	contains "the error for $wrong" "$(cat said.txt)" 'Set FRAMEBUFFER to'
done
