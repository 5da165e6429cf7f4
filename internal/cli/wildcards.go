package cli

import (
	"os"
	"path/filepath"
	"strings"
)

// expand replaces patterns such as *.ipynb by the files that they match, which
// Windows' shells leave to the program. A pattern with no match stays, for the error to name.
func expand(paths []string) (expanded []string) {
	for _, path := range paths {
		// Brackets are ordinary characters in a file's name.
		matches, _ := filepath.Glob(strings.ReplaceAll(path, "[", "[[]"))
		if _, err := os.Lstat(path); err == nil || len(matches) == 0 {
			matches = []string{path}
		}
		expanded = append(expanded, matches...)
	}
	return expanded
}
