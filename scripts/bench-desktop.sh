# shellcheck shell=bash disable=SC2154
# The parts of scripts/bench that measure `achro exec` and the build on this machine. They need it to be idle.

median() { sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'; }

# time_to_first_line COMMAND...: microseconds until the command's output has a line.
time_to_first_line() {
	local start=${EPOCHREALTIME/[.,]/}
	"$@" | { read -r _ && echo $((${EPOCHREALTIME/[.,]/} - start)) && cat >/dev/null; }
}

# The last release is built and measured in the same run, since a start's time depends on the machine.
released_achro() {
	local dir=$work/released
	[[ -d $dir ]] || { mkdir -p "$dir" && git archive "$release" | tar -x -C "$dir"; }
	(cd "$dir" && CARGO_TARGET_DIR=$dir/target cargo_programs build --locked --release -p achro --bin achro)
}

simulator() {
	local achro released dir=$work/simulator kit plain mock before now
	achro=$(host_achro) released=$(released_achro)
	rm -rf "$dir" && mkdir -p "$dir"
	cc -O2 tests/programs/pixels.c -o "$dir/pixels"
	echo 'expect exit 0 within 60000' >"$dir/script"
	for _ in {1..9}; do
		"$dir/pixels" "$dir/file" >>"$dir/plain"
		"$achro" exec --mock gec6818 --script "$dir/script" -- "$dir/pixels" /dev/fb0 >>"$dir/mock"
	done
	plain=$(median <"$dir/plain") mock=$(median <"$dir/mock")
	row 'A write for each pixel, to a plain file' "$plain" us
	row 'The same to the screen under exec' "$mock" us $((3 * plain))
	for kit in achro-em gec6818; do
		for _ in {1..51}; do
			time_to_first_line "$released" exec --mock $kit --script "$dir/script" -- echo line >>"$dir/before-$kit"
			time_to_first_line "$achro" exec --mock $kit --script "$dir/script" -- echo line >>"$dir/now-$kit"
		done
		before=$(median <"$dir/before-$kit") now=$(median <"$dir/now-$kit")
		row "From exec to the first line on the $kit: last release" "$before" us
		# These medians differ by about a tenth between runs.
		row "From exec to the first line on the $kit" "$now" us $((before * 11 / 10))
	done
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
