// Package notebooks holds the course, in English and in Chinese.
//
// The notebooks are generated from the chapters in source/; docs/course.md
// says how to edit those.
package notebooks

//go:generate go run ./internal/gen

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

//go:embed *.ipynb zh/*.ipynb
var editions embed.FS

// patterns finds each language's edition.
var patterns = map[string]string{"en": "*.ipynb", "zh": "zh/*.ipynb"}

// Write puts the edition in lang, "en" or "zh", into dir, which it creates if
// need be. A file that exists is left as it is. It returns the paths of the
// files that it wrote and of those that it kept.
func Write(dir, lang string) (written, kept []string, err error) {
	pattern, ok := patterns[strings.ToLower(lang)]
	if !ok {
		return nil, nil, fmt.Errorf("the course has no edition in %q; choose en or zh", lang)
	}
	names, err := fs.Glob(editions, pattern)
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, fmt.Errorf("cannot make the course's folder: %w", err)
	}
	for _, name := range names {
		target := filepath.Join(dir, path.Base(name))
		switch err := copyNew(target, name); {
		case errors.Is(err, fs.ErrExist):
			kept = append(kept, target)
		case err != nil:
			return written, kept, fmt.Errorf("cannot write the course: %w", err)
		default:
			written = append(written, target)
		}
	}
	return written, kept, nil
}

// copyNew copies an embedded notebook to a file that must not exist yet.
func copyNew(target, name string) error {
	data, err := editions.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a notebook would pass for a student's work the next time.
		os.Remove(target)
	}
	return err
}
