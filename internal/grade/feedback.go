package grade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/kernel/ipynb"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const summaryID = "eigenbook-marks"

// writeFeedback saves a student's notebook with the marks on top, and with no
// output but our verdicts. Each stands under its check, or else under its answer.
func writeFeedback(path string, s *submission, p *paper) error {
	score, possible := p.total()
	summary := fmt.Sprintf("## %g / %g\n\n", score, possible)
	verdicts := map[int]string{}
	for _, m := range p.marks {
		text, earned := strings.Join(slices.Concat([]string{m.verdict + m.earlier}, m.remarks), "\n"), fmt.Sprint(m.earned())
		if m.outcome == unmarked {
			text, earned = "Not marked: "+text, "–"
		}
		// Indented lines are code to Markdown, so a student's text stays text.
		summary += fmt.Sprintf("    %s: %s / %g\n", oneLine(m.name), earned, m.points)
		places := slices.DeleteFunc(slices.Concat(s.places[m.check], s.places[m.answers[0]]), func(i int) bool { return s.doc.Cells[i].Type != "code" })
		if len(places) == 0 {
			summary += "        " + oneLine(text) + "\n"
		} else {
			verdicts[places[0]] += text + "\n"
		}
	}
	for i, text := range verdicts {
		s.doc.Cells[i].Output = lang.Bundle{{MIME: "text/plain", Data: []byte(strings.TrimSpace(text))}}
	}
	// A notebook that is handed in again has the last summary in it.
	cells := slices.DeleteFunc(s.doc.Cells, func(c ipynb.Cell) bool { return c.ID == summaryID })
	s.doc.Cells = slices.Insert(cells, 0, ipynb.Cell{Type: "markdown", ID: summaryID, Source: summary})
	if err := makeFolderFor(path); err != nil {
		return err
	}
	return s.doc.Save(path)
}
