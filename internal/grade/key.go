package grade

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/internal/outline"
	"github.com/eigenbook/eigenbook/kernel/ipynb"
	"github.com/eigenbook/eigenbook/notebooks/checks"
)

// key is what a notebook is marked against.
type key struct {
	cells     []*keyCell // the code, in order
	exercises []*task
	imports   map[string]string
	names     outline.Names // all that the cells declare or need
	declared  outline.Names // by the given cells and the answers
	layout    []string      // the type of each of the master's cells
	source    string        // the chapter that the master began as, if any

	// selfContained promises that no cell changes what another declared, so
	// that a cell need only run if a name of its is needed.
	selfContained bool
	prelude       []*step  // runs before all else
	files         []string // are copied to where the cells run
}

type role int

const (
	given role = iota
	answer
	check
)

type keyCell struct {
	code
	role      role
	id, stamp string
	tagged    bool
	solved    bool // whether an answer's code is a solution
}

// code is a cell that can be run.
type code struct {
	outline.Outline
	text   string
	number int // among its notebook's cells, from 1
}

func newCode(text string, number int) code { return code{outline.Of(text), text, number} }

// onlyChanges reports whether all that a cell does is to what exists, such as setting it or giving it methods.
func (c code) onlyChanges() bool {
	for name := range c.Declares {
		if !outline.IsMember(name) {
			return false
		}
	}
	return true
}

// task is an exercise: a check, and the answers that it is about.
type task struct {
	name    string
	points  float64
	check   *keyCell
	answers []*keyCell
}

var checkMagic = regexp.MustCompile(`(?m)^\s*%check\s+(\S+)`)

func newKey(doc *ipynb.Document) (*key, error) {
	cells, err := readMaster(doc)
	if err != nil {
		return nil, err
	}
	k := &key{names: outline.Names{}, declared: outline.Names{}, imports: map[string]string{}, source: sourceOf(doc)}
	for i, m := range cells {
		k.layout = append(k.layout, m.Type)
		add := func(r role, regions ...region) *keyCell {
			c := &keyCell{
				code: newCode(m.parts.only(regions...), i+1), role: r, id: m.ID, stamp: m.stamp,
				tagged: slices.Contains(m.Tags(), answerTag), solved: m.parts.has(solution),
			}
			maps.Copy(k.imports, c.Imports)
			maps.Copy(k.names, c.Needs)
			if r != check {
				maps.Copy(k.names, c.Declares)
				maps.Copy(k.declared, c.Declares)
			}
			k.cells = append(k.cells, c)
			return c
		}
		if m.isAnswer() {
			add(answer, public, solution)
		}
		switch {
		case m.isCheck() && m.isAnswer():
			err = k.addTask(add(check, hiddenTests), m.nbgrader)
		case m.isCheck():
			err = k.addTask(add(check, public, hiddenTests), m.nbgrader)
		case m.isCode() && !m.isAnswer() && !slices.Contains(m.Tags(), "skip-execution"):
			add(given, public)
		}
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	if len(k.exercises) == 0 {
		return nil, errors.New("it has no checks; put each between the lines // BEGIN HIDDEN TESTS and // END HIDDEN TESTS")
	}
	return k, nil
}

func (k *key) addTask(c *keyCell, fields nbgraderFields) error {
	t := &task{name: strconv.Itoa(len(k.exercises) + 1), points: 1, check: c}
	if match := checkMagic.FindStringSubmatch(c.text); match != nil {
		if e, ok := checks.Find(match[1]); ok {
			t.name, c.Needs[e.Function] = e.Name, true
		}
	}
	if t.name = cmp.Or(fields.ID, t.name); fields.Points != nil {
		t.points = *fields.Points
	}
	if slices.Contains(fixedColumns, t.name) || slices.ContainsFunc(k.exercises, func(other *task) bool { return other.name == t.name }) {
		return fmt.Errorf("the sheet already has a column %q; give this check another grade_id", t.name)
	}
	if t.answers = k.answersTo(c); t.answers == nil {
		return errors.New("no answer comes before this check; put one between the lines // BEGIN SOLUTION and // END SOLUTION")
	}
	k.exercises = append(k.exercises, t)
	return nil
}

// answersTo returns the answers that a check, which is the last cell so far, is
// about: those whose names it uses, and those since the check before it that only
// change what exists. Failing those, it is about the nearest.
func (k *key) answersTo(c *keyCell) (answers []*keyCell) {
	var nearest *keyCell
	needs, sinceLastCheck := maps.Clone(c.Needs), true
	for _, earlier := range slices.Backward(k.cells[:len(k.cells)-1]) {
		if earlier.role == answer {
			nearest = cmp.Or(nearest, earlier)
			if shares(earlier.Declares, needs) || sinceLastCheck && earlier.onlyChanges() {
				answers = append(answers, earlier)
			}
		}
		if earlier.role == check {
			sinceLastCheck = false
		} else {
			maps.DeleteFunc(needs, func(name string, _ bool) bool { return earlier.Declares[name] })
		}
	}
	if answers == nil && nearest != nil {
		return []*keyCell{nearest}
	}
	return answers
}

func shares(a, b outline.Names) bool { return len(shared(a, b)) > 0 }

func shared(a, b outline.Names) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(name string) bool { return !b[name] })
}

// sourceOf returns the source of the chapter that a notebook began as, or "".
func sourceOf(doc *ipynb.Document) string {
	var ours struct {
		Source string `json:"generated_from"`
	}
	doc.Metadata.Get("eigenbook", &ours)
	return ours.Source
}
