package grade

import (
	"go/types"
	"maps"
	"slices"

	"github.com/eigenbook/eigenbook/internal/outline"
)

// step is a cell to run.
type step struct {
	code
	students bool     // whether the student wrote it
	in       *keyCell // the cell of the key that it is or answers, if any
}

func stepOf(text string) *step { return &step{code: newCode(text, 0)} }

// sequence lists the key's cells, with the student's answers in place of the
// solutions. Of the student's other cells it has only those that declare a name
// which an answer uses.
func (s *submission) sequence() (steps []*step) {
	declared := outline.Names{}
	var add func(next *step)
	add = func(next *step) {
		maps.Copy(declared, next.Declares)
		for _, name := range slices.Sorted(maps.Keys(next.Needs)) {
			if helper := s.helper(name, next.number); next.students && !declared[name] && helper != nil {
				add(&step{code: *helper, students: true})
			}
		}
		steps = append(steps, next)
	}
	for _, c := range s.key.cells {
		switch {
		case c.role == check:
			steps = append(steps, &step{code: c.code, in: c})
		case c.role == given:
			add(&step{code: c.code, in: c})
		case s.answers[c] != nil:
			add(&step{*s.answers[c], true, c})
		}
	}
	return s.key.keepApart(steps)
}

// helper returns the student's cell that declares a name for the cell with that
// number: the last above it, or else the first below.
func (s *submission) helper(name string, number int) (found *code) {
	for _, w := range s.written {
		if w.Declares[name] && (w.number < number || w.number > number && found == nil && types.Universe.Lookup(name) == nil) {
			found = w
		}
	}
	return found
}

// keepApart renames what a student declares under a name that the key uses for
// something else. So reusing values, or redefining panic, changes no check.
func (k *key) keepApart(steps []*step) (apart []*step) {
	newNames := map[string]string{}
	for _, next := range steps {
		expected := func(name string) bool { return next.in != nil && k.isMeantToSet(next.in, name) }
		maps.DeleteFunc(newNames, func(name, _ string) bool { return expected(name) })
		if next.students {
			for _, name := range shared(next.Declares, k.names) {
				if expected(name) || outline.IsMember(name) || name == "err" || newNames[name] != "" {
					continue
				}
				newNames[name] = name + "_own"
				// Until the declaration has run, the name means what it did.
				apart = append(apart, stepOf(newNames[name]+" := "+name))
			}
			next.code = newCode(outline.Rename(next.text, newNames), next.number)
		}
		apart = append(apart, next)
	}
	return apart
}

// isMeantToSet reports whether a cell of the key declares a name, or is an
// answer that works by changing it. Students often write := for the latter too.
func (k *key) isMeantToSet(c *keyCell, name string) bool {
	if c.role != answer || c.Declares[name] {
		return c.role != check && c.Declares[name]
	}
	return c.Needs[name] && k.declared[name] && slices.ContainsFunc(k.exercises, func(t *task) bool {
		return slices.Contains(t.answers, c) && t.check.Needs[name] && !shares(c.Declares, t.check.Needs)
	})
}

// plan picks from a sequence what judges one exercise in a fresh session.
func (s *submission) plan(t *task, sequence []*step) []*step {
	end := slices.IndexFunc(sequence, func(next *step) bool { return next.in == t.check })
	steps, check := s.key.needed(t, sequence[:end]), sequence[end]
	// The check's imports come last, in case an answer has imported others under their names.
	return slices.Concat(s.key.prelude, s.importsFor(steps...), steps, s.importsFor(check), []*step{check})
}

// needed keeps an exercise's answers, and what they and its check depend on.
func (k *key) needed(t *task, steps []*step) (kept []*step) {
	needs := maps.Clone(t.check.Needs)
	for _, next := range slices.Backward(steps) {
		if next.in != nil && next.in.role == check {
			continue
		}
		// A teacher's cell may work by changing what it mentions, or files, so it always runs.
		always := !k.selfContained && next.in != nil && next.in.role == given
		mayChange := always || !k.selfContained && next.in != nil && next.in.onlyChanges()
		changes := mayChange && slices.ContainsFunc(shared(next.Needs, needs), func(name string) bool { return k.declared[name] })
		switch {
		case slices.Contains(t.answers, next.in) || shares(next.Declares, needs) || changes:
			if next.in != nil { // but another type's method of the same name may still be needed
				maps.DeleteFunc(needs, func(name string, _ bool) bool { return next.in.Declares[name] && !outline.IsMember(name) })
			}
			maps.Copy(needs, next.Needs)
		case !always:
			continue
		}
		kept = append(kept, next)
	}
	slices.Reverse(kept)
	return kept
}

// importsFor imports the packages that some steps name, wherever the notebook imported them.
func (s *submission) importsFor(steps ...*step) (imports []*step) {
	wanted := map[string]string{}
	for _, next := range steps {
		for name := range next.Needs {
			if declaration := s.key.imports[name]; declaration != "" && !s.key.declared[name] {
				wanted[name] = declaration
			} else if declaration := s.imports[name]; next.students && declaration != "" {
				wanted[name] = declaration
			}
		}
	}
	for _, declaration := range slices.Sorted(maps.Values(wanted)) {
		imports = append(imports, stepOf(declaration))
	}
	return imports
}
