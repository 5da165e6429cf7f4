// Package toolchaintest serves the tests that build plugins.
package toolchaintest

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/eigenbook/eigenbook/interp/internal/toolchain"
)

// Need skips a test in a build that cannot load plugins. Any other was just made
// by a toolchain with a C compiler, so not finding one is a failure.
func Need(t testing.TB) {
	t.Helper()
	info, ok := debug.ReadBuildInfo()
	if runtime.GOOS == "windows" || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "0"}) {
		t.Skip("this build cannot load plugins")
	}
	if _, err := toolchain.Find(); err != nil {
		t.Fatal(err)
	}
}
