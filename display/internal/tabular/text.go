package tabular

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

func (g grid) text() string {
	var lines []string
	if g.title != "" {
		lines = append(lines, g.title)
	}
	var widths []int
	for _, row := range g.cells {
		for j, cell := range row {
			if j == len(widths) {
				widths = append(widths, 0)
			}
			widths[j] = max(widths[j], terminalWidth(cell))
		}
	}
	for _, row := range g.cells {
		var line strings.Builder
		for j, cell := range row {
			padding := strings.Repeat(" ", widths[j]-terminalWidth(cell))
			if j == 0 {
				line.WriteString(cell + padding)
			} else {
				line.WriteString("  " + padding + cell)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return strings.Join(append(lines, g.notes...), "\n")
}

// terminalWidth counts the cells that s takes in a terminal: two for a Chinese
// character, none for an accent.
func terminalWidth(s string) (cells int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		case !unicode.Is(unicode.Mn, r):
			cells++
		}
	}
	return cells
}
