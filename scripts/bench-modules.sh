# shellcheck shell=bash disable=SC2154
# The part of scripts/bench that measures kernel modules, with the sample stopwatch.

modules() {
	local achro dir=$work/modules headers=$root/sim/src/modules/build/files name compiling loading
	achro=$(host_achro)
	rm -rf "$dir" && mkdir -p "$dir/linux"
	cp examples/stopwatch/achro.toml examples/stopwatch/right/stopwatch.c "$dir"
	for name in fs gpio interrupt io module sched; do ln -s "$headers/achro/kernel.h" "$dir/linux/$name.h"; done
	printf 'press home\nwait 3599000\nexpect fnd 5959\n' >"$dir/hour.script"
	echo 'expect exit 0' >"$dir/exit.script"
	for _ in {1..21}; do
		microseconds gcc -O2 -c -std=gnu89 -nostdinc -ffreestanding -isystem "$dir" -isystem "$headers" -DCONFIG_ARCH_MX6 \
			-DLINUX_VERSION_CODE=0x30023 '-DKBUILD_MODNAME="stopwatch"' "$dir/stopwatch.c" -o "$dir/stopwatch.o" >>"$dir/compiling"
		microseconds "$achro" exec --config "$dir/achro.toml" --script "$dir/exit.script" -- true >>"$dir/with"
		microseconds "$achro" exec --mock achro-imx6q --script "$dir/exit.script" -- true >>"$dir/without"
	done
	compiling=$(median <"$dir/compiling") loading=$(($(median <"$dir/with") - $(median <"$dir/without")))
	row "Compiling the sample stopwatch's source" "$compiling" us
	row 'Building and loading it as a module' "$loading" us $((3 * compiling))
	row 'An hour of that stopwatch' $(($(microseconds "$achro" exec --config "$dir/achro.toml" --script "$dir/hour.script") / 1000)) ms 36000
}
