package grade

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/stdlib/frame"
)

var fixedColumns = []string{"file", "score", "possible"}

// checkSheet finds a bad name before the time is spent.
func checkSheet(path string) error {
	if !slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("cannot tell a format from the name %q; end it in .csv or .xlsx", path)
	}
	return makeFolderFor(path)
}

// earned is NaN, which the sheet leaves empty, for an exercise that was not marked.
func (m mark) earned() float64 {
	switch m.outcome {
	case unmarked:
		return math.NaN()
	case right:
		return m.points
	}
	return 0
}

func (p *paper) total() (score, possible float64) {
	if p.problem != nil {
		return math.NaN(), math.NaN()
	}
	for _, m := range p.marks {
		if possible += m.points; m.outcome == right {
			score += m.points
		}
	}
	// Points such as 0.1 and 0.2 should add up as they do on paper.
	return math.Round(score*1e6) / 1e6, math.Round(possible*1e6) / 1e6
}

// writeSheet has a column for each exercise that some paper has.
func writeSheet(path string, papers []*paper, exercises []string) error {
	files, columns := make([]string, len(papers)), map[string][]float64{}
	set := func(column string, row int, value float64) {
		if columns[column] == nil {
			columns[column] = slices.Repeat([]float64{math.NaN()}, len(papers))
		}
		columns[column][row] = value
	}
	for row, p := range papers {
		files[row] = p.name
		for _, m := range p.marks {
			set(m.name, row, m.earned())
		}
		score, possible := p.total()
		set("score", row, score)
		set("possible", row, possible)
	}
	sheet, err := new(frame.Frame).WithText("file", files)
	for _, name := range slices.Concat(exercises, fixedColumns[1:]) {
		if err == nil && columns[name] != nil {
			sheet, err = sheet.WithNumbers(name, columns[name])
		}
	}
	if err != nil {
		return err
	}
	return sheet.Write(path)
}
