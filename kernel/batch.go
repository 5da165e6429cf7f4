package kernel

import (
	"slices"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// The kinds of message that a running cell causes.
const (
	kindStream  = "stream"
	kindDisplay = "display_data"
	kindUpdate  = "update_display_data"
	kindClear   = "clear_output"
)

// item is one message of a cell's output that has not been published yet.
type item struct {
	kind   string
	stream lang.Stream
	text   []byte
	rich   format.Rich
	id     string
	wait   bool
}

func (it item) content() any {
	type transient struct {
		ID string `json:"display_id,omitempty"`
	}
	switch it.kind {
	case kindStream:
		return struct {
			Name lang.Stream `json:"name"`
			Text string      `json:"text"`
		}{it.stream, string(it.text)}
	case kindClear:
		return struct {
			Wait bool `json:"wait"`
		}{it.wait}
	}
	return struct {
		format.Rich
		Transient transient `json:"transient"`
	}{it.rich, transient{it.id}}
}

// batch is output in the order of its making.
type batch []item

func (b batch) add(it item) batch {
	if last := len(b) - 1; last >= 0 && it.kind == kindStream && b[last].stream == it.stream {
		b[last].text = append(b[last].text, it.text...)
		return b
	}
	return append(b, it)
}

// compact rewrites a flood as fewer messages that leave the same on screen,
// except that stdout and stderr no longer alternate. Without it, a loop that
// reports its progress would run no faster than clients take messages.
func (b batch) compact() batch {
	return b.withoutHidden().withStreamsJoined()
}

// withoutHidden drops what a later update or clearing would replace.
func (b batch) withoutHidden() batch {
	var kept batch
	var shownLater, cleared bool
	updated := map[string]bool{}
	for _, it := range slices.Backward(b) {
		switch {
		case it.kind == kindUpdate: // It may be for another cell, so no clearing hides it.
			if updated[it.id] {
				continue
			}
			updated[it.id] = true
		case cleared && it.id == "":
			continue
		case it.kind == kindClear:
			cleared = shownLater || !it.wait
		default:
			shownLater = true
		}
		kept = append(kept, it)
	}
	slices.Reverse(kept)
	return kept
}

// withStreamsJoined joins each stream's text between one display and the next.
func (b batch) withStreamsJoined() batch {
	var kept batch
	open := map[lang.Stream]int{}
	for _, it := range b {
		switch i, found := open[it.stream]; {
		case found:
			kept[i].text = append(kept[i].text, it.text...)
			continue
		case it.kind == kindStream:
			open[it.stream] = len(kept)
		case it.kind != kindUpdate:
			clear(open)
		}
		kept = append(kept, it)
	}
	return kept
}
