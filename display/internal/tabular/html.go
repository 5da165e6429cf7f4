package tabular

import (
	"fmt"
	"html"
	"strings"
)

// html sets no colour, so the notebook's theme decides. The classes keep
// MathJax from reading two dollar signs in users' text as a formula.
func (g grid) html() string {
	var b strings.Builder
	b.WriteString(`<div class="tex2jax_ignore mathjax_ignore" style="max-width:100%;overflow-x:auto;margin-bottom:0.8em">`)
	if g.title != "" {
		fmt.Fprintf(&b, `<div style="font-weight:bold;margin:0.3em 0">%s</div>`, html.EscapeString(g.title))
	}
	if g.cells != nil {
		b.WriteString(`<table style="margin:0;border-collapse:collapse;text-align:right" cellpadding="4"><thead>`)
		writeRow(&b, g.cells[0], "th")
		b.WriteString("</thead><tbody>")
		for _, row := range g.cells[1:] {
			writeRow(&b, row, "td")
		}
		b.WriteString("</tbody></table>")
	}
	for _, note := range g.notes {
		fmt.Fprintf(&b, `<div style="font-size:0.9em;margin-top:0.3em">%s</div>`, html.EscapeString(note))
	}
	b.WriteString("</div>")
	return b.String()
}

func writeRow(b *strings.Builder, row []string, tag string) {
	b.WriteString("\n<tr>")
	writeCell(b, row[0], "th")
	for _, cell := range row[1:] {
		writeCell(b, cell, tag)
	}
	b.WriteString("</tr>")
}

func writeCell(b *strings.Builder, text, tag string) {
	style := ""
	// Jupyter's own rule for cells would break words and Chinese over lines.
	if len([]rune(text)) > 1 && strings.Trim(text, "+-.0123456789e") != "" {
		style = ` style="white-space:nowrap"`
	}
	fmt.Fprintf(b, "<%s%s>%s</%[1]s>", tag, style, html.EscapeString(text))
}
