package console

import (
	"fmt"

	"github.com/eigenbook/eigenbook/kernel/lang"
)

// backlogBytes caps what background goroutines may write between cells.
const backlogBytes = 64 << 10

// backlog keeps the start of what is written while no cell runs.
type backlog struct {
	events        []event
	kept, dropped int
}

func (b *backlog) add(stream lang.Stream, text []byte) {
	n := min(len(text), backlogBytes-b.kept)
	if n > 0 {
		b.events = appendText(b.events, stream, text[:n])
	}
	b.kept += n
	b.dropped += len(text) - n
}

// take empties the backlog, and says how much did not fit.
func (b *backlog) take() []event {
	events := b.events
	if b.dropped > 0 {
		note := fmt.Appendf(nil, "\n[%d more bytes were written between cells, and are not shown]\n", b.dropped)
		events = appendText(events, lang.Stderr, note)
	}
	*b = backlog{}
	return events
}
