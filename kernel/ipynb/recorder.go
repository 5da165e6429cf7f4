package ipynb

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const (
	maxCellOutput = 64 << 20
	outputCost    = 256     // what any output weighs in the file, besides its content
	keptOfFlood   = 8 << 10 // of each of a flood's first few outputs
	keptOutputs   = 10
)

var errFlood = &lang.Error{
	Name:    "OutputLimit",
	Message: fmt.Sprintf("the cell's output passed %d MiB, so it was stopped; write that much to a file instead", maxCellOutput>>20),
}

// recorder is the lang.Frontend of one cell. It keeps what a notebook would
// show once the cell has ended, and passes the text on to the console.
type recorder struct {
	cell     *cell
	console  *console
	keep     bool                 // whether anyone will read the outputs
	displays map[string][]*output // by id, across the notebook
	stop     context.CancelCauseFunc

	mu           sync.Mutex
	size         int
	clearPending bool
	closed       bool
}

func (r *recorder) Write(stream lang.Stream, text []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || len(text) == 0 {
		return
	}
	r.console.write(stream, text)
	if !r.admit(len(text)) {
		return
	}
	if out := r.openText(stream); out != nil {
		out.text = append(out.text, text...)
	} else {
		r.append(&output{kind: kindStream, stream: stream, text: slices.Clone(text)})
	}
}

// openText returns the output that a write to the stream continues, if any:
// the last, or the one before it if that was cut off inside a character.
func (r *recorder) openText(stream lang.Stream) *output {
	switch outputs, n := r.cell.outputs, len(r.cell.outputs); {
	case n >= 1 && outputs[n-1].stream == stream:
		return outputs[n-1]
	case n >= 2 && outputs[n-2].stream == stream && format.WholeRunes(outputs[n-2].text) < len(outputs[n-2].text):
		return outputs[n-2]
	}
	return nil
}

func (r *recorder) Display(data lang.Bundle, id string) {
	r.show(&output{kind: kindDisplay, bundle: clone(data), id: id})
}

func (r *recorder) show(out *output) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.showLocked(out)
}

func (r *recorder) showLocked(out *output) {
	if r.closed {
		return
	}
	size := 0
	for _, content := range out.bundle {
		size += len(content.Data)
	}
	if out.id == "" {
		r.console.show(out.bundle)
	}
	if r.admit(size) {
		r.append(out)
	}
}

func (r *recorder) Update(data lang.Bundle, id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch shown := r.displays[id]; {
	case r.closed || id == "":
	case data.Spent():
		r.cell.outputs = slices.DeleteFunc(r.cell.outputs, func(out *output) bool { return out.id == id })
		delete(r.displays, id)
	case len(shown) == 0:
		r.showLocked(&output{kind: kindDisplay, bundle: clone(data), id: id})
	default:
		for _, out := range shown {
			out.bundle = clone(data)
		}
	}
}

func (r *recorder) Clear(wait bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clearPending = wait; !wait && !r.closed {
		r.clear()
	}
}

func (r *recorder) Input(ctx context.Context, prompt string) (string, error) {
	return r.console.readLine(ctx, prompt)
}

func (r *recorder) clear() {
	for _, out := range r.cell.outputs {
		delete(r.displays, out.id)
	}
	r.cell.outputs, r.size, r.clearPending = nil, 0, false
}

// admit prepares for size more bytes, and stops a cell that has shown too much.
func (r *recorder) admit(size int) bool {
	if !r.keep {
		return false
	}
	if r.clearPending {
		r.clear()
	}
	if r.size += size; r.size <= maxCellOutput {
		return true
	}
	r.cell.outputs = slices.Clone(r.cell.outputs[:min(len(r.cell.outputs), keptOutputs)])
	for _, out := range r.cell.outputs {
		out.text = slices.Clone(out.text[:format.WholeRunes(out.text[:min(len(out.text), keptOfFlood)])])
	}
	r.closed = true
	r.stop(errFlood)
	return false
}

func (r *recorder) append(out *output) {
	r.size += outputCost
	r.cell.outputs = append(r.cell.outputs, out)
	if out.id != "" {
		r.displays[out.id] = append(r.displays[out.id], out)
	}
}

// close records the cell's failure, if any. A cell that was abandoned may
// still be running, and is ignored from here on.
func (r *recorder) close(failure *format.Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	if failure == nil {
		return
	}
	if r.clearPending {
		r.clear()
	}
	r.append(&output{kind: kindError, failure: *failure})
	r.console.note(failure.Traceback...)
}

// clone guards against a cell that reuses its buffers.
func clone(bundle lang.Bundle) lang.Bundle {
	bundle = slices.Clone(bundle)
	for i := range bundle {
		bundle[i].Data, bundle[i].Scene = slices.Clone(bundle[i].Data), nil
	}
	return bundle
}
