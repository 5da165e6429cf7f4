package interp

import (
	"os"
	"runtime/debug"
	"strings"
)

// watchForCrash sends fatal errors to a file, and returns a notice of the one that
// it held before. A kernel works without the file, so errors are ignored.
func watchForCrash(path string) (notice string) {
	if path == "" {
		return ""
	}
	report, _ := os.ReadFile(path)
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		defer file.Close()
		_ = debug.SetCrashOutput(file, debug.CrashOptions{})
	}
	if cause := causeOf(string(report)); cause != "" {
		return "The kernel died and has restarted with no variables. The cause was:\n" + cause + "\n"
	}
	return ""
}

// causeOf cuts the stacks from a crash report. The runtime prints some causes
// only to standard error, and then the innermost functions stand for them.
func causeOf(report string) string {
	heading, stacks, _ := strings.Cut(report, "\ngoroutine ")
	if cause := strings.TrimSpace(heading); cause != "" || stacks == "" {
		return cause
	}
	var functions []string
	for _, line := range strings.Split(stacks, "\n")[1:] {
		if open := strings.LastIndexByte(line, '('); open > 0 && line[0] != '\t' && len(functions) < 3 {
			functions = append(functions, line[:open])
		}
	}
	return "a fatal error in " + strings.Join(functions, ", called by ")
}

func stopWatchingForCrash(path string) {
	if path != "" {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // cannot fail without a file
		_ = os.Remove(path)                                 // an empty file left behind does no harm
	}
}
