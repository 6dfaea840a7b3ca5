# shellcheck shell=bash disable=SC2154
# The parts of scripts/bench that measure `achro exec` and the build on this machine. They need it to be idle.

median() { sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

# time_to_first_line COMMAND...: microseconds until the command's output has a line.
time_to_first_line() {
	local start=${EPOCHREALTIME/[.,]/}
	"$@" | { read -r _ && echo $((${EPOCHREALTIME/[.,]/} - start)) && cat >/dev/null; }
}

simulator() {
	local achro dir=$work/simulator kit plain mock theirs ours
	local -A tenths=([achro-em]=12 [gec6818]=18)
	achro=$(host_achro)
	install_packages umockdev
	rm -rf "$dir" && mkdir -p "$dir"
	cc -O2 tests/programs/pixels.c -o "$dir/pixels"
	echo 'expect exit 0 within 60000' >"$dir/script"
	for _ in {1..9}; do
		"$dir/pixels" "$dir/file" >>"$dir/plain"
		"$achro" exec --mock gec6818 --real-time --script "$dir/script" -- "$dir/pixels" /dev/fb0 >>"$dir/mock"
	done
	plain=$(median <"$dir/plain") mock=$(median <"$dir/mock")
	row 'A write for each pixel, to a plain file' "$plain" us
	row 'The same to the screen under exec' "$mock" us $((3 * plain))
	for kit in achro-em gec6818; do
		for _ in {1..51}; do
			time_to_first_line umockdev-run -- echo line >>"$dir/umockdev-$kit"
			(cd "$dir" && time_to_first_line "$achro" exec --mock $kit --script script -- echo line) >>"$dir/achro-$kit"
		done
		theirs=$(median <"$dir/umockdev-$kit") ours=$(median <"$dir/achro-$kit")
		row "From umockdev-run to the first line" "$theirs" us
		row "From exec to the first line on the $kit" "$ours" us $((theirs * tenths[$kit] / 10))
	done
}

# microseconds COMMAND...
microseconds() {
	local start=${EPOCHREALTIME/[.,]/}
	"$@" >/dev/null </dev/null || die "$* has failed."
	echo $((${EPOCHREALTIME/[.,]/} - start))
}

# an_hour WHAT PROGRAM WAY LEAST: the stopwatch must be right after an hour, at LEAST times real time.
an_hour() {
	local time
	time=$(microseconds "$achro" exec --mock achro-em --script hour.script -- "$2" "$3")
	row "An hour of $1: $((3600000000 / time)) times real time" $((time / 1000)) ms $((3600000 / $4))
}

clock() {
	local achro dir=$work/clock reads=100000 none many bare
	achro=$(host_achro)
	install_packages gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user
	rm -rf "$dir" && mkdir -p "$dir"
	cc -O2 -pthread tests/programs/stopwatch.c -o "$dir/native"
	arm-linux-gnueabihf-gcc -O2 -static -pthread tests/programs/stopwatch.c -o "$dir/arm"
	cc -O2 benches/stops.c -o "$dir/stops"
	cd "$dir" || return
	printf 'wait 3600500\nexpect fnd 6000 within 0\n' >hour.script
	echo 'expect exit 0 within 86400000' >end.script
	an_hour 'polling every 10 ms' ./native sleep 100
	an_hour 'the same on ARM' ./arm sleep 50
	an_hour 'polling with no sleep' ./native poll 20
	for _ in {1..5}; do
		microseconds "$achro" exec --mock achro-em --script end.script -- ./stops read 0 >>none
		microseconds "$achro" exec --mock achro-em --script end.script -- ./stops read $reads >>many
		microseconds taskset -c 0 ./stops trace $reads >>bare
	done
	none=$(median <none) many=$(median <many) bare=$(median <bare)
	row 'A bare ptrace stop on one core' $((bare * 1000 / reads)) ns
	row 'A read of the switches in a scripted run' $(((many - none) * 1000 / reads)) ns $((bare * 2500 / reads))
	cd "$root" || return
}

# watch_film SECONDS: every part of the film's picture moves, so that the whole screen is sent each time.
watch_film() {
	local film=$work/film.avi
	local bits="color=size=192x16:rate=25,format=gray,geq=lum='255*mod(floor(N/pow(2,floor(X/16))),2)'"
	install_packages ffmpeg mplayer
	install_browser_tools
	mkdir -p "$work"
	[[ -f $film ]] || ffmpeg -v error -f lavfi -i "testsrc2=800x480:25,noise=alls=6,scroll=h=0.01[film];${bits}[bits];[film][bits]overlay" \
		-f lavfi -i sine=440 -t 90 -c:v mpeg4 -q:v 4 -ac 2 -c:a pcm_s16le "$film"
	keep_figures "$(ACHRO=$(host_achro) node tests/browser/video.js "$film" "$1")"
}

video() {
	watch_film 60
	row "Frames of a minute's 1,500 that the page did not show" $((1500 - figure[video_frames_a_minute])) frames 60
	row 'Breaks in its sound' "${figure[video_sound_breaks]}" breaks 0
	row 'Sound that did not reach the page' $((100 - figure[video_sound_percent])) % 0
}

soak() {
	watch_film 3600
	row 'Resident after six minutes of video and sound' "${figure[video_memory_early]}" KiB
	row 'Resident after an hour' "${figure[video_memory_late]}" KiB $((figure[video_memory_early] + 2048))
}

# cold_seconds ARG...: runs cargo with nothing built, and with the crates already downloaded.
cold_seconds() {
	local start=$SECONDS
	CARGO_TARGET_DIR=$work/cold cargo "$@" >"$work/cold.log" 2>&1 || die "cargo $* has failed: see $work/cold.log"
	echo $((SECONDS - start))
	rm -rf "$work/cold"
}

cold() {
	local run test
	rm -rf "$work/cold" && mkdir -p "$work" && cargo fetch --quiet --locked
	run=$(cold_seconds run --release -- --version) test=$(cold_seconds test)
	row "A cold cargo run --release, on $(nproc) cores" "$run" s 150
	row 'A cold cargo test' "$test" s 240
}
