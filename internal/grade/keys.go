package grade

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/kernel/ipynb"
	"github.com/eigenbook/eigenbook/notebooks"
)

// openKey reads a teacher's master.
func openKey(master string) (*key, error) {
	doc, err := ipynb.Open(master)
	if err != nil {
		return nil, err
	}
	k, err := newKey(doc)
	if err != nil {
		return nil, err
	}
	k.files, err = filesNamedBy(k, filepath.Dir(master))
	return k, err
}

// filesNamedBy lists what lies in the master's folder and starts a string in its
// code. The rest, such as the master and the submissions, stays out of the answers' way.
func filesNamedBy(k *key, dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		named := regexp.MustCompile("[\"`](\\./)?" + regexp.QuoteMeta(strings.ToValidUTF8(entry.Name(), "")) + "[\"`/\\\\]")
		if slices.ContainsFunc(k.cells, func(c *keyCell) bool { return named.MatchString(c.text) }) {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, err
}

// course holds the key of each chapter in each language, in the course's order.
type course []chapterKey

type chapterKey struct {
	*key
	language string
}

func readCourse() (c course, err error) {
	for _, name := range notebooks.Names() {
		for _, language := range []string{"en", "zh"} {
			data, err := notebooks.Read(name, language)
			if err != nil {
				return nil, err
			}
			doc, err := ipynb.Decode(data)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			if isContents(doc) {
				break
			}
			k, err := newKey(doc)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			// The checks' inputs are small, and compiling an endless loop would only slow the class.
			k.selfContained, k.prelude = true, []*step{stepOf(fmt.Sprintf("display.Language(%q)\n%%interpret", language))}
			c = append(c, chapterKey{k, language})
		}
	}
	return c, nil
}

func isContents(doc *ipynb.Document) bool { return sourceOf(doc) == "source/contents.txt" }

// keyFor finds a submission's chapter, whatever its file is called.
func (c course) keyFor(doc *ipynb.Document) (*key, error) {
	source, language := sourceOf(doc), notebooks.Language(doc)
	for _, k := range c {
		if (k.language == "zh") != (language == "zh") || source != "" && source != k.source {
			continue
		}
		if slices.ContainsFunc(k.cells, func(c *keyCell) bool { return c.role != given && len(c.claimants(doc)) > 0 }) {
			return k.key, nil
		}
		if source != "" && slices.ContainsFunc(doc.Cells, func(c ipynb.Cell) bool { return slices.Contains(c.Tags(), checkTag) }) {
			return nil, fmt.Errorf("its exercises are those of an earlier edition of the course; to mark it by that edition's checks, add --key and a fresh copy of the %s.ipynb that you handed out",
				strings.TrimSuffix(path.Base(source), ".txt"))
		}
		if source != "" {
			return k.key, nil
		}
	}
	return nil, errors.New("it is no chapter of the course; for an assignment of your own, add --key and its master")
}
