package kernel

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const (
	flushDelay = 20 * time.Millisecond
	flushBytes = 32 << 10
	flushItems = 64
)

// output is the lang.Frontend of one cell. It gathers output into batches, and
// makes the cell wait while its clients cannot take more.
type output struct {
	kernel     *Kernel
	request    *request
	silent     bool
	allowStdin bool

	mu      sync.Mutex // held while a flush waits, which is what holds the cell back
	pending batch
	bytes   int                    // of text in pending
	partial map[lang.Stream][]byte // the start of a character that a write cut in two
	timer   *time.Timer
	pace    pacer
	cut     bool // an interrupt has made the rest of a flood pointless
	shown   int  // outputs since the last clearing
	panels  []waitingPanel
}

func newOutput(k *Kernel, r *request, cell executeRequest) *output {
	return &output{
		kernel: k, request: r, silent: cell.Silent, allowStdin: cell.AllowStdin,
		partial: map[lang.Stream][]byte{},
	}
}

func (o *output) Write(stream lang.Stream, text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for chunk := range slices.Chunk(text, flushBytes) {
		chunk = slices.Concat(o.partial[stream], chunk)
		whole := format.WholeRunes(chunk)
		o.partial[stream] = slices.Clone(chunk[whole:])
		o.addText(stream, chunk[:whole])
	}
}

func (o *output) Input(ctx context.Context, prompt string) (string, error) {
	if !o.allowStdin {
		return "", errNoStdin
	}
	o.flushLocking()
	return o.kernel.prompt(ctx, o.request, prompt)
}

// close publishes what is left.
func (o *output) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, stream := range []lang.Stream{lang.Stdout, lang.Stderr} {
		o.addText(stream, o.partial[stream])
	}
	o.flush()
	if o.cut {
		note := item{kind: kindStream, stream: lang.Stderr, text: []byte("\n(the output after the interrupt was left out)\n")}
		o.kernel.publish(o.request, note.kind, note.content())
	}
	o.silent = true
}

func (o *output) addText(stream lang.Stream, text []byte) {
	if len(text) > 0 {
		o.add(item{kind: kindStream, stream: stream, text: text})
	}
}

func (o *output) add(it item) {
	if o.silent || o.cut {
		return
	}
	if it.kind != kindUpdate {
		o.makeWay()
	}
	o.pending = o.pending.add(it)
	o.bytes += len(it.text)
	crowded := len(o.pending) >= flushItems
	if crowded {
		o.pending = o.pending.compact()
		crowded = len(o.pending) >= flushItems/2
	}
	if crowded || o.bytes >= flushBytes {
		o.flush()
	} else if o.timer == nil {
		o.timer = time.AfterFunc(flushDelay, o.flushLocking)
	}
}

func (o *output) flushLocking() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
}

func (o *output) flush() {
	if o.timer != nil {
		o.timer.Stop()
		o.timer = nil
	}
	ctx, iopub := o.request.ctx, o.kernel.iopub
	for _, it := range o.pending {
		frames := o.kernel.publication(o.request, it.kind, it.content())
		if o.cut = o.cut || !o.pace.admit(ctx, it.kind, frames); o.cut {
			break
		}
		// After an interrupt there is no waiting: the pacer bounds what follows.
		_ = iopub.WaitForRoom(ctx)
		iopub.Publish(frames)
	}
	o.pending, o.bytes = nil, 0
}
