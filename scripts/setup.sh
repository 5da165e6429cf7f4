# shellcheck shell=bash
# Sourced by scripts/test.sh and .ci/run. Installs what the tests need, once,
# and exports EIGENBOOK_PYTHON.

# need PACKAGE PROGRAM-OR-FILE installs a Debian package if the thing is missing.
need() {
	if command -v "$2" >/dev/null || [ -e "$2" ]; then return; fi
	if ! command -v apt-get >/dev/null; then
		echo "The tests need $2 (Debian's $1). Please install it." >&2
		exit 1
	fi
	local as_root=(env DEBIAN_FRONTEND=noninteractive)
	[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
	[ -n "${apt_updated:-}" ] || "${as_root[@]}" apt-get update -qq
	apt_updated=1
	"${as_root[@]}" apt-get install -y -qq --no-install-recommends "$1" >/dev/null
}

need git git
need zip zip
need unzip unzip
need perl shasum
need chromium chromium
if [ "$(uname -sm)" = "Linux x86_64" ]; then # for the Windows program
	need wine64 /usr/lib/wine/wine64
	need wine wine
	need locales /usr/share/i18n/locales/zh_CN
	need gcc-mingw-w64-x86-64-win32 x86_64-w64-mingw32-gcc
fi

case $(uname) in # as Go's os.UserCacheDir
Darwin) tools=$HOME/Library/Caches/eigenbook-dev/test ;;
*) tools=${XDG_CACHE_HOME:-$HOME/.cache}/eigenbook-dev/test ;;
esac
if ! cmp -s tests/environment.yml "$tools/environment.yml"; then
	if ! command -v micromamba >/dev/null; then
		echo "The tests get Jupyter and scikit-learn through micromamba. Please install it:" >&2
		echo "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
		exit 1
	fi
	echo "Installing Jupyter and the reference libraries in $tools"
	rm -rf "$tools"
	CONDA_PKGS_DIRS=${tools%/*}/packages micromamba create --yes --quiet --prefix "$tools" --file tests/environment.yml
	cp tests/environment.yml "$tools/environment.yml"
fi
export EIGENBOOK_PYTHON=$tools/bin/python
