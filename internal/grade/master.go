package grade

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/eigenbook/eigenbook/kernel/ipynb"
)

// The tags of an exercise's cells.
const answerTag, checkTag = "answer", "check"

// nbgraderFields is what nbgrader's toolbar writes into a cell's metadata.
type nbgraderFields struct {
	Grade, Solution bool
	ID              string `json:"grade_id"`
	Points          *float64
}

// masterCell is a cell of a teacher's notebook, or of a chapter.
type masterCell struct {
	ipynb.Cell
	nbgrader nbgraderFields
	parts    parts
	// stamp names the cell in its metadata, which a copy keeps although it gets a new id.
	stamp string
}

func stampOf(c ipynb.Cell) string {
	var ours struct{ Cell string }
	var theirs nbgraderFields
	c.Metadata.Get("eigenbook", &ours)
	c.Metadata.Get("nbgrader", &theirs)
	return cmp.Or(ours.Cell, theirs.ID)
}

func readMaster(doc *ipynb.Document) ([]masterCell, error) {
	cells := make([]masterCell, len(doc.Cells))
	stamped := map[string]bool{}
	for i, c := range doc.Cells {
		m := masterCell{Cell: c, stamp: cmp.Or(stampOf(c), c.ID, fmt.Sprint("cell-", i+1))}
		if stamped[m.stamp] { // the teacher began this cell as a copy of another
			m.stamp = cmp.Or(c.ID, fmt.Sprint("cell-", i+1))
		}
		stamped[m.stamp] = true
		c.Metadata.Get("nbgrader", &m.nbgrader)
		var err error
		if m.parts, err = cutAtMarkers(c.Source, m.isCode()); err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		if m.nbgrader.Solution && !m.parts.has(solution) {
			whole := part{region: solution, text: m.parts.only(public)}
			m.parts = append(slices.DeleteFunc(m.parts, func(p part) bool { return p.region == public }), whole)
		}
		cells[i] = m
	}
	return cells, nil
}

func (m masterCell) isCode() bool { return m.Type == "code" }

func (m masterCell) isAnswer() bool {
	return m.isCode() && (m.parts.has(solution) || slices.Contains(m.Tags(), answerTag))
}

func (m masterCell) isCheck() bool {
	return m.isCode() && (m.parts.has(hiddenTests) || !m.isAnswer() && (m.nbgrader.Grade || slices.Contains(m.Tags(), checkTag)))
}

// Assign writes the students' copy of a master notebook: without its solutions,
// its hidden tests and its outputs. It returns how many cells students must answer.
func Assign(master, output string) (answers int, err error) {
	if sameFile(master, output) {
		return 0, errors.New("the students' copy would replace the master; give it another name")
	}
	doc, err := ipynb.Open(master)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", master, err)
	}
	cells, err := readMaster(doc)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", master, err)
	}
	if !slices.ContainsFunc(cells, func(m masterCell) bool { return m.parts.has(solution) }) {
		return 0, fmt.Errorf("%s has no solution to take out; put each between the lines // BEGIN SOLUTION and // END SOLUTION", master)
	}
	for i, m := range cells {
		doc.Cells[i] = m.forStudents()
		if m.isAnswer() || m.parts.has(solution) {
			answers++
		}
	}
	if err := makeFolderFor(output); err != nil {
		return 0, err
	}
	return answers, doc.Save(output)
}

func (m masterCell) forStudents() ipynb.Cell {
	c := m.Cell
	c.Source = m.parts.forStudents(m.isCode())
	tag := answerTag
	switch {
	case m.isAnswer():
	case m.isCheck():
		tag, c.Source = checkTag, cmp.Or(c.Source, "// Hidden tests run here when the notebook is marked.")
	default:
		return c
	}
	if tags := c.Tags(); !slices.Contains(tags, tag) {
		c.Metadata.Set("tags", append(tags, tag))
	}
	c.Metadata.Set("eigenbook", map[string]string{"cell": m.stamp})
	return c
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
