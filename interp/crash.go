package interp

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/eigenbook/eigenbook/internal/crash"
)

// CrashLog passes the cause of a kernel's death to the next kernel of the same
// notebook. A kernel works without one, so its errors are ignored, and it may be nil.
type CrashLog struct {
	path string
	file *os.File
	// earlier holds the logs of dead kernels until they have been shown.
	earlier []string
}

const (
	// crashLife is how long a death is worth telling.
	crashLife = 24 * time.Hour
	// longCell is the time after which a cell is named in the log, since a kernel
	// that is killed writes nothing. Short cells cost no writing.
	longCell    = 100 * time.Millisecond
	runningMark = "eigenbook was running "
)

// OpenCrashLog takes over the process's fatal errors. Call it before New.
func OpenCrashLog() *CrashLog {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	folder := filepath.Join(cache, "eigenbook", "crashes")
	_ = os.MkdirAll(folder, 0o700)
	// A new kernel may get a new connection file, but its folder and its notebook stay.
	wd, _ := os.Getwd()
	notebook := fmt.Sprintf("%.8x-", sha256.Sum256([]byte(wd+"\n"+os.Getenv("JPY_SESSION_NAME"))))

	l := &CrashLog{path: filepath.Join(folder, notebook+rand.Text())}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch info, err := entry.Info(); {
		case err != nil || crash.InUse(path):
		case time.Since(info.ModTime()) > crashLife:
			os.Remove(path)
		case strings.HasPrefix(entry.Name(), notebook):
			l.earlier = append(l.earlier, path)
		}
	}
	if l.file, err = crash.Capture(l.path); err != nil {
		return nil
	}
	_ = debug.SetCrashOutput(os.Stderr, debug.CrashOptions{}) // Jupyter's log still gets the stacks
	return l
}

// Close says that the process is ending in good order.
func (l *CrashLog) Close() {
	if l != nil {
		l.file.Close()
		os.Remove(l.path)
	}
}

// notice tells, once, how earlier kernels died.
func (l *CrashLog) notice() (text string) {
	if l == nil {
		return ""
	}
	for _, path := range l.earlier {
		report := crash.Read(path)
		os.Remove(path)
		cause, during := crash.Cause(report), ""
		if _, rest, found := strings.Cut(report, runningMark); found {
			cell, _, _ := strings.Cut(rest, "\n")
			during = " while it ran " + cell
		}
		if cause == "" && during != "" {
			cause = "it was killed from outside, as the system does when memory runs out"
		}
		if cause != "" {
			text += fmt.Sprintf("The last kernel died%s. This one starts with no variables. The cause was:\n%s\n", during, cause)
		}
	}
	l.earlier = nil
	return text
}

// watch names a cell in the log for as long as it runs.
func (l *CrashLog) watch(count int) (done func()) {
	if l == nil {
		return func() {}
	}
	written := make(chan struct{})
	timer := time.AfterFunc(longCell, func() {
		defer close(written)
		fmt.Fprintf(l.file, "%sIn[%d]\n", runningMark, count)
	})
	return func() {
		if !timer.Stop() {
			<-written
			_ = os.Truncate(l.path, 0)
		}
	}
}
