package display

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

// patience is how long a computation runs before it gets a progress bar.
const patience = 500 * time.Millisecond

// watcher turns the progress reports of one cell's computations into one bar.
// It draws only when called, so it never outlives the cell.
type watcher struct {
	ctx context.Context
	out lang.Frontend

	mu       sync.Mutex
	status   status
	began    time.Time       // when the current computation first reported
	reported time.Time       // when it last did
	stages   map[string]bool // the stages that it has entered
	drawn    time.Time
	id       string // empty until the bar is shown
	pending  bool   // the bar shows an unfinished stage
	bars     []*Bar // the cell's own that are unfinished
}

func newWatcher(ctx context.Context, out lang.Frontend) *watcher {
	return &watcher{ctx: ctx, out: out}
}

func (w *watcher) report(stage string, done, total int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	w.advance(now, stage, done, total)
	finished := done >= total
	due := now.Sub(w.began) >= patience && now.Sub(w.drawn) >= redrawEvery
	if w.ctx.Err() != nil || !due && (!finished || !w.pending) {
		return
	}
	w.drawn, w.pending = now, !finished
	if w.id == "" {
		w.id = rand.Text()
		w.out.Display(w.status.bundle(now), w.id)
	} else {
		w.out.Update(w.status.bundle(now), w.id)
	}
}

// advance records a report. Reports do not say where one computation ends, so a
// new one is assumed when a stage comes round again, or after a pause between
// stages. That keeps a loop of quick fits quiet.
func (w *watcher) advance(now time.Time, stage string, done, total int) {
	last := w.status
	// Workers may report slightly out of order, which is no restart.
	restarted := last.done >= last.total || done <= 1 && done < last.done
	if w.stages == nil || stage != last.label || restarted {
		if w.stages == nil || w.stages[stage] || done <= 1 && now.Sub(w.reported) >= patience {
			w.began, w.stages = now, map[string]bool{}
		}
		w.stages[stage] = true
		w.status.start = now
	}
	w.status.label, w.status.done, w.status.total = stage, done, total
	w.reported = now
}

// follow notes whether a bar that has just been drawn is unfinished.
func (w *watcher) follow(bar *Bar, unfinished bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bars = slices.DeleteFunc(w.bars, func(b *Bar) bool { return b == bar }); unfinished {
		w.bars = append(w.bars, bar)
	}
}

// EndProgress ends the bars that were shown on ctx. The owner of the frontend
// calls it when the cell ends: a fit that converges early never reports its last
// step, and nor does a loop that is interrupted.
func EndProgress(ctx context.Context) {
	if w := watcherOf(ctx); w != nil {
		for _, bar := range w.end() {
			bar.leave(w.out, w.ctx.Err() != nil)
		}
	}
}

// end takes back the computations' bar, and returns the others.
func (w *watcher) end() (bars []*Bar) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.id != "" {
		format := locale.Text("%s: ended after %v")
		if w.pending && w.ctx.Err() != nil {
			format = locale.Text("%s: interrupted after %v")
		}
		last := textForm(mimeText, fmt.Sprintf(format, w.status.label, w.reported.Sub(w.began).Round(time.Second/10)))
		last.Spent = true
		w.out.Update(lang.Bundle{last}, w.id)
	}
	bars = w.bars
	w.id, w.pending, w.bars = "", false, nil
	return bars
}
