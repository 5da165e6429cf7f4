package memory

import (
	"runtime"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Check(1e6, "a small job"); err != nil {
		t.Error(err)
	}
	err := Check(3.2e17, "a huge job")
	if err == nil || !strings.HasPrefix(err.Error(), "a huge job needs 320 PB of memory, but only ") {
		t.Errorf("got %v", err)
	}
}

func TestFormat(t *testing.T) {
	for bytes, want := range map[float64]string{0: "0 B", 999: "999 B", 999600: "1 MB", 1.254e9: "1.25 GB"} {
		if got := Format(bytes); got != want {
			t.Errorf("Format(%g) = %q, want %q", bytes, got, want)
		}
	}
}

func TestCheckCountsWhatIsHeldButNotGarbage(t *testing.T) {
	const limit = 100e6
	held := make([]byte, 60e6)
	if err := check(60e6, limit, "a second copy"); err == nil || !strings.Contains(err.Error(), "other values hold 6") {
		t.Errorf("got %v", err)
	}
	runtime.KeepAlive(held)
	if err := check(60e6, limit, "a replacement"); err != nil {
		t.Error(err)
	}
}
