package grade

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
	"unicode"
)

// printer tells the teacher about each paper, in the papers' order.
type printer struct {
	out io.Writer

	mu      sync.Mutex
	waiting []*paper
	done    map[*paper]bool
	toLook  int
}

func newPrinter(out io.Writer, papers []*paper) *printer {
	return &printer{out: out, waiting: papers, done: map[*paper]bool{}}
}

func (r *printer) finished(p *paper) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.done[p] = true; len(r.waiting) > 0 && r.done[r.waiting[0]]; r.waiting = r.waiting[1:] {
		r.print(r.waiting[0])
	}
}

func (r *printer) print(p *paper) {
	if errors.Is(p.problem, errContents) {
		return
	}
	look := false
	note := func(label, text string) {
		fmt.Fprintf(r.out, "    %-4s  %s\n", label, oneLine(text))
		look = look || label != ""
	}
	if score, possible := p.total(); p.problem == nil {
		fmt.Fprintf(r.out, "%-8s  %s\n", fmt.Sprintf("%g/%g", score, possible), oneLine(p.name))
	} else {
		fmt.Fprintf(r.out, "%-8s  %s\n", "-", oneLine(p.name))
		note("LOOK", "not marked: "+p.problem.Error())
	}
	for _, m := range p.marks {
		switch m.outcome {
		case unmarked:
			note("LOOK", m.name+" not marked: "+m.verdict)
		case failed:
			note("", m.name+" "+m.verdict)
		}
		for _, remark := range m.remarks {
			note("LOOK", m.name+": "+remark)
		}
	}
	if look {
		r.toLook++
	}
}

func (r *printer) sumUp(papers int, sheet string, took time.Duration) {
	fmt.Fprintf(r.out, "Wrote %s in %.1f s. Notebooks: %d; to look at: %d\n", sheet, took.Seconds(), papers, r.toLook)
}

// oneLine keeps a student's text from steering the terminal, or passing for a line of the report.
func oneLine(text string) string {
	const most = 250
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
	if len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}
