# shellcheck shell=bash disable=SC2154
# The parts of scripts/bench that measure `achro test`. ACHRO names a program to measure in place of a release build.
# SHRINK divides the counts, for a quick try of these parts themselves.

host_achro() { echo "${ACHRO:-$(cargo_programs build --release -p achro --bin achro)}"; }

shrunk() { echo $((($1 + ${SHRINK:-1} - 1) / ${SHRINK:-1})); }

# mark_class ACHRO COUNT [OPTION...]: marks that many right archives. Prints the milliseconds, and the peak memory of
# `achro test`.
mark_class() {
	local dir=$work/class start number pid peak=0 now
	rm -rf "$dir" && mkdir -p "$dir/checks"
	cp examples/assignment/achro.toml "$dir"
	tar -C examples/assignment/right -czf "$dir/student1.tar.gz" quick
	for ((number = 2; number <= $(shrunk "$2"); number++)); do cp "$dir/student1.tar.gz" "$dir/student$number.tar.gz"; done
	for number in {1..10}; do
		printf 'check "press %d"\npress 0\nexpect saw buzzer 01\nexpect fnd %d for 880\n' "$number" "$number"
	done >"$dir/checks/ten-seconds.script"
	cd "$dir" || exit
	start=$(date +%s%3N)
	"$1" test "${@:3}" --csv marks.csv --junit marks.xml --html marks.html --feedback pages --each student* >table.txt &
	pid=$!
	while now=$(awk '/^VmHWM/ { print $2 }' "/proc/$pid/status" 2>/dev/null) && [[ $now ]]; do
		peak=$now
		sleep 0.05
	done
	wait "$pid" || die "a right submission has failed: see $dir/table.txt"
	echo "$(($(date +%s%3N) - start)) $peak"
}

class() {
	local achro virtual real small large
	achro=$(host_achro)
	virtual=$(mark_class "$achro" 60)
	real=$(mark_class "$achro" 60 --real-time)
	row "60 submissions with a 10 s script, on $(nproc) cores" "${virtual% *}" ms
	row 'The same with --real-time' "${real% *}" ms
	row 'Virtual time against real time' $((100 * ${virtual% *} / ${real% *})) % 25
	small=$(mark_class "$achro" 30)
	large=$(mark_class "$achro" 300)
	row '300 submissions against 30' $((100 * ${large% *} / ${small% *})) % 1100
	row 'Peak memory of achro test for 30 submissions' "${small#* }" KiB
	row 'Peak memory of achro test for 300 submissions' "${large#* }" KiB $((${small#* } + 1024))
}

# Marks the example assignment 200 times beside six busy loops, and traces one solution as often. Five runs go at a time.
verdicts() {
	local achro dir=$work/verdicts loops=() batch=() runs run wrong=0 different=0
	achro=$(host_achro)
	runs=$(shrunk 200)
	rm -rf "$dir" && mkdir -p "$dir"
	for _ in $(seq "$(shrunk 6)"); do
		sh -c 'while kill -0 "$1"; do :; done' busy $$ 2>/dev/null &
		loops+=($!)
	done
	for ((run = 1; run <= runs; run++)); do
		(
			cd examples/assignment || exit
			"$achro" test --csv "$dir/$run.csv" --each right/* wrong/* || true
			"$achro" test checks/3-beep.script --trace "$dir/$run.trace" --each right/quick || true
		) >"$dir/$run.log" &
		batch+=($!)
		if ((run % 5 == 0 || run == runs)); then wait "${batch[@]}" && batch=(); fi
	done
	for ((run = 1; run <= runs; run++)); do
		cmp -s "$dir/$run.csv" examples/assignment/expected.csv || wrong=$((wrong + 1))
		[[ -s $dir/$run.trace ]] && cmp -s "$dir/$run.trace" "$dir/1.trace" || different=$((different + 1))
	done
	kill "${loops[@]}"
	row "Runs of the example, of $runs, with other marks" "$wrong" runs 0
	row "Runs of one solution, of $runs, with another trace" "$different" runs 0
}
