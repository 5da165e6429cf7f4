// Package locale holds the language in which the library writes headings, labels
// and hints. English text is the key, and the files zh_*.go translate it.
//
// Text is translated where it is written, never where it is shown, so that a
// user's column called "mean" keeps its name.
package locale

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/language"
	"golang.org/x/text/message/catalog"
)

var inChinese atomic.Bool

// Set chooses the language of the whole process by its tag, such as "en" or "zh-CN".
func Set(tag string) error {
	switch base, _, _ := language.Make(tag).Raw(); base.String() {
	case "en":
		inChinese.Store(false)
	case "zh":
		inChinese.Store(true)
	default:
		return fmt.Errorf(`there is no language %q; choose "en" or "zh"`, tag)
	}
	return nil
}

// Chinese reports whether the language is Chinese.
func Chinese() bool { return inChinese.Load() }

// Text returns English text, or a format, in the chosen language.
func Text(english string) string {
	var translation text
	if !Chinese() || messages().Context(language.Chinese, &translation).Execute(english) != nil {
		return english
	}
	return translation.String()
}

// Sprintf formats in the chosen language. Unlike package message, it leaves
// numbers as Go prints them.
func Sprintf(format string, args ...any) string { return fmt.Sprintf(Text(format), args...) }

// chinese holds a table from each zh_*.go file.
var chinese []map[string]string

var messages = sync.OnceValue(func() catalog.Catalog {
	builder := catalog.NewBuilder()
	for _, table := range chinese {
		for english, translation := range table {
			_ = builder.SetString(language.Chinese, english, translation) // Only ${macros} can fail.
		}
	}
	return builder
})

// text collects what a catalog renders.
type text struct{ strings.Builder }

func (t *text) Render(s string) { t.WriteString(s) }
func (t *text) Arg(int) any     { return nil }
