#!/usr/bin/env bash
# Builds the release archives, the wheels and their checksums.
#
#   scripts/release.sh VERSION [OS/ARCH...]
#
# They go to dist/, or to $DIST. With no targets, all six are built.
set -euo pipefail

version=${1:?usage: scripts/release.sh VERSION [OS/ARCH...]}
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}
cd "$(dirname "$0")/.."
mkdir -p "${DIST:=dist}"
dist=$(cd "$DIST" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CGO_ENABLED=0
modcache=$(go env GOMODCACHE)
goroot=$(go env GOROOT)

# The licences and credits of what is compiled in must travel with the program.
notices() {
	{
		echo "$goroot/LICENSE"
		echo ./stdlib/datasets/data/README.md
		find . -mindepth 2 -name 'LICENSE*' -not -path './dist/*'
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Dir}}{{end}}{{end}}' . | sort -u |
			while read -r module; do find "$module" -maxdepth 2 -type f \( -iname '*licen[sc]e*' -o -iname 'notice*' -o -name ftl.txt \) -not -name '*.go'; done
	} | while read -r file; do
		name=${file#"$modcache"/}
		printf '\n==== %s\n\n' "${name/#"$goroot"/go}"
		cat "$file"
	done
}

go build -trimpath -o "$work/wheel" ./install/wheel
for target in "$@"; do
	export GOOS=${target%/*} GOARCH=${target#*/}
	name=eigenbook-$version-$GOOS-$GOARCH
	mkdir "$work/$name"
	go build -trimpath -ldflags "-s -w -X $(go list -m)/internal/cli.release=$version" -o "$work/$name/eigenbook$(go env GOEXE)" .
	cp -R README.md README.zh.md CHANGELOG.md LICENSE docs "$work/$name"
	notices >"$work/$name/THIRD-PARTY.txt"
	"$work/wheel" "$version" "$target" "$work/$name" "$dist"
	if [ "$GOOS" = windows ]; then
		rm -f "$dist/$name.zip"
		(cd "$work" && zip -qr "$dist/$name.zip" "$name")
	else
		tar -C "$work" -czf "$dist/$name.tar.gz" "$name"
	fi
	echo "built $name"
done
shopt -s nullglob
(cd "$dist" && shasum -a 256 eigenbook-*.{tar.gz,zip,whl} >SHA256SUMS)
