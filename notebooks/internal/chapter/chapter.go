// Package chapter turns the one source of a chapter into its notebooks.
// docs/course.md describes the source's format.
package chapter

import (
	"fmt"
	"go/token"
	"regexp"
	"strings"
)

// Edition says which of a chapter's notebooks to make.
type Edition struct {
	Chinese bool
	Solved  bool
}

// Editions lists them all.
var Editions = []Edition{{}, {Chinese: true}, {Solved: true}, {Chinese: true, Solved: true}}

// Folder is where the edition lies, below notebooks/.
func (e Edition) Folder() string {
	switch {
	case e.Solved && e.Chinese:
		return "solutions/zh"
	case e.Solved:
		return "solutions"
	case e.Chinese:
		return "zh"
	}
	return "."
}

// Kind is the word after the @ that starts a section of the source.
type Kind string

// The kinds of section. The first three are prose, and the next three a cell each.
// The code of a check, and its hint, go into the program and not into the notebook.
const (
	English Kind = "en"
	Chinese Kind = "zh"
	Both    Kind = "both"
	Code    Kind = "go"
	Answer  Kind = "answer"
	Check   Kind = "check"
	Hint    Kind = "hint"
)

// IsProse reports whether the section is Markdown.
func (k Kind) IsProse() bool { return k == English || k == Chinese || k == Both }

// Cell is one cell of a notebook.
type Cell struct {
	Kind Kind
	Text string
	// Exercise names the exercise of an answer or a check, such as 6.1.
	Exercise string
}

// Chapter is a parsed source.
type Chapter struct{ sections []section }

type section struct {
	kind  Kind
	line  int
	lines []string

	exercise string // of an answer, a check or a hint
	function string // that an answer declares
}

// pair is a phrase in both languages: «English¦中文».
var pair = regexp.MustCompile(`«([^«¦»]*)¦([^«¦»]*)»`)

// Parse reads the source of the chapter with that number. An error starts with the number of its line.
func Parse(number int, source string) (*Chapter, error) {
	c := new(Chapter)
	answers := 0
	for i, line := range strings.Split(strings.ReplaceAll(source, "\r\n", "\n"), "\n") {
		word, starts := strings.CutPrefix(line, "@")
		word, function, _ := strings.Cut(word, " ")
		switch kind := Kind(word); {
		case starts && (kind == Answer) != token.IsIdentifier(function):
			return nil, fmt.Errorf("%d: @answer, and no other, is followed by the name of its function", i+1)
		case starts && (kind.IsProse() || kind == Code):
			c.sections = append(c.sections, section{kind: kind, line: i + 1})
		case starts && (kind == Answer || kind == Check || kind == Hint):
			if kind == Answer {
				answers++
			}
			c.sections = append(c.sections, section{kind: kind, line: i + 1, exercise: fmt.Sprint(number, ".", answers), function: function})
		case starts:
			return nil, fmt.Errorf("%d: %s is none of @en, @zh, @both, @go, @answer, @check and @hint", i+1, line)
		case len(c.sections) == 0:
			return nil, fmt.Errorf("%d: the source must start with @en", i+1)
		case strings.ContainsAny(pair.ReplaceAllString(line, ""), "«¦»"):
			return nil, fmt.Errorf("%d: a phrase is written «English¦中文», on one line", i+1)
		default:
			last := &c.sections[len(c.sections)-1]
			last.lines = append(last.lines, line)
		}
	}
	return c, c.checkPairs()
}

// checkPairs makes sure that prose has its translation, and an answer its check and hint.
func (c *Chapter) checkPairs() error {
	kindAt := func(i int) Kind {
		if i < 0 || i >= len(c.sections) {
			return ""
		}
		return c.sections[i].kind
	}
	for i, s := range c.sections {
		for _, p := range [][2]Kind{{English, Chinese}, {Answer, Check}, {Check, Hint}} {
			if s.kind == p[0] && kindAt(i+1) != p[1] || s.kind == p[1] && kindAt(i-1) != p[0] {
				return fmt.Errorf("%d: @%s and @%s come together, in that order", s.line, p[0], p[1])
			}
		}
	}
	return nil
}

// Cells returns an edition's cells. Neighbouring prose shares a cell, up to the next heading.
func (c *Chapter) Cells(e Edition) []Cell {
	var cells []Cell
	for _, s := range c.sections {
		if s.kind == English && e.Chinese || s.kind == Chinese && !e.Chinese || s.kind == Hint {
			continue
		}
		text := s.text(e)
		switch {
		case s.kind == Check:
			text = "%check " + s.exercise
		case s.kind == Answer && e.Chinese:
			text = "// 练习 " + s.exercise + "\n\n" + text
		case s.kind == Answer:
			text = "// Exercise " + s.exercise + "\n\n" + text
		}
		if n := len(cells); n > 0 && s.kind.IsProse() && cells[n-1].Kind.IsProse() && !strings.HasPrefix(text, "#") {
			cells[n-1].Text += "\n\n" + text
		} else {
			cells = append(cells, Cell{s.kind, text, s.exercise})
		}
	}
	return cells
}

// text picks the edition's language and, in an answer, its lines: those marked
// + are the solution's, and those marked - the blank's.
func (s section) text(e Edition) string {
	keep, drop, phrase := "-", "+", "${1}"
	if e.Solved {
		keep, drop = drop, keep
	}
	if e.Chinese {
		phrase = "${2}"
	}
	var lines []string
	for _, line := range s.lines {
		if s.kind == Answer {
			if strings.HasPrefix(line, drop) {
				continue
			}
			line = strings.TrimPrefix(line, keep)
		}
		lines = append(lines, pair.ReplaceAllString(line, phrase))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
