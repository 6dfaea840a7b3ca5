# Prints "NAME VALUE" for each figure of the screen. CPU times are in microseconds.
gec6818

linux34 achro &
pid=$!
ms 500
echo "start_launcher $(cpu_us $pid)"
kill $pid; wait $pid

linux34 achro mines --layout field.txt &
pid=$!
ms 500
echo "start_mines $(cpu_us $pid)"
before=$(cpu_us $pid); ms 20000
echo "mines_waiting $((($(cpu_us $pid) - before) / 20))"
# Each of these cells lies beside a mine, so that only it opens. The first tap also starts the game.
tap 20 60; ms 200
# The median and the costliest of ten, among which are some that fall together with a tick of the timer.
for x in 60 100 140 180 220 260 300 340 380 420; do
	before=$(cpu_us $pid); tap $x 60; ms 120
	echo $(($(cpu_us $pid) - before))
done | sort -n | sed -n -e '6s/^/mines_tap_median /p' -e '$s/^/mines_tap /p'
kill $pid; wait $pid

linux34 achro breakout --demo --seed 1 &
pid=$!
ms 2000
before=$(cpu_us $pid); flips=$(dmesg | grep -c 'lab: pan'); ms 20000
echo "breakout $((($(cpu_us $pid) - before) / 20))"
echo "breakout_flips $((($(dmesg | grep -c 'lab: pan') - flips) / 20))"
kill $pid; wait $pid
