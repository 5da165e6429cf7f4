package reading

import (
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
)

// record is one row of a file, with each field trimmed.
type record struct {
	line   int
	fields []string
	quoted int // how many fields, from the first on, are in quotes
	stored int // how many are numbers or dates by a workbook's own cell types
}

func (r record) at(j int) string {
	if j < len(r.fields) {
		return r.fields[j]
	}
	return ""
}

func isFilled(cell string) bool { return cell != "" }

func (r record) filled() int { return count(r.fields, isFilled) }

// extent is the number of fields up to the last that is not empty.
func (r record) extent() int {
	n := len(r.fields)
	for n > 0 && r.fields[n-1] == "" {
		n--
	}
	return n
}

func (r record) isComment() bool { return strings.HasPrefix(r.at(0), "#") && !isMissingNumber(r.at(0)) }

// isFence reports a Markdown code fence, copied along with a table.
func (r record) isFence() bool {
	return len(r.fields) == 1 && r.quoted == 0 && strings.HasPrefix(r.fields[0], "```")
}

func (r record) String() string {
	return column.Quote(strings.Join(slices.DeleteFunc(slices.Clone(r.fields), func(cell string) bool { return cell == "" }), ", "))
}

func columnOf(records []record, j int) []string {
	cells := make([]string, len(records))
	for i, r := range records {
		cells[i] = r.at(j)
	}
	return cells
}
