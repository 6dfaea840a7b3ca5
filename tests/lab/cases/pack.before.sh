# Packs the new projects of two kits, a dynamic program with all that can go wrong, and a Rust program.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../../scripts/common.sh"

for kit in gec6818 achro-em; do
	mkdir "$kit" && (cd "$kit" && "$ACHRO" init "$kit" && "$ACHRO" pack --output "../$kit.tar.gz")
done

mv course "my course"
mkdir "my course/saved"
echo 'a long name' >"my course/pic/$(printf '사진%.0s' {1..20}).txt"
"$ACHRO" pack --config "my course/achro.toml"

# Where rustup could not add the target, scripts/build-board has assembled a toolchain.
if [[ ! -d $(rustc --print target-libdir --target "$board_target") ]]; then
	toolchain=$cache_home/achro-board/rust-$(rustc --version | cut -d ' ' -f 2)-$(rustc --print host-tuple)
	export PATH=$toolchain/bin:$PATH RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
fi
mv rusty/Cargo.toml{.in,}
(cd rusty && "$ACHRO" init && env -u CARGO_TARGET_DIR "$ACHRO" pack --output ../rusty.tar.gz)
rm -r gec6818 achro-em "my course" rusty
