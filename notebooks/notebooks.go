// Package notebooks holds the course, in English and in Chinese.
//
// The notebooks are generated from the chapters in source/; docs/course.md
// says how to edit those.
package notebooks

//go:generate go run ./internal/gen

import (
	"embed"
	"io/fs"
	"path"
)

//go:embed *.ipynb zh/*.ipynb
var editions embed.FS

// folders says where each language's edition lies.
var folders = map[string]string{"en": ".", "zh": "zh"}

// contents is the page that lists the chapters.
const contents = "contents.ipynb"

// Read returns a notebook as it is handed out, given its file's name and "en" or "zh".
func Read(name, lang string) ([]byte, error) {
	return editions.ReadFile(path.Join(folders[lang], name))
}

// Names lists the files of an edition, which are the same in each language.
func Names() []string {
	names, _ := fs.Glob(editions, "*.ipynb") // the pattern is well formed
	return names
}
