package tabular

import (
	"fmt"
	"strings"
)

func (g grid) latex() string {
	var b strings.Builder
	b.WriteString("\\begin{table}[htbp]\n\\centering\n")
	if g.title != "" {
		fmt.Fprintf(&b, "\\caption{%s}\n", escapeLaTeX(g.title))
	}
	if g.cells != nil {
		fmt.Fprintf(&b, "\\begin{tabular}{l%s}\n\\hline\n", strings.Repeat("r", len(g.cells[0])-1))
		for i, row := range g.cells {
			cells := make([]string, len(row))
			for j, cell := range row {
				if cells[j] = escapeLaTeX(cell); isNumber(cell) && cell[0] == '-' {
					cells[j] = "$-$" + cell[1:]
				}
			}
			b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
			if i == 0 {
				b.WriteString("\\hline\n")
			}
		}
		b.WriteString("\\hline\n\\end{tabular}\n")
	}
	for _, note := range g.notes {
		fmt.Fprintf(&b, "\\par\\smallskip{\\small %s}\n", escapeLaTeX(note))
	}
	b.WriteString("\\end{table}\n")
	return b.String()
}

// latexSyntax also guards [ and *, which the \\ before a row would take for its
// own, and spells the symbols of our headings that pdfLaTeX lacks.
var latexSyntax = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
	"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
	"`", `\textasciigrave{}`, "[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}",
	"α", `$\alpha$`, "χ", `$\chi$`, "γ", `$\gamma$`, "σ", `$\sigma$`, "−", "$-$",
)

func escapeLaTeX(text string) string { return latexSyntax.Replace(Style{Whole: true}.oneLine(text)) }
