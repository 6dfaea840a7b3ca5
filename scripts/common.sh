# shellcheck shell=bash disable=SC2034
# What the scripts share. Source it; do not run it.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache_home=${XDG_CACHE_HOME:-$HOME/.cache}
board_target=armv7-unknown-linux-musleabihf
python_tools=$cache_home/achro-python
conda_tools=$cache_home/achro-conda

note() { echo "${0##*/}: $*" >&2; }
die() { note "$@" && exit 1; }
has() { command -v "$1" >/dev/null; }

# hold_lock FILE: waits until no other script holds FILE. `release_lock`, or leaving, gives it back.
hold_lock() {
	mkdir -p "$(dirname "$1")"
	exec 9>"$1"
	if has flock; then flock 9; fi
}
release_lock() { exec 9>&-; }

# cargo_programs ARG...: runs cargo and prints the path of each program that it built, wherever its target folder is.
cargo_programs() { cargo "$1" --message-format json-render-diagnostics "${@:2}" | sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'; }

# install_packages NAME...: installs those Debian packages that are missing.
install_packages() {
	local name missing=() as_root=()
	has apt-get || die "this needs the Debian packages $*, and this host has no apt-get. Use Debian 12, in a container if need be."
	for name; do
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed ]] || missing+=("$name")
	done
	((${#missing[@]})) || return 0
	if ((EUID != 0)); then
		has sudo || die "packages are missing. As root, run: apt-get install ${missing[*]}"
		as_root=(sudo)
	fi
	note "installing ${missing[*]}"
	# Unlike `install`, `update` cannot wait for another apt's lock. If it keeps failing, the old lists may do.
	for _ in 1 2 3 4; do
		if "${as_root[@]}" apt-get update -qq >&2; then break; else sleep 10; fi
	done
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get -o DPkg::Lock::Timeout=900 install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# private_apt DIR ARCH TOOL ARG...: runs an apt tool for ARCH with its state, and downloads, in DIR.
# It needs no root and leaves the host's packages alone.
private_apt() {
	local dir=$1 arch=$2 tool=$3
	shift 3
	mkdir -p "$dir/$arch"/{lists,archives}/partial && touch "$dir/status"
	(cd "$dir" && "$tool" -o APT::Architecture="$arch" -o APT::Architectures::="$arch" -o APT::Sandbox::User="$(id -un)" \
		-o Dir::State::Lists="$dir/$arch/lists" -o Dir::State::status="$dir/status" -o Dir::Cache="$dir/$arch" "$@")
}

# install_browser_tools: Chromium, and the Node.js packages that drive it and check the page.
install_browser_tools() {
	local tests=$root/tests/browser
	has chromium || install_packages chromium
	has npm || install_packages nodejs npm
	[[ $tests/node_modules/.package-lock.json -nt $tests/package-lock.json ]] ||
		(cd "$tests" && npm ci --no-audit --no-fund --ignore-scripts)
}
