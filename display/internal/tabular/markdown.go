package tabular

import (
	"regexp"
	"strings"
)

func (g grid) markdown() string {
	var blocks []string
	if title := escapeMarkdown(g.title); title != "" {
		blocks = append(blocks, "**"+title+"**\n")
	}
	var table strings.Builder
	for i, row := range g.cells {
		for _, cell := range row {
			if !isNumber(cell) {
				cell = escapeMarkdown(cell)
			}
			table.WriteString("| " + cell + " ")
		}
		table.WriteString("|\n")
		if i == 0 {
			table.WriteString("|:--|" + strings.Repeat("--:|", len(row)-1) + "\n")
		}
	}
	if g.cells != nil {
		blocks = append(blocks, table.String())
	}
	for _, note := range g.notes {
		blocks = append(blocks, escapeMarkdown(note)+"\n")
	}
	return strings.Join(blocks, "\n")
}

// markdownSyntax matches up to a character that would start markup, a formula,
// a list or a link.
var markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$#@^]|^[-+=]|^[0-9]+[.)]|:/|(?i:www)\\.")

func escapeMarkdown(text string) string {
	text = strings.TrimSpace(Style{Whole: true}.oneLine(text))
	return markdownSyntax.ReplaceAllStringFunc(text, func(match string) string {
		last := len(match) - 1
		return match[:last] + `\` + match[last:]
	})
}
