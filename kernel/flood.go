package kernel

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// tally counts output. Drawing is the bytes of the displays.
type tally struct{ bytes, lines, displays, drawing int }

// A cell shows only so much until it clears its output. An editor lays all of it
// out again at each message, so it gets less than a program does.
var (
	editorLimit  = tally{bytes: 200_000, lines: 5000, displays: 1000, drawing: 100 << 20}
	programLimit = tally{bytes: 1_000_000, lines: 100_000, displays: 2000, drawing: 200 << 20}
)

// Of the rest, it shows the end.
const (
	endBytes, endLines = 8 << 10, 20
	glimpseInterval    = time.Second
)

// floodgate is a cell's frontend. It passes on the start of the output, and sends the rest to a file.
type floodgate struct {
	out   lang.Frontend
	limit tally

	mu    sync.Mutex
	shown tally
	shut  bool
	file  spill
	// What has been kept back since the end was last shown:
	end         map[lang.Stream][]byte
	lastDisplay lang.Bundle
	glimpseID   string // of the output that shows the latest lines meanwhile
	timer       *time.Timer
}

func newFloodgate(out lang.Frontend, from origin) *floodgate {
	if from.tab != "" {
		return &floodgate{out: out, limit: editorLimit}
	}
	return &floodgate{out: out, limit: programLimit}
}

func (f *floodgate) Write(stream lang.Stream, text []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.shut {
		n := f.room(text)
		f.out.Write(stream, text[:n])
		if text = text[n:]; len(text) == 0 {
			return
		}
	}
	f.keepBack(stream, text)
}

// room returns how much of text may be shown, and counts it.
func (f *floodgate) room(text []byte) (n int) {
	for line := range bytes.Lines(text) {
		if f.shown.lines >= f.limit.lines {
			break
		}
		if left := f.limit.bytes - f.shown.bytes; len(line) > left {
			if left >= endBytes { // a long line is cut, and a short one kept whole
				n += format.WholeRunes(line[:left])
			}
			break
		}
		n, f.shown.bytes = n+len(line), f.shown.bytes+len(line)
		if line[len(line)-1] == '\n' {
			f.shown.lines++
		}
	}
	return n
}

func (f *floodgate) Display(data lang.Bundle, id string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.shown.displays++
	for _, content := range data {
		f.shown.drawing += len(content.Data)
	}
	if id != "" || f.shown.displays <= f.limit.displays && f.shown.drawing <= f.limit.drawing {
		f.out.Display(data, id)
		return
	}
	f.keepBack(lang.Stdout, fmt.Appendf(nil, "%s\n", format.PlainText(data)))
	f.lastDisplay = data
}

func (f *floodgate) Update(data lang.Bundle, id string) { f.out.Update(data, id) }

func (f *floodgate) Clear(wait bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.forgetEnd()
	f.shown, f.shut = tally{}, false
	f.out.Clear(wait)
}

// Input shows the end first, since that holds the question.
func (f *floodgate) Input(ctx context.Context, prompt string) (string, error) {
	f.showEnd()
	return f.out.Input(ctx, prompt)
}

func (f *floodgate) close() {
	f.showEnd()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file.close() {
		f.out.Write(lang.Stderr, fmt.Appendf(nil, "\n[The file has only the first %d MiB of what was left out.]\n", spillBytes>>20))
	}
}

func (f *floodgate) keepBack(stream lang.Stream, text []byte) {
	if !f.shut {
		f.shut = true
		where := "cannot be kept: "
		if err := f.file.open(); err != nil {
			where += err.Error()
		} else {
			where = "is in " + f.file.Name()
		}
		f.out.Write(lang.Stderr, fmt.Appendf(nil, "\n[The output is too long to show. Its end follows, and what is left out %s ]\n", where))
	}
	f.file.write(text)
	if f.end == nil {
		f.end = map[lang.Stream][]byte{}
	}
	if f.end[stream] = append(f.end[stream], text...); len(f.end[stream]) > 8*endBytes {
		f.end[stream] = bytes.Clone(ending(f.end[stream]))
	}
	if f.timer == nil {
		f.timer = time.AfterFunc(glimpseInterval, f.glimpse)
	}
}

// glimpse lets the user follow a cell that goes on printing.
func (f *floodgate) glimpse() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.timer = nil; f.end == nil {
		return
	}
	latest := plainText(fmt.Appendf(nil, "…\n%s%s", ending(f.end[lang.Stdout]), ending(f.end[lang.Stderr])))
	if f.glimpseID != "" {
		f.out.Update(latest, f.glimpseID)
		return
	}
	f.glimpseID = rand.Text()
	f.out.Display(latest, f.glimpseID)
}

func (f *floodgate) showEnd() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.glimpseID != "" {
		f.out.Update(plainText([]byte("…")), f.glimpseID)
	}
	for _, stream := range []lang.Stream{lang.Stdout, lang.Stderr} {
		if len(f.end[stream]) > 0 {
			f.out.Write(stream, ending(f.end[stream]))
		}
	}
	if len(f.lastDisplay) > 1 { // more than its text, which has been shown
		f.out.Display(f.lastDisplay, "")
	}
	f.forgetEnd()
}

// forgetEnd also makes a waiting glimpse do nothing.
func (f *floodgate) forgetEnd() { f.end, f.lastDisplay, f.glimpseID = nil, nil, "" }

// ending returns the last lines of text.
func ending(text []byte) []byte {
	start := max(0, len(text)-endBytes)
	for i, lines := len(text)-2, 0; i >= start; i-- {
		if text[i] == '\n' || text[i] == '\r' && text[i+1] != '\n' {
			if lines++; lines == endLines {
				return text[i+1:]
			}
		}
	}
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:]
}

func plainText(text []byte) lang.Bundle { return lang.Bundle{{MIME: "text/plain", Data: text}} }
