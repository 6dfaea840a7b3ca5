# Packs the new projects of two kits, a dynamic program with all that can go wrong, and a Rust program.
# shellcheck shell=bash
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../../scripts/common.sh"

for kit in gec6818 achro-em; do
	mkdir "$kit" && (cd "$kit" && "$ACHRO" init "$kit" && "$ACHRO" pack --output "../$kit.tar.gz")
done

mv course "my course"
mkdir "my course/saved"
echo 'a long name' >"my course/pic/$(printf '사진%.0s' {1..20}).txt"
"$ACHRO" pack --config "my course/achro.toml"

mv rusty/Cargo.toml{.in,}
(cd rusty && "$ACHRO" init && env -u CARGO_TARGET_DIR "$root/scripts/build-board" --run "$ACHRO" pack --output ../rusty.tar.gz)
rm -r gec6818 achro-em "my course" rusty
