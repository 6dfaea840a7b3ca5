# Prints the CPU time, in microseconds, of breakout's costliest second while a map of 384 bricks falls all at once.
gec6818

# write_save COLUMNS ROWS: a save with every brick loose in its place. The ball rises slowly from above the bar.
write_save() {
	mkdir -p /tmp/data
	awk -v columns="$1" -v rows="$2" 'BEGIN {
		width = int(500000000 / columns); height = int(220000000 / rows)
		for (row = 0; row < rows; row++) {
			for (column = 0; column < columns; column++) {
				map = map substr("roygcb", row % 6 + 1, 1); bricks = bricks "o"
				loose = loose (loose ? "," : "") sprintf("[%d,%d,0,0]", column * width + width / 2, row * height + height / 2)
			}
			map = map "\\n"
		}
		printf "{\"version\":1,\"entries\":[{\"game\":\"breakout\",\"name\":\"loose\",\"summary\":\"\",\"state\":{"
		printf "\"map\":\"%s\",\"bricks\":\"%s\",\"loose\":[%s],", map, bricks, loose
		printf "\"ball\":[250000000,400000000,0,-1000000],\"bar\":[250000000,426500000,0,0],\"gravity\":\"normal\","
		printf "\"look\":\"screen\",\"phase\":\"playing\",\"stage\":null,\"score\":0,\"idle_returns\":0,"
		print "\"random\":{\"s\":[1,2,3,4]}}}]}"
	}' >/tmp/data/saves.json
}

for shape in 48x8 24x16; do
	write_save "${shape%x*}" "${shape#*x}"
	linux34 achro breakout --resume loose --data-dir /tmp/data &
	pid=$!
	# This finger keeps the bar under the ball.
	ms 500; tap 341 400
	flips=$(dmesg | grep -c 'lab: pan')
	# A reading each quarter of a second, so that four of them make a second.
	for _ in $(seq 32); do cpu_us $pid; ms 250; done |
		awk -v name="loose_$shape" '{ at[NR] = $1 } NR > 4 && $1 - at[NR - 4] > most { most = $1 - at[NR - 4] } END { print name, most }'
	# A game that stood still would cost nothing.
	[ $(($(dmesg | grep -c 'lab: pan') - flips)) -ge 180 ] || { echo 'the bricks did not fall'; exit 1; }
	kill $pid; wait $pid
done
