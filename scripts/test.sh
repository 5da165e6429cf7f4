#!/usr/bin/env bash
# Runs the tests, after installing what they need. Arguments go to `go test`:
#
#   scripts/test.sh                       everything
#   scripts/test.sh ./tests -run Browser  one part
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/setup.sh
[ $# -gt 0 ] || set -- ./...
go test -timeout 20m "$@"
