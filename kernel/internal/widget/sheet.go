package widget

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const (
	// A run's outputs travel in one message, which these keep within what a page can take.
	maxText    = 100 << 10
	maxOutputs = 200

	previewDelay = 300 * time.Millisecond
)

// sheet is the lang.Frontend of one run of a panel's function. It keeps the
// outputs, so that they can replace the last run's all at once.
type sheet struct {
	// preview, if set, is given the outputs so far of a run that is slow.
	preview func(outputs []state)

	mu       sync.Mutex
	entries  []entry
	text     int
	cut      bool
	timer    *time.Timer
	finished bool
}

// entry is text on a stream, a value, or a failure.
type entry struct {
	stream  lang.Stream
	text    []byte
	bundle  lang.Bundle
	id      string
	failure *format.Failure
}

func (s *sheet) Write(stream lang.Stream, text []byte) {
	s.change(func() {
		if room := maxText - s.text; len(text) > room {
			text, s.cut = text[:room], true
		}
		s.text += len(text)
		if last := len(s.entries) - 1; last >= 0 && s.entries[last].stream == stream {
			s.entries[last].text = append(s.entries[last].text, text...)
		} else if len(text) > 0 {
			s.add(entry{stream: stream, text: slices.Clone(text)})
		}
	})
}

func (s *sheet) Display(data lang.Bundle, id string) {
	s.change(func() { s.add(entry{bundle: data, id: id}) })
}

func (s *sheet) Update(data lang.Bundle, id string) {
	s.change(func() {
		switch i := slices.IndexFunc(s.entries, func(e entry) bool { return e.id == id }); {
		case data.Spent():
			s.entries = slices.DeleteFunc(s.entries, func(e entry) bool { return e.id == id })
		case i < 0:
			s.add(entry{bundle: data, id: id})
		default:
			s.entries[i].bundle = data
		}
	})
}

func (s *sheet) Clear(bool) { s.change(func() { s.entries, s.text, s.cut = nil, 0, false }) }

func (s *sheet) Input(context.Context, string) (string, error) {
	return "", errors.New("a function with controls has no standard input")
}

// add makes room, if it must, at the end: the last output is the function's result.
func (s *sheet) add(e entry) {
	if len(s.entries) == maxOutputs {
		s.entries, s.cut = s.entries[:maxOutputs-1], true
	}
	s.entries = append(s.entries, e)
}

func (s *sheet) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	if s.preview != nil && s.timer == nil {
		s.timer = time.AfterFunc(previewDelay, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.timer = nil; !s.finished {
				s.preview(outputs(s.entries))
			}
		})
	}
}

// finish ends the run, with its error if it has one.
func (s *sheet) finish(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finished = true
	if s.cut {
		s.entries = slices.Insert(s.entries, 0, entry{stream: lang.Stderr, text: []byte("(some of this output is left out: there is too much)\n")})
	}
	if err != nil {
		s.entries = append(s.entries, entry{failure: new(format.NewFailure(err))})
	}
}

// split returns the picture that ends a finished run, if one does, and the other outputs.
func (s *sheet) split() (log []state, picture *lang.Content) {
	if last := len(s.entries) - 1; last >= 0 {
		if picture = pictureIn(s.entries[last].bundle); picture != nil {
			return outputs(s.entries[:last]), picture
		}
	}
	return outputs(s.entries), nil
}

// plain returns what a client without widgets shows of a finished run: all its
// text, and the other forms of its last value.
func (s *sheet) plain() lang.Bundle {
	var lines []string
	var rich lang.Bundle
	for _, e := range s.entries {
		switch {
		case e.failure != nil:
			lines, rich = append(lines, e.failure.Traceback...), nil
		case e.bundle != nil:
			lines = append(lines, string(format.PlainText(e.bundle)))
			if len(e.bundle) > 1 {
				rich = e.bundle[1:]
			}
		default:
			lines = append(lines, strings.TrimSuffix(string(e.text), "\n"))
		}
	}
	return append(lang.Bundle{{MIME: "text/plain", Data: []byte(strings.Join(lines, "\n"))}}, rich...)
}

// outputs gives entries the shape that they have in a notebook's file.
func outputs(entries []entry) (list []state) {
	for _, e := range entries {
		switch {
		case e.failure != nil:
			list = append(list, state{"output_type": "error", "ename": e.failure.Name, "evalue": e.failure.Message, "traceback": e.failure.Traceback})
		case e.bundle != nil:
			rich := format.NewRich(e.bundle)
			list = append(list, state{"output_type": "display_data", "data": rich.Data, "metadata": rich.Metadata})
		default:
			list = append(list, state{"output_type": "stream", "name": e.stream, "text": string(e.text)})
		}
	}
	return list
}
