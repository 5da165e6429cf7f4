// Package crash keeps the last words of a process that Go's runtime ends.
//
// The runtime writes a fatal error's cause only to the process's standard error:
// debug.SetCrashOutput gets the stacks, and seldom more.
package crash

import (
	"io"
	"os"
	"slices"
	"strings"
)

// Capture sends all that the runtime writes to a new file, for the rest of the
// process's life. os.Stderr goes on writing where it did.
func Capture(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	if err := redirect(file); err != nil {
		file.Close()
		os.Remove(path)
		return nil, err
	}
	captured = file
	return file, nil
}

var captured *os.File //nolint:unused // keeps the collector from closing the file

// Read returns the start of a captured file, or nothing if there is none.
func Read(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return string(text)
}

// Cause sums up the runtime's report in a line. It is empty if there is no report.
func Cause(report string) string {
	lines := strings.Split(report, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return slices.ContainsFunc([]string{"fatal error: ", "panic: ", "SIG"}, func(s string) bool { return strings.HasPrefix(line, s) })
	})
	if at < 0 {
		return ""
	}
	cause := strings.TrimSpace(lines[at])
	if function := culprit(lines[at:]); function != "" {
		cause += ", in " + function
	}
	return cause
}

// culprit returns the innermost function of the first goroutine that a user may know.
func culprit(lines []string) string {
	inStack := false
	for _, line := range lines {
		switch open := strings.LastIndexByte(line, '('); {
		case strings.HasPrefix(line, "goroutine "):
			inStack = true
		case inStack && line == "":
			return ""
		case inStack && open > 0 && line[0] != '\t':
			name := line[:open]
			if !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(name, "reflect.") && !strings.Contains(name, "internal/") && name != "panic" {
				return name
			}
		}
	}
	return ""
}
