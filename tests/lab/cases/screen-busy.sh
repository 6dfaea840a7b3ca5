# A second arcade, as another login starts it, leaves the first one's screen alone.
gec6818
linux34 achro --seed 1 &
pid=$!
ms 300; shot first
pans=$(write_count pan)
for command in '--seed 1' calibrate; do
	# shellcheck disable=SC2086
	exits 1 linux34 achro $command 2>said.txt
	contains "the message of $command" "$(cat said.txt)" "The screen /dev/fb0 is busy: process $pid (achro)"
done
linux34 achro io screenshot /tmp/shot.bmp
shot later; same_shot first later
equal 'the page flips' "$(write_count pan)" "$pans"

kill -KILL $pid; ms 100
linux34 achro --seed 1 &
ms 300
stop $!
