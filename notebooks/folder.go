package notebooks

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/eigenbook/eigenbook/kernel/ipynb"
)

const defaultFolder = "eigenbook-course"

// editorSettings makes VS Code offer completions after a dot.
const editorSettings = `{
  "jupyter.completionTriggerCharacters": {"go": ["."]}
}
`

// Course is a folder that holds one edition.
type Course struct {
	Dir      string // absolute
	Contents string // the absolute path of the page of contents
	// Written and Kept count the notebooks that were missing, and those that were there.
	Written, Kept int
}

// Write completes the course in dir, and leaves each file that exists as it is.
//
// An empty dir means the course that the working folder is in, or else
// ./eigenbook-course. The language is "en" or "zh"; an empty one means that of the
// folder, or else English. If dir holds the other edition, this one goes into a
// folder within it, which is named after its language.
func Write(dir, lang string) (Course, error) {
	lang = strings.ToLower(lang)
	if lang != "" && folders[lang] == "" {
		return Course{}, fmt.Errorf("the course has no edition in %q; choose en or zh", lang)
	}
	if dir == "" {
		dir = cmp.Or(enclosingCourse(lang), defaultFolder)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Course{}, err
	}
	present := languageOf(dir)
	if lang = cmp.Or(lang, present, "en"); present != "" && present != lang {
		dir = filepath.Join(dir, lang)
	}
	course := Course{Dir: dir, Contents: filepath.Join(dir, contents)}
	if err := course.fill(lang); err != nil {
		return Course{}, fmt.Errorf("cannot write the course: %w", err)
	}
	return course, nil
}

func (c *Course) fill(lang string) error {
	for _, name := range Names() {
		data, err := Read(name, lang)
		if err != nil {
			return err
		}
		switch err := writeNew(filepath.Join(c.Dir, name), data); {
		case errors.Is(err, fs.ErrExist):
			c.Kept++
		case err != nil:
			return err
		default:
			c.Written++
		}
	}
	if err := writeNew(filepath.Join(c.Dir, ".vscode", "settings.json"), []byte(editorSettings)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// enclosingCourse looks for a course from the working folder upwards, and
// prefers one in the language. It returns "" if there is none.
func enclosingCourse(lang string) (nearest string) {
	dir, _ := os.Getwd() // without one, the caller's filepath.Abs says why
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !isCourse(dir) {
			continue
		}
		if lang == "" || languageOf(dir) == lang {
			return dir
		}
		nearest = cmp.Or(nearest, dir)
	}
	return nearest
}

// isCourse tells a course from a folder into which a chapter or two were downloaded.
func isCourse(dir string) bool {
	found := 0
	for _, name := range Names() {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			found++
		}
	}
	return found > 2 || filepath.Base(dir) == defaultFolder
}

// languageOf returns the language of most of the course's notebooks in dir, or "" if it has none.
func languageOf(dir string) string {
	votes := map[string]int{}
	for _, name := range Names() {
		if book, err := ipynb.Open(filepath.Join(dir, name)); err == nil {
			votes[Language(book)]++
		}
	}
	switch {
	case votes["zh"] > votes["en"]:
		return "zh"
	case votes["en"] > 0:
		return "en"
	}
	return ""
}

// Language returns "zh" if most of a notebook's prose has Chinese in it, "en"
// if not, and "" if it has no prose.
func Language(book *ipynb.Document) string {
	prose, chinese := 0, 0
	for _, cell := range book.Cells {
		if cell.Type != "markdown" {
			continue
		}
		prose++
		if strings.ContainsFunc(cell.Source, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			chinese++
		}
	}
	switch {
	case prose == 0:
		return ""
	case 2*chinese > prose:
		return "zh"
	}
	return "en"
}

// writeNew writes a file that must not exist yet, and makes its folder.
func writeNew(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		// Half a notebook would pass for a student's work the next time.
		os.Remove(path)
	}
	return err
}
