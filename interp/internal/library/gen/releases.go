package main

import (
	"go/version"
	"runtime"
	"slices"
	"strings"
)

// releases lists the Go releases that have a standard library of their own here,
// oldest first. The newest also serves any later one.
var releases = []string{"go1.26", "go1.27"}

// release is the one that runs the generator, and so the one that it describes.
var release = version.Lang(runtime.Version())

// buildConstraint selects the compilers that use this release's table.
func buildConstraint() string {
	var terms []string
	i := slices.Index(releases, release)
	if i > 0 {
		terms = append(terms, release)
	}
	if i+1 < len(releases) {
		terms = append(terms, "!"+releases[i+1])
	}
	return "//go:build " + strings.Join(terms, " && ") + "\n\n"
}

// since returns the patterns if the release has them.
func since(first, patterns string) string {
	if version.Compare(release, first) < 0 {
		return ""
	}
	return " " + patterns
}
