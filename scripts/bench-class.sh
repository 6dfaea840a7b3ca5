# shellcheck shell=bash disable=SC2154
# The parts of scripts/bench that measure `achro test`. ACHRO names a program to measure in place of a release build.

host_achro() { echo "${ACHRO:-$(cargo_programs build --release -p achro --bin achro)}"; }

# mark_class ACHRO COUNT: marks that many right submissions. Prints the seconds, and the peak memory of `achro test`.
mark_class() {
	local dir=$work/class start number pid peak=0 now
	rm -rf "$dir" && mkdir -p "$dir/checks"
	cp examples/assignment/achro.toml "$dir"
	for ((number = 1; number <= $2; number++)); do cp -r examples/assignment/right/quick "$dir/student$number"; done
	for number in {1..10}; do
		printf 'check "press %d"\npress 0\nexpect saw buzzer 01\nexpect fnd %d for 880\n' "$number" "$number"
	done >"$dir/checks/ten-seconds.script"
	cd "$dir" || exit
	start=$SECONDS
	"$1" test --csv marks.csv --junit marks.xml --html marks.html --each student* >table.txt &
	pid=$!
	while now=$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status" 2>/dev/null) && [[ $now ]]; do
		peak=$now
		sleep 0.1
	done
	wait "$pid" || die "a right submission has failed: see $dir/table.txt"
	echo "$((SECONDS - start)) $peak"
}

class() {
	local achro small large
	achro=$(host_achro)
	small=$(mark_class "$achro" 15)
	large=$(mark_class "$achro" 60)
	row "60 submissions with a 10 s script, on $(nproc) cores" "${large% *}" s 89
	row 'Peak memory of achro test for 15 submissions' "${small#* }" KiB
	row 'Peak memory of achro test for 60 submissions' "${large#* }" KiB $((${small#* } + 1024))
}

# Marks the example assignment 50 times, five at a time, beside a busy loop for each core.
verdicts() {
	local achro dir=$work/verdicts loops=() right
	achro=$(host_achro)
	rm -rf "$dir" && mkdir -p "$dir"
	for _ in $(seq "$(nproc)"); do
		sh -c 'while kill -0 "$1"; do :; done' busy $$ 2>/dev/null &
		loops+=($!)
	done
	(cd examples/assignment && seq 50 | xargs -P 5 -I N "$achro" test --csv "$dir/N.csv" --each right/* wrong/* >"$dir/log") || true
	kill "${loops[@]}"
	right=$(md5sum "$dir"/*.csv | grep -c "^$(md5sum <examples/assignment/expected.csv | cut -d ' ' -f 1)") || true
	row 'Runs of the example, of 50, with another verdict' $((50 - right)) runs 0
}
