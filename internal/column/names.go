package column

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Names returns the name of each column.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	return names
}

// DefaultName is the name of an unnamed column, as dimred's tables give it.
func DefaultName(j int) string { return fmt.Sprint("x", j) }

// MakeNamesDistinct names unnamed columns, and numbers repeats: a, a_2, a_3.
func MakeNamesDistinct(columns []Column) {
	taken, uses := make(map[string]bool), make(map[string]int)
	for _, c := range columns {
		taken[c.Name] = true
	}
	for j := range columns {
		base := cmp.Or(columns[j].Name, DefaultName(j))
		name := base
		if uses[base] > 0 || columns[j].Name == "" {
			for taken[name] {
				uses[base]++
				name = fmt.Sprint(base, "_", max(2, uses[base]))
			}
		}
		columns[j].Name, taken[name] = name, true
		if name == base {
			uses[base]++
		}
	}
}

// Fold reduces text to what a reader would call the same: it ignores letter
// case and width, spacing, underscores and a final full stop.
func Fold(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool { return r == '_' || unicode.IsSpace(r) })
	return strings.TrimRight(strings.Join(words, " "), ".。")
}

// QuoteList lists the first few names for a message.
func QuoteList(names []string) string {
	const most = 30
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

// Quote quotes the start of a cell or line for a message.
func Quote(text string) string {
	const most = 60
	count := 0
	for i := range text {
		if count++; count > most {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}
