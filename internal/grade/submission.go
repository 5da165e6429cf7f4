package grade

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/kernel/ipynb"
)

// submission is a student's notebook, laid beside its key.
type submission struct {
	doc *ipynb.Document
	key *key
	// places holds the indices of the cells that stand for each answer and check.
	places map[*keyCell][]int
	// answers holds the student's cell for each answer that has exactly one.
	answers map[*keyCell]*code
	// written is all the code cells that the student added or changed.
	written []*code
	imports map[string]string
	// problems says why an answer has no cell, and remarks what else is amiss with it.
	problems map[*keyCell]string
	remarks  map[*keyCell][]string
}

// claimants returns the indices of the cells that have a key cell's id or stamp.
func (c *keyCell) claimants(doc *ipynb.Document) (found []int) {
	for i, cell := range doc.Cells {
		if stampOf(cell) == c.stamp || c.id != "" && cell.ID == c.id {
			found = append(found, i)
		}
	}
	return found
}

func newSubmission(doc *ipynb.Document, k *key) *submission {
	s := &submission{
		doc: doc, key: k, places: map[*keyCell][]int{}, answers: map[*keyCell]*code{}, imports: map[string]string{},
		problems: map[*keyCell]string{}, remarks: map[*keyCell][]string{},
	}
	unchanged := map[string]bool{}
	for _, c := range k.cells {
		unchanged[strings.TrimSpace(c.text)] = c.role != answer
	}
	for i, cell := range doc.Cells {
		if cell.Type == "code" && !unchanged[strings.TrimSpace(cell.Source)] {
			written := studentsCode(cell, i+1)
			s.written = append(s.written, written)
			maps.Copy(s.imports, written.Imports)
		}
	}
	for _, c := range k.cells {
		if c.role != given {
			s.places[c] = s.cellsOf(c)
		}
		if c.role == answer {
			s.findAnswer(c)
		}
	}
	for _, t := range k.exercises {
		s.noteDefinitions(t)
	}
	return s
}

// studentsCode drops any markers, so that a copy of the master can be handed in as a trial.
func studentsCode(cell ipynb.Cell, number int) *code {
	if parts, err := cutAtMarkers(cell.Source, true); err == nil {
		return new(newCode(parts.only(public, solution), number))
	}
	return new(newCode(cell.Source, number))
}

// cellsOf returns the indices of the cells that stand for a key cell. Only a
// notebook that has no ids, and has the master's layout, is matched by position.
func (s *submission) cellsOf(c *keyCell) []int {
	found := c.claimants(s.doc)
	if found == nil && slices.EqualFunc(s.doc.Cells, s.key.layout, func(cell ipynb.Cell, kind string) bool { return cell.ID == "" && cell.Type == kind }) {
		return []int{c.number - 1}
	}
	return found
}

func (s *submission) findAnswer(c *keyCell) {
	found := s.places[c]
	if len(found) == 0 {
		s.problems[c] = "the answer's cell is missing"
		return
	}
	cell, number := s.doc.Cells[found[0]], found[0]+1
	switch {
	case slices.ContainsFunc(found, func(i int) bool { return s.doc.Cells[i].Source != cell.Source }):
		s.problems[c] = "the answer's cell is duplicated, and the copies differ: " + cellList(found)
		return
	case cell.Type != "code":
		s.problems[c] = fmt.Sprintf("the answer's cell, %d, is no longer a code cell", number)
		return
	case len(found) > 1:
		s.remark(c, "the answer's cell is duplicated, and the copies agree: %s", cellList(found))
	case cell.ID != c.id && cell.ID != "" && c.id != "", c.tagged && !slices.Contains(cell.Tags(), answerTag):
		s.remark(c, "the answer's cell, %d, was renamed: it has another id, or has lost its tag", number)
	}
	i := slices.IndexFunc(s.written, func(w *code) bool { return w.number == number })
	if i < 0 {
		s.answers[c] = studentsCode(cell, number)
	} else {
		s.answers[c] = s.written[i]
	}
}

// noteDefinitions remarks on a name that a check needs, and that the student
// has left out of its answer or has declared elsewhere.
func (s *submission) noteDefinitions(t *task) {
	for _, c := range t.answers {
		for _, name := range shared(c.Declares, t.check.Needs) {
			own := s.answers[c]
			if own != nil && len(own.Declares) > 0 && !own.Declares[name] {
				s.remark(c, "the answer's cell, %d, does not declare %s, which may have been renamed", own.number, name)
			}
			if i := slices.IndexFunc(s.written, func(w *code) bool { return w.Declares[name] && !s.isInKey(w) }); i >= 0 {
				s.remark(c, "cell %d declares %s, but is not the answer's cell and was not marked", s.written[i].number, name)
			}
		}
	}
}

// isInKey reports whether a student's cell stands for one of the key's answers or checks.
func (s *submission) isInKey(w *code) bool {
	return slices.ContainsFunc(s.key.cells, func(c *keyCell) bool { return slices.Contains(s.places[c], w.number-1) })
}

func (s *submission) remark(c *keyCell, format string, values ...any) {
	if text := fmt.Sprintf(format, values...); !slices.Contains(s.remarks[c], text) {
		s.remarks[c] = append(s.remarks[c], text)
	}
}

func cellList(indices []int) string {
	numbers := make([]string, len(indices))
	for i, index := range indices {
		numbers[i] = fmt.Sprint(index + 1)
	}
	return "cells " + strings.Join(numbers, ", ")
}
